// Labels and subjects that are one, though they came under several names.
import type { Relations } from '#shared/samples/dataset'
import { listSome, quote } from '#shared/format'
import { DisjointSets } from '#shared/samples/splits/sets'
import { foldedName, NameColumn, type Named } from './names'
import { personsIn, subjectKey } from './roles/subject-names'

export interface Merged extends Named {
  notes: string[]
}

const MOST_NAMED = 3

/** `wanted` has what each tally should be called. Those with one key take the spelling that most samples have. */
function mergedBy(
  { tallies, codes }: Named,
  wanted: readonly string[],
  keyOf: (name: string, code: number) => string,
  words: string,
): Merged {
  const sets = new Map<string, number[]>()
  wanted.forEach((name, code) => sets.get(keyOf(name, code))?.push(code) ?? sets.set(keyOf(name, code), [code]))
  const several = [...sets.values()].filter(({ length }) => length > 1)
  if (several.length === 0) return { tallies, codes, notes: [] }
  const names: string[] = []
  for (const members of sets.values()) {
    const commonest = members.reduce((a, b) => (tallies[b].count > tallies[a].count ? b : a))
    for (const code of members) names[code] = wanted[commonest]
  }
  const column = new NameColumn()
  for (const code of codes) column.push(names[code], names[code])
  const shown = several.slice(0, MOST_NAMED).map((members) =>
    members
      .slice(0, MOST_NAMED)
      .map((code) => quote(tallies[code].name))
      .join(' = '),
  )
  return {
    ...column.finish(),
    notes: [`${words}: ${listSome(shown, MOST_NAMED, several.length)}. data.exactNames keeps them apart.`],
  }
}

const namesOf = ({ tallies }: Named): string[] => tallies.map(({ name }) => name)

export const mergeLabels = (labels: Named): Merged =>
  mergedBy(labels, namesOf(labels), foldedName, 'These labels differ only in case or spacing, and are one')

export const mergeSubjects = (subjects: Named): Merged =>
  mergedBy(subjects, personsIn(namesOf(subjects)), subjectKey, 'These name one subject')

/** Something that more subjects have is a calibration or a default, and makes them no twins. */
const MOST_TWINS = 4
/** Of the smaller one's samples. */
const LEAST_SHARED = 0.2

/** Pairs of groups of which one's samples are largely the other's again. */
export function findTwins(groups: Int32Array, { copies, found }: Relations): [number, number][] {
  const sets = new DisjointSets(groups.length)
  for (const keys of [copies, found?.lines]) if (keys) sets.joinBy(keys)
  const sizes = new Map<number, number>()
  const members = new Map<number, Map<number, number>>()
  const roots = sets.roots()
  const isShared = new Set(roots.filter((root, sample) => groups[root] !== groups[sample]))
  groups.forEach((group, sample) => {
    sizes.set(group, (sizes.get(group) ?? 0) + 1)
    if (!isShared.has(roots[sample])) return
    const own = members.get(roots[sample]) ?? new Map<number, number>()
    members.set(roots[sample], own.set(group, (own.get(group) ?? 0) + 1))
  })
  const shared = new Map<string, { pair: [number, number]; count: number }>()
  for (const own of [...members.values()].filter(({ size }) => size <= MOST_TWINS)) {
    for (const [a, ofA] of own) {
      for (const [b, ofB] of [...own].filter(([other]) => other > a)) {
        const count = (shared.get(`${a} ${b}`)?.count ?? 0) + Math.min(ofA, ofB)
        shared.set(`${a} ${b}`, { pair: [a, b], count })
      }
    }
  }
  return [...shared.values()].flatMap(({ pair, count }) =>
    count >= LEAST_SHARED * Math.min(...pair.map((group) => sizes.get(group) ?? 0)) ? [pair] : [],
  )
}

export function mergeTwins(groups: Named, relations: Relations): Merged {
  const sets = new DisjointSets(groups.tallies.length)
  for (const [a, b] of findTwins(groups.codes, relations)) sets.join(a, b)
  // With one subject left, nothing could be held out. Folds still keep each copy on one side.
  if (sets.roots().every((root) => root === 0)) return { ...groups, notes: [] }
  const words = 'These have the same samples, and so are one subject'
  return mergedBy(groups, namesOf(groups), (_, code) => String(sets.find(code)), words)
}
