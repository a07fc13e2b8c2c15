import { InputError } from '#shared/errors'
import { quote } from '#shared/format'
import { looksNumeric } from '../../files/table'

const STAMP = /^(?:(\d{4}-\d\d-\d\d)[T ]?)?(?:(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))?)?(Z|[-+]\d\d:?\d\d)?$/

/** A number as it is, or an ISO date or a time of day in seconds. NaN for anything else. */
export function secondsIn(cell: string): number {
  if (looksNumeric(cell)) return Number(cell.replace(',', '.'))
  const [, day, hours, minutes = '0', seconds = '0', zone = 'Z']: (string | undefined)[] = STAMP.exec(cell) ?? []
  if (day === undefined && hours === undefined) return NaN
  const midnight = Date.parse(`${day ?? '1970-01-01'}T00:00:00${zone}`) / 1000
  return midnight + 3600 * Number(hours ?? 0) + 60 * Number(minutes) + Number(seconds.replace(',', '.'))
}

export function readTime(cell = '', place: () => string): number {
  const time = secondsIn(cell)
  if (Number.isFinite(time)) return time
  throw new InputError(
    `${place()}: ${quote(cell)} is not a time. Give a number, or a date as in 2024-03-01T12:00:00.25.`,
  )
}
