// Words and phrases that a report's parts, and the tasks' own clauses, share.
import { plural } from '../format'
import type { DataRecord } from '../runs/record'
import type { ScoredRun } from '../runs/run'
import { kindFactsFor } from '../samples/dataset'

export const listOf = (items: readonly (string | false | undefined)[]): string =>
  new Intl.ListFormat('en-GB').format(items.filter((item) => typeof item === 'string'))

export const capitalised = (text: string): string => text.replace(/^./u, (first) => first.toUpperCase())

/** A sentence as a clause of the methods: in lower case at its start, and without its full stop. */
export const asClause = (sentence: string): string =>
  sentence.replace(/^\p{Lu}(?!\p{Lu})/u, (first) => first.toLowerCase()).replace(/\.$/, '')

/** In the singular: what a run's samples are. */
export function sampleNoun({ data, settings }: Pick<ScoredRun, 'data' | 'settings'>): string {
  if (settings.data.window !== undefined) return 'window'
  return data.image ? 'image' : kindFactsFor(data).noun.toLowerCase().replace(/s$/, '')
}

/** In the singular: what a dataset's groups are. */
export const groupNoun = ({ areGroupsFiles }: DataRecord): string => (areGroupsFiles ? 'recording' : 'subject')

/** As in "480 windows from 48 subjects". */
export const sizeWords = (data: DataRecord, noun = 'sample'): string =>
  plural(data.samples, noun) +
  (data.groups > 0 && !(data.areGroupsFiles && data.groups === data.samples)
    ? ` from ${plural(data.groups, groupNoun(data))}`
    : '')

/** As in "light = N1 + N2". Empty where nothing is merged. */
export const describeMerge = (merge: Readonly<Record<string, readonly string[]>>): string =>
  Object.entries(merge)
    .map(([name, members]) => `${name} = ${members.join(' + ')}`)
    .join('; ')

export const oneLine = (text: string): string => text.replace(/[\s\p{Cc}]+/gu, ' ')
