// An attribute's values as a few levels: one for each name, or ranges of amounts.
import { sum, tally } from '../arrays'
import type { Attribute } from '../samples/attributes'

export interface Levels {
  names: string[]
  /** For each of the attribute's values, its level. −1 for one that does not occur. */
  levelOf: Int32Array
}

/** Enough to show a trend, and few enough to leave each some subjects. */
export const USUAL_RANGES = 4

/** Neighbouring values become one level, so that there are no more than `most`. Ranges of amounts share `codes` evenly. */
export function levelsOf({ values, isMeasured }: Attribute, codes: readonly number[], most: number): Levels {
  const counts = tally(
    codes.filter((code) => code >= 0),
    values.length,
  )
  const present = [...counts.keys()].filter((code) => counts[code] > 0)
  const sizeOf = (code: number): number => (isMeasured && present.length > most ? counts[code] : 1)
  const total = sum(present.map(sizeOf))
  const members = new Map<number, number[]>()
  let done = 0
  for (const code of present) {
    const due = Math.floor(((done + sizeOf(code) / 2) * Math.min(most, present.length)) / total)
    if (!members.get(due)?.push(code)) members.set(due, [code])
    done += sizeOf(code)
  }

  const levelOf = new Int32Array(values.length).fill(-1)
  const names = [...members.values()].map((own, level) => {
    for (const code of own) levelOf[code] = level
    const ends = own.length > 1 ? [own[0], own[own.length - 1]] : own
    return ends.map((code) => values[code]).join(isMeasured || own.length > 2 ? ' to ' : ' and ')
  })
  return { names, levelOf }
}
