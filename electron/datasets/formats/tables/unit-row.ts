// Instruments and people often put a row of units under the names of the columns.
import { looksNumeric, type Row } from '../../../files/table'
import { isUnit } from '../../recordings/units'
import { meaningOf } from '../../roles/words'
import { simplify, TIME_NAME } from './header'
import { isMissing } from './numbers'

const BRACKETED = /^[([](.*)[)\]]$/
const OTHER_UNIT = /^(%|°[CF]|k?Hz|bpm|dB|a\.? ?u\.?|counts?|k?Ohms?|k?Ω|Nm|kg)$/i
const TIME_UNIT = /^(s|sec|seconds|ms|us|ns)$/

export interface UnitRow {
  line: number
  /** By column. Empty where there is none. */
  units: string[]
  /** The header, in which the column of times has its unit, as in `time (ms)`. */
  header: string[]
}

/** `rows` are those under the header. Undefined unless the first has units where the others have numbers. */
export function unitRowUnder(header: readonly string[], rows: readonly Row[]): UnitRow | undefined {
  const [row, ...below] = rows
  if (below.length === 0 || row.cells.some(looksNumeric)) return undefined
  const units = header.map((_, column) => {
    const unit = (row.cells.at(column) ?? '').replace(BRACKETED, '$1')
    return isMissing(unit) ? '' : unit
  })
  const measured = units.filter((_, column) => below.some(({ cells }) => looksNumeric(cells.at(column) ?? '')))
  const areMost = measured.filter(Boolean).length >= measured.length / 2
  if (!areMost || !measured.some((unit) => isUnit(unit) || OTHER_UNIT.test(unit))) return undefined

  const names = [...header]
  for (const [column, name] of header.entries()) {
    const isTime = TIME_NAME.test(simplify(name)) || meaningOf(name) === 'time'
    if (!isTime || !units[column] || !looksNumeric(below[0].cells.at(column) ?? '')) continue
    const unit = units[column].toLowerCase().replace(/[µμ]/, 'u')
    // Minutes would be taken for seconds.
    if (!TIME_UNIT.test(unit)) return undefined
    if (!new RegExp(`[^a-z]${unit}\\W*$`, 'i').test(name)) names[column] = `${name} (${unit})`
  }
  return { line: row.line, units, header: names }
}
