// The plan of the run being set up, made again at each change.
import { computed, onScopeDispose, shallowRef, watch, watchEffect, type Ref } from 'vue'
import type { CallOptions } from '#shared/api/transport'
import type { ExperimentInput, Settings } from '#shared/experiment/schema'
import type { Draft } from '#shared/experiment/settings'
import type { SweepPlan } from '#shared/sweep/sweep'
import { api } from '../../api/connection'
import { draft, timesOpened } from '../../composables/draft'
import { useQuery, type Query } from '../../composables/useQuery'
import { evidentProblems, refusal } from '../form/attention'

export type Planned = Pick<SweepPlan, 'plan'> & Partial<SweepPlan>

export interface Planning {
  query: Query<Planned>
  /** What the automatic values come to. It outlasts a slip of the pen, so that the fields stay where they are. */
  settled: Ref<Settings | undefined>
}

const planFor = async (asked: Draft, options: CallOptions): Promise<Planned> =>
  asked.sweep === undefined
    ? { plan: await api.planRun(asked as ExperimentInput, options) }
    : api.planSweep(asked, options)

/** Until it `isReady`, a failure comes of a question about the data or the code, which has a card of its own. */
export function usePlanning(isReady: Ref<boolean>): Planning {
  const asked = computed(() => (evidentProblems.value.length === 0 ? draft.value : null))
  const query = useQuery(() => asked.value, planFor, { debounceMs: 200, keepPrevious: true })
  const settled = shallowRef<Settings>()

  watch(timesOpened, () => {
    query.value.value = undefined
    settled.value = undefined
    query.reload()
  })
  // Data may be mended, and code allowed, with no change to the draft.
  watch(isReady, () => isReady.value && query.error.value !== null && query.reload())
  watch(query.value, (planned) => {
    // A sweep's name is its own, not that of its first trial.
    if (planned) settled.value = { ...planned.plan.settings, name: planned.name ?? planned.plan.settings.name }
  })
  watchEffect(() => (refusal.value = isReady.value ? query.error.value : null))
  onScopeDispose(() => (refusal.value = null))
  return { query, settled }
}
