// Phrases that the methods paragraph and the tasks' own clauses share.
import { describeShape, plural } from '../format'
import type { DataRecord } from '../runs/record'

export const listOf = (items: readonly (string | false | undefined)[]): string =>
  new Intl.ListFormat('en-GB').format(items.filter((item) => typeof item === 'string'))

export function dataWords({ name, samples, groups, fingerprint, ...shape }: DataRecord): string {
  const from = groups > 0 ? `from ${plural(groups, 'group')}` : 'subjects unknown'
  return `${name} (${plural(samples, 'sample')} of ${describeShape(shape)}; ${from}; fingerprint ${fingerprint.slice(0, 12)})`
}
