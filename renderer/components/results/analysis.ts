// The analysis of the run that is open. Its view asks for it once, and the answer and the Results tab share it.
import { computed, inject, provide, type InjectionKey, type Ref } from 'vue'
import type { ScoredRun } from '#shared/runs/run'
import type { Analysis } from '#shared/scores/analysis'
import type { Rescoring } from '#shared/scores/calls'
import { api } from '../../api/connection'
import { useQuery, type Query } from '../../composables/useQuery'
import { describeRescoring, keepOptions, optionsOf, rescored } from './rescoring'

export interface SharedAnalysis {
  /** A task's component may change them, and every score in the view follows. */
  options: Ref<Rescoring>
  /** The answer carries the options that it was asked with. */
  query: Query<Analysis & { options: Rescoring }>
  /** Undefined while the answer is still of fewer folds, or of earlier ones. */
  current: Readonly<Ref<Analysis | undefined>>
  /** The run with the scores that those options give. */
  asShown: (run: ScoredRun) => ScoredRun
}

const KEY: InjectionKey<SharedAnalysis> = Symbol('analysis')

/** It reads every prediction, so `run` should give nothing while no one looks at the answer. */
export function provideAnalysis(id: string, run: () => ScoredRun | undefined): SharedAnalysis {
  const options = computed({ get: () => optionsOf(id), set: (now) => keepOptions(id, now) })
  const scores = computed(() => {
    const pooled = run()?.pooled
    return pooled && JSON.stringify([run()?.finishedFolds, pooled.metrics])
  })
  const query = useQuery(
    () => (scores.value ? { options: options.value, scores: scores.value } : null),
    async (asked, following) => ({ ...(await api.analyseRun({ id, ...asked.options }, following)), ...asked }),
    { keepPrevious: true },
  )
  const current = computed(() => (query.value.value?.scores === scores.value ? query.value.value : undefined))
  const asShown = (own: ScoredRun): ScoredRun =>
    current.value && describeRescoring(current.value.options) ? rescored(own, current.value) : own
  const shared = { options, query, current, asShown }
  provide(KEY, shared)
  return shared
}

export function useAnalysis(): SharedAnalysis {
  const shared = inject(KEY)
  if (!shared) throw new Error('An analysis is only to be had inside the view of a run.')
  return shared
}
