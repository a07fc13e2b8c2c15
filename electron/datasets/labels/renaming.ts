// What data.labelMap makes of a label.
import type { DataSource } from '#shared/experiment/schema'
import { canonicalName } from '../names'

export const mapKeyOf = (name: string): string => canonicalName(name).toLowerCase()

/** Letter case only counts where the map has both spellings. Gives undefined for a label that it does not list. */
export function renamerFor(labelMap: DataSource['labelMap'] = {}): (label: string) => string | undefined {
  const entries = Object.entries(labelMap)
  const keyedBy = (key: (label: string) => string): Map<string, string> =>
    new Map(entries.map(([from, to]) => [key(from), String(to)]))
  const exact = keyedBy(canonicalName)
  const loose = keyedBy(mapKeyOf)
  return (label) => exact.get(canonicalName(label)) ?? loose.get(mapKeyOf(label))
}
