import type { Warning } from '#shared/samples/dataset'
import { InputError } from '#shared/errors'
import type { DataSource } from '#shared/experiment/schema'

/** A sum with a NaN in it is one, and summing is several times faster than looking. */
export function hasGaps(values: Float32Array): boolean {
  let total = 0
  let point = 0
  for (; point + 4 <= values.length; point += 4) {
    total += values[point] + values[point + 1] + (values[point + 2] + values[point + 3])
  }
  for (; point < values.length; point++) total += values[point]
  return Number.isNaN(total) && values.includes(NaN)
}

/** Fills one channel in place, and returns how many values were missing. */
export function fillGaps(row: Float32Array, rule: DataSource['missing'], place: string): number {
  if (!hasGaps(row)) return 0
  let filled = 0
  for (let from = 0; from < row.length; from++) {
    if (!Number.isNaN(row[from])) continue
    if (rule === 'refuse') {
      throw new InputError(`${place}, point ${from}: a value is missing (NaN). Mend it, or change data.missing.`)
    }
    let to = from
    while (Number.isNaN(row[to])) to++
    const isAll = to - from === row.length
    if (isAll && (rule ?? 'interpolate') === 'interpolate') {
      throw new InputError(
        `${place}: every value is missing, so none can be interpolated. Set data.missing to zero or drop.`,
      )
    }
    const [before, after] =
      rule === 'zero' || isAll
        ? [0, 0]
        : [from > 0 ? row[from - 1] : row[to], to < row.length ? row[to] : row[from - 1]]
    for (let point = from; point < to; point++) {
      row[point] = before + ((after - before) * (point - from + 1)) / (to - from + 1)
    }
    filled += to - from
    from = to
  }
  return filled
}

/** `subject` ends in "is" or "are". */
export const missingWarning = ({ missing }: Pick<DataSource, 'missing'>, subject: string, where = ''): Warning => ({
  code: 'missing-values',
  message: `${subject} missing, and ${missing === 'zero' ? 'set to 0' : 'filled in by straight lines'} (data.missing)${where}.`,
})
