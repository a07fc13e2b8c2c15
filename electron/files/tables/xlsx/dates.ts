// A date in a workbook is a count of days. Only its style tells it from a number.
import { getFormatDateInfo, isDateFormat } from 'numfmt'

export type DateStyle = 'date' | 'time'

const DAY = 86_400
/** 1970-01-01 in each system. */
const UNIX_DAY = { 1900: 25_569, 1904: 24_107 }
/** 9999-12-31, after which Excel shows no date. */
const LAST_DAY = 2_958_465
/** Excel counts a 29 February 1900 that never was, as day 60. */
const LEAP_DAY = 60
const LONGEST_FORMAT = 255

/** The formats that a workbook need not spell out, those of East Asia and Thailand included. */
const BUILT_IN: [first: number, last: number, DateStyle][] = [
  [14, 17, 'date'],
  [18, 21, 'time'],
  [22, 22, 'date'],
  [27, 31, 'date'],
  [32, 35, 'time'],
  [36, 36, 'date'],
  [45, 47, 'time'],
  [50, 58, 'date'],
  [71, 74, 'date'],
  [75, 76, 'time'],
  [77, 77, 'date'],
  [78, 80, 'time'],
  [81, 81, 'date'],
]

export const builtInStyle = (id: number): DateStyle | undefined =>
  BUILT_IN.find(([first, last]) => id >= first && id <= last)?.[2]

export function styleOfFormat(format: string): DateStyle | undefined {
  try {
    if (format.length > LONGEST_FORMAT || !isDateFormat(format)) return undefined
    const { year, month, day } = getFormatDateInfo(format)
    return year || month || day ? 'date' : 'time'
  } catch {
    // A spreadsheet shows the plain number under a format that it cannot read.
    return undefined
  }
}

const twoDigits = (value: number): string => String(Math.floor(value)).padStart(2, '0')

function clockText(ticks: number, digits: number): string {
  const seconds = Math.floor(ticks / 10 ** digits)
  const fraction = `.${String(ticks % 10 ** digits).padStart(digits, '0')}`.replace(/\.?0+$/, '')
  return [seconds / 3600, (seconds / 60) % 60, seconds % 60].map(twoDigits).join(':') + fraction
}

/** As ISO 8601 writes it. A time of over a day, as in a column of durations, has more than 24 hours. Undefined for what is no date. */
export function dateText(serial: number, style: DateStyle, system: 1900 | 1904): string | undefined {
  if (!(serial >= 0 && serial < LAST_DAY)) return undefined
  // A clock that shows only the time may still hold the date.
  const isTime = style === 'time' ? serial < 366 : serial < 1 && system === 1900
  if (isTime) return clockText(Math.round(serial * DAY * 1e6), 6)
  // Beside five digits of days, the fifteen that Excel keeps reach no further than this.
  const ticksInDay = DAY * 1e4
  const ticks = Math.round(serial * ticksInDay)
  const day = Math.floor(ticks / ticksInDay)
  const since1970 = day - UNIX_DAY[system] + Number(system === 1900 && day < LEAP_DAY)
  const date = new Date(since1970 * DAY * 1000).toISOString().split('T')[0]
  return ticks % ticksInDay === 0 ? date : `${date} ${clockText(ticks % ticksInDay, 4)}`
}
