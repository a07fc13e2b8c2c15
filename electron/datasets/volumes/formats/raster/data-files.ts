// The files that hold a header's voxels.
import { range } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { formatCount } from '#shared/format'

export const MOST_DATA_FILES = 65_536

const NUMBER = /%(0?)(\d{0,2})[diu]/

export const isPattern = (text: string): boolean => NUMBER.test(text)

/** The names that a pattern such as slice%03d.raw gives, from `first` to `last`. */
export function numberedNames(header: string, pattern: string, first: number, last: number, step: number): string[] {
  const count = Math.floor((last - first) / step) + 1
  if (![first, last, step].every(Number.isSafeInteger) || !(count >= 1 && count <= MOST_DATA_FILES)) {
    throw new InputError(
      `${header}: its data files are numbered from ${first} to ${last} in steps of ${step}. Expected 1 to ${formatCount(MOST_DATA_FILES)} files.`,
    )
  }
  return range(count).map((index) =>
    pattern.replace(NUMBER, (_, zero: string, width: string) =>
      String(first + index * step).padStart(Number(width), zero || ' '),
    ),
  )
}
