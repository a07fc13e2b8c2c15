import { useEventListener, useIntervalFn } from '@vueuse/core'
import type { CallOptions } from '#shared/api/transport'
import { InputError } from '#shared/errors'
import type { DataSource } from '#shared/experiment/schema'
import type { DatasetEntry } from '#shared/samples/dataset'
import { api } from '../../api/connection'
import { useQuery, type Query } from '../../composables/useQuery'

/** Well within the hour for which the service keeps a dataset that is not listed. */
const LOOK_AGAIN_MS = 600_000

export interface Look {
  source: DataSource
  mayLackLabels: boolean
}

function inspect({ source, mayLackLabels }: Look, options?: CallOptions): Promise<DatasetEntry> {
  return api.inspectDataset(source, options).catch((error: unknown) => {
    if (!mayLackLabels || !(error instanceof InputError)) throw error
    return api.inspectDataset({ ...source, unlabelled: true }, options)
  })
}

/** Reads data without saving it, and follows its files, which the user may mend in another program. */
export function useLook(asked: () => Look | null): Query<DatasetEntry> {
  const query = useQuery(asked, inspect, { debounceMs: 300, keepPrevious: true })

  /** Out of sight, since a reload would disable Start under the very click that gives the window the focus. */
  async function lookAgain(): Promise<void> {
    const look = asked()
    const shown = query.value.value
    if (!look || !shown || query.isPending.value) return
    const found = await inspect(look).catch(() => undefined)
    if (found?.id !== shown.id || found.fingerprint !== shown.fingerprint) query.reload()
  }
  useEventListener('focus', () => void lookAgain())
  useIntervalFn(() => void lookAgain(), LOOK_AGAIN_MS)
  return query
}
