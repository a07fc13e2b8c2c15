// What Compare is asked, which all stands in its address.
import { computed, reactive } from 'vue'
import { numberFrom } from '#shared/csv'
import { margin as marginSchema } from '#shared/api/call'
import type { CallOptions } from '#shared/api/transport'
import type { CompareRequest } from '#shared/scores/calls'
import { PAIRINGS, type Comparison } from '#shared/scores/compare/comparison'
import { METRIC_NAMES, type MetricName } from '#shared/scores/metrics'
import { api } from '../../api/connection'
import { useAddress, useAddressChoice, useAddressFlag, useAddressText } from '../../composables/address'

export interface Asked {
  ids: string[]
  /** These two are undefined while the service chooses them. */
  metric: MetricName | undefined
  by: Comparison['by'] | undefined
  typedMargin: string
  /** Undefined while none is typed, or what is typed will not do. */
  readonly margin: number | undefined
  readonly marginProblem: string | undefined
  /** Whether the classes are merged as they are under a run's Results. */
  isRescored: boolean
}

export function useAsked(): Asked {
  const typedMargin = useAddressText('margin')
  const margin = computed(() => marginSchema.safeParse(numberFrom(typedMargin.value.trim())).data)
  const isBad = computed(() => typedMargin.value.trim() !== '' && margin.value === undefined)
  return reactive({
    ids: useAddress(
      'ids',
      (texts) => [...new Set(texts.flatMap((text) => text.split(',')))].filter((id) => id !== ''),
      (ids) => (ids.length > 0 ? [ids.join()] : []),
    ),
    metric: useAddressChoice('metric', () => METRIC_NAMES),
    by: useAddressChoice('by', () => PAIRINGS),
    typedMargin,
    margin,
    marginProblem: computed(() => (isBad.value ? 'Type a number of 0 or more, such as 0.01.' : undefined)),
    isRescored: useAddressFlag('rescored'),
  })
}

export interface Found {
  /** Undefined where fewer than two of the runs are left. */
  comparison: Comparison | undefined
  trashed: { id: string; name: string }[]
  /** The ids of no run here, in the trash or out of it. */
  unknown: string[]
}

/** An address may outlive some of its runs. */
export async function compareRemaining(request: CompareRequest, options: CallOptions): Promise<Found> {
  const { runs } = await api.listRuns({ ids: request.ids }, options)
  const ids = request.ids.filter((id) => runs.some((run) => run.id === id))
  const gone = request.ids.filter((id) => !ids.includes(id))
  const trashed = gone.length > 0 ? (await api.listRuns({ ids: gone, trash: true }, options)).runs : []
  return {
    comparison: ids.length > 1 ? await api.compareRuns({ ...request, ids }, options) : undefined,
    trashed,
    unknown: gone.filter((id) => !trashed.some((run) => run.id === id)),
  }
}
