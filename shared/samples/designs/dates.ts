// Dates as people type them, where only their order matters.
import { range } from '../../arrays'

const DATE = /^(\d{4}|\d\d?)([-./])(\d\d?)\2(\d{4}|\d\d?)(?:[T ]+(\d\d?):(\d\d)(?::(\d\d))?\s*([ap]m)?)?$/i

const two = (number: number): string => String(number).padStart(2, '0')

function asIso(text: string, isDayFirst: boolean): string | undefined {
  const [, first, sign, second, third, hours, minutes, seconds = '00', half]: (string | undefined)[] =
    DATE.exec(text) ?? []
  if (first === undefined || (sign === '.' && !isDayFirst && first.length < 4)) return undefined
  const yearLast = isDayFirst ? [third, second, first] : [third, first, second]
  const [year, month, day] = (first.length === 4 ? [first, second, third] : yearLast).map(Number)
  if (month < 1 || month > 12 || day < 1 || day > 31) return undefined
  const hour = half ? (Number(hours) % 12) + 12 * Number(/p/i.test(half)) : Number(hours)
  const time = hours === undefined ? '' : `T${two(hour)}:${minutes}:${seconds}`
  return `${year < 100 ? 2000 + year : year}-${two(month)}-${two(day)}${time}`
}

export const orderOfTexts = (texts: readonly string[]): number[] =>
  range(texts.length).sort((a, b) => Number(texts[a] > texts[b]) - Number(texts[a] < texts[b]))

/** Undefined unless all are dates, and it is plain or makes no difference to their order whether the day or the month comes first. */
export function asIsoDates(texts: readonly string[]): string[] | undefined {
  const readings = [true, false]
    .map((isDayFirst) => texts.flatMap((text) => asIso(text, isDayFirst) ?? []))
    .filter(({ length }) => length === texts.length)
  return new Set(readings.map((dates) => orderOfTexts(dates).join())).size === 1 ? readings[0] : undefined
}
