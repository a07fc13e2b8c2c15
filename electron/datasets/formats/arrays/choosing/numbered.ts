// Groups and arrays whose names differ in a number, such as S01 and S02, are a series of subjects or trials.
import { range } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { formatCount } from '#shared/format'
import { compareNames } from '../../../names'
import { meaningOf } from '../../../roles/words'
import { patternOf } from '../../tables/header'
import { ARRAY_LIMITS } from '../tree/limits'
import type { Cells, Node, Struct } from '../tree/node'
import { countOf } from '../tree/values'
import { partOf } from './names'

const FEWEST_NUMBERED_DATASETS = 4
/** Such arrays are no trials, and must not be read one after the other. */
const CHANNEL_KEY = /^(ch|chan|channel|electrode|lead|sensor|emg|eeg)[-_ ]?\d+$/i

export const tooMany = ({ place }: Node): InputError =>
  new InputError(`${place}: it has over ${formatCount(ARRAY_LIMITS.names)} arrays, too many to search.`)

/** Groups of one form may differ in how many numbered members they have. */
const formOf = ({ fields }: Struct): string => [...new Set(fields.map(patternOf))].join()

const hasDigit = (name: string): boolean => /\d/.test(name)

/** The members of a group that have one name but for a number, as S01 and S02 have, and one form. */
export function numberedIn(struct: Struct): string[] {
  const patterns = new Map<string, string[]>()
  for (const field of struct.fields.filter(hasDigit)) {
    const same = patterns.get(patternOf(field)) ?? []
    patterns.set(patternOf(field), same)
    same.push(field)
  }
  const [keys = [], ...others] = [...patterns.values()].sort((a, b) => b.length - a.length)
  const first = keys.length > 1 ? struct.get(keys[0]) : undefined
  if (first?.kind === 'numbers' && first.attributes && keys.length >= FEWEST_NUMBERED_DATASETS) {
    return CHANNEL_KEY.test(keys[0]) ? [] : keys.sort(compareNames)
  }
  const isAlike = (key: string): boolean => {
    const own = struct.get(key)
    return first?.kind === 'struct' && own?.kind === 'struct' && formOf(own) === formOf(first)
  }
  if (!first || !isAlike(keys[1])) return []
  // HC01 and PD01 are subjects of one study, but train1 and test1 are not one dataset.
  const cohorts = others.filter(([key]) => partOf({ name: key, place: '' }) === partOf(first) && isAlike(key))
  return [keys, ...cohorts].flat().sort(compareNames)
}

export const starred = (keys: readonly string[]): string =>
  keys.every((key) => patternOf(key) === patternOf(keys[0])) ? keys[0].replace(/\d+/g, '*') : '*'

/** Groups that each hold numbered trials or sessions, as one series of those. `owners` has the group of each. */
export function flattened(outer: Cells, inner: string): { series: Cells; owners: Cells } {
  const members = range(countOf(outer)).flatMap((index) => {
    const owner = outer.at(index)
    const fields = owner.kind === 'struct' ? owner.fields.filter((field) => patternOf(field) === patternOf(inner)) : []
    const key = outer.keys?.[index] ?? String(index + 1)
    return fields.sort(compareNames).map((field) => ({ owner: owner as Struct, field, key: `${key}/${field}` }))
  })
  if (members.length > ARRAY_LIMITS.names) throw tooMany(outer)
  const owners: Cells = {
    ...outer,
    shape: [members.length],
    keys: members.map(({ key }) => key),
    at: (index) => members[index].owner,
  }
  const step = `/${starred([inner])}`
  const at = (index: number): Node => members[index].owner.get(members[index].field) ?? members[index].owner
  return { owners, series: { ...owners, name: outer.name + step, place: outer.place + step, at } }
}

/** As S01 and HC07 may, but not run1 or the mere number of a cell. */
export function mayNameSubject(key: string): boolean {
  const word = key.replace(/\d.*/, '')
  return word !== '' && [undefined, 'subject', 'id'].includes(meaningOf(word))
}

/** The outer groups are the subjects, unless the inner ones are named so. */
export function subjectsOf({ name, place, shape, keys = [] }: Cells): Node {
  const steps = keys.map((key) => key.split('/'))
  const isSubject = (key: string): boolean => meaningOf(key.replace(/\d+/g, '')) === 'subject' || /^[SP]\d+$/i.test(key)
  const level = Number(isSubject(steps[0][1]) && !isSubject(steps[0][0]))
  const read = (): string[] => steps.map((own) => own[level])
  return { name: `${name}@subject`, place, kind: 'texts', shape, isFortran: false, read }
}
