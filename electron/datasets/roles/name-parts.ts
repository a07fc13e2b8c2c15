// Which part of some paths or ids is the person, as anna is in eo/anna_s1.
import { range } from '#shared/arrays'
import { subjectKey, subjectMarksIn, withoutOccasions } from './subject-names'
import { isCohort, namesPartOfData, plainName, soundsLikeClass } from './words'

export interface NamePart {
  /** Finds the same part in other data. */
  key: string
  /** The folder or, last of all, the name that it is in. */
  level: number
  kind: 'folder' | 'mark' | 'word'
  values: string[]
  /** With fewer different values, it is likelier a side or a condition. */
  fewest: number
}

interface Candidate extends NamePart {
  keys: string[]
  variety: number
  hasOneLabel: boolean
}

const FEW = 5

export const varietyOf = (values: readonly string[]): number => new Set([...new Set(values)].map(subjectKey)).size
export const classShare = (values: readonly string[]): number => values.filter(soundsLikeClass).length / values.length
export const namesNoOne = (values: readonly string[]): boolean =>
  values.every((value) => withoutOccasions(value) === '') || values.every(namesPartOfData)

function determines(from: readonly string[], to: readonly string[]): boolean {
  const paired = new Map<string, string>()
  return from.every((value, index) => (paired.get(value) ?? (paired.set(value, to[index]), to[index])) === to[index])
}

function markIn(names: readonly string[], level: number, key: string): NamePart[] {
  const values = subjectMarksIn(names)?.map(([mark]) => mark)
  return values ? [{ key: `mark in ${key}`, level, kind: 'mark', values, fewest: 1 }] : []
}

/** A last number counts files. Without labels, the person in PD_01_run2 is PD_01. */
function wordsIn(names: readonly string[], level: number, hasLabels: boolean): NamePart[] {
  const bare = names.map(withoutOccasions)
  const words = bare.map((name) => name.split(/[-_ .]+/))
  const fewest = bare.some((name, index) => name !== names[index]) ? 2 : 3
  const part = (key: string, values: string[]): NamePart => ({ key, level, kind: 'word', values, fewest })
  const shortest = words.reduce((least, { length }) => Math.min(least, length), Infinity)
  return range(shortest).flatMap((place) => {
    const values = words.map((own) => own[place])
    const isLast = words.every(({ length }, index) => length === place + 1 && bare[index] === names[index])
    if (isLast && values.every((value) => /\d$/.test(value))) return []
    const word = part(`word ${place + 1}`, values)
    if (hasLabels || place === 0 || !/^\d+$/.test(values[0])) return word
    const upToHere = words.map((own) => own.slice(0, place + 1).join('_'))
    return [part(`${place + 1} words`, upToHere), word]
  })
}

/** In the order of the path. `levels` ends with the files' names, and `open` are those that have no role yet. */
export function partsOf(levels: readonly string[][], open: readonly number[], hasLabels: boolean): NamePart[] {
  return open.flatMap((level): NamePart[] => {
    const names = levels[level]
    if (level < levels.length - 1) {
      const key = `folder ${levels.length - 1 - level} up`
      const values = names.map((name) => withoutOccasions(name) || name)
      const folder: NamePart = { key, level, kind: 'folder', values, fewest: 2 }
      return [...markIn(names, level, key), ...(namesNoOne(names) ? [] : [folder])]
    }
    const at = ({ values }: NamePart): number => names[0].indexOf(values[0])
    // As in anna1 and A01T.
    const starts = names.map((name) => /^(\p{L}+(?=\d+$)|\p{L}*\d+(?=\p{L}$))/u.exec(name)?.[0] ?? '')
    return [
      ...[...markIn(names, level, 'name'), ...wordsIn(names, level, hasLabels)].sort((a, b) => at(a) - at(b)),
      { key: 'start', level, kind: 'word', values: starts, fewest: FEW },
    ]
  })
}

/** As walk1 is under the label walk, but not control1 under control. */
const numbersItsClass = (values: readonly string[], labels: readonly string[]): boolean =>
  values.every((value, index) => plainName(value).replace(/\d+$/, '') === plainName(labels[index])) &&
  !labels.some(isCohort)

function asCandidate(part: NamePart, labels: readonly string[] | undefined): Candidate[] {
  const { kind, values, fewest } = part
  if (values.includes('')) return []
  const keyOf = new Map([...new Set(values)].map((value) => [value, subjectKey(value)]))
  const variety = new Set(keyOf.values()).size
  if (variety < fewest || (kind === 'word' && (variety === values.length || namesNoOne(values)))) return []
  const keys = values.map((value) => keyOf.get(value) ?? value)
  const isClassesAgain =
    classShare(values) > 0.5 || (labels !== undefined && (determines(labels, keys) || numbersItsClass(values, labels)))
  if (kind !== 'mark' && isClassesAgain) return []
  return [{ ...part, keys, variety, hasOneLabel: labels !== undefined && determines(keys, labels) }]
}

/** The person usually comes first. One who has a single label is whom a model could recognise. */
function outdoes(rival: Candidate, holder: Candidate): boolean {
  if (rival.variety <= holder.variety) return false
  const isSlight = holder.kind === 'word' && holder.variety < FEW
  // Folds by the holder would keep the rival whole as well.
  if (determines(rival.keys, holder.keys)) return isSlight && rival.kind === 'mark'
  if (holder.hasOneLabel !== rival.hasOneLabel) {
    return rival.hasOneLabel && (holder.kind !== 'mark' || holder.variety < FEW)
  }
  if (rival.kind !== 'mark') return isSlight
  return holder.kind === 'word' || (holder.kind === 'folder' && rival.variety > 2 * holder.variety)
}

/** `known` is the key of the part that named the training data's subjects, and need not repeat here. */
export function personAmong(
  parts: readonly NamePart[],
  labels: readonly string[] | undefined,
  known?: string,
): NamePart | undefined {
  const same = parts.find(({ key, values }) => key === known && !values.includes('') && !namesNoOne(values))
  if (same) return same
  const candidates = parts.flatMap((part) => asCandidate(part, labels))
  const spelt = candidates.find(
    ({ kind, values, variety }) => kind === 'mark' && variety > 1 && /^\p{L}{2}/u.test(values[0]),
  )
  if (spelt || candidates.length === 0) return spelt
  return candidates.reduce((holder, rival) => (outdoes(rival, holder) ? rival : holder))
}

/** For a column that names each row's file or trial, as S03_run2.csv does. */
export function personInIds(
  ids: readonly string[],
  labels: readonly string[] | undefined,
  known?: string,
): NamePart | undefined {
  const stems = ids.map((id) => id.replace(/^.*[/\\]|\.[a-z]\w*$/gi, ''))
  const parts = [...partsOf([stems], [0], labels !== undefined), ...markIn(ids, 0, 'path')].map((part) =>
    part.kind === 'word' && part.fewest > 2 ? { ...part, fewest: FEW } : part,
  )
  const part = personAmong(parts, labels, known)
  if (!part || part.key === known) return part
  return varietyOf(part.values) > 1 && varietyOf(part.values) < varietyOf(ids) ? part : undefined
}
