// The analysis of the run whose Results tab is open. The tab asks for it once, and its task's component shares it.
import { computed, inject, provide, shallowReactive, type InjectionKey, type Ref } from 'vue'
import type { Parsed } from '#shared/api/contract'
import type { ScoredRun } from '#shared/runs/run'
import type { Analysis } from '#shared/scores/analysis'
import { api } from '../../api/connection'
import { useQuery, type Query } from '../../composables/useQuery'

type Options = Partial<Omit<Parsed<'analyseRun'>, 'id'>>

export interface SharedAnalysis {
  /** A task's component may change them, and the tables under it follow. */
  options: Ref<Options>
  /** The answer carries the options that it was asked with. */
  query: Query<Analysis & { options: Options }>
}

const KEY: InjectionKey<SharedAnalysis> = Symbol('analysis')

/** By run, so that they outlast the tab. */
const chosen = shallowReactive(new Map<string, Options>())

export const optionsOf = (id: string): Options => chosen.get(id) ?? {}

export function provideAnalysis(run: () => ScoredRun): SharedAnalysis {
  const options = computed({ get: () => optionsOf(run().id), set: (now) => chosen.set(run().id, now) })
  const query = useQuery(
    () => {
      const { id, pooled } = run()
      // The scores are here to ask again when a fold has finished.
      return pooled ? { id, asked: options.value, scores: pooled.metrics } : null
    },
    async ({ id, asked }, following) => ({ ...(await api.analyseRun({ id, ...asked }, following)), options: asked }),
    { keepPrevious: true },
  )
  provide(KEY, { options, query })
  return { options, query }
}

export function useAnalysis(): SharedAnalysis {
  const shared = inject(KEY)
  if (!shared) throw new Error('An analysis is only to be had inside the Results tab.')
  return shared
}
