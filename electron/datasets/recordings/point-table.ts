// A table with a column for each channel and a row for each point in time, read whole.
import { InputError } from '#shared/errors'
import { formatCount, listSome, quote } from '#shared/format'
import { LIMITS } from '#shared/limits'
import type { RoleEntry } from '#shared/samples/roles'
import { cellIn, cellsOf, looksNumeric, readHead } from '../../files/table'
import { ChangingCells } from '../attributes/changing'
import { pickChannels } from '../formats/channels'
import type { Source } from '../formats/reader'
import { LabelColumns, type LabelFindings } from '../formats/tables/label-columns'
import { isMissing, NumberReader } from '../formats/tables/numbers'
import { assignPointRoles } from '../formats/tables/point-columns'
import { checkWidth, namesOf, sheetOf, tableOf, withHeader, type Sheet } from '../formats/tables/sheet'
import { timeIn } from '../formats/tables/times'
import { UnitColumn } from '../formats/tables/unit-column'
import { canonicalLabel, isMissingLabel } from '../labels/cells'
import { foldedName } from '../names'
import type { Table } from '../roles/columns'
import { NOT_PICKED } from '../roles/roles'
import { splitUnit } from './units'

/** The rows from `first` to the next run's have this value. */
export interface Run {
  first: number
  value: string | null
}

export interface PointTable {
  names: string[]
  /** As in `EMG [mV]`. Empty where a name has none. */
  units: string[]
  roles: RoleEntry[]
  isNamed: boolean
  columns: Float32Array[]
  time?: { name: string; values: Float64Array; isClock: boolean; firstCell: string }
  labels?: Run[]
  labelFindings?: LabelFindings
  groups?: Run[]
  sessions?: Run[]
  /** The other columns that are no signal. */
  cells?: ChangingCells
  notes: string[]
}

class Growing<Values extends Float32Array | Float64Array> {
  private all: Values
  private size = 0

  constructor(private readonly make: (size: number) => Values) {
    this.all = make(16)
  }

  get values(): Values {
    return this.all.subarray(0, this.size) as Values
  }

  push(value: number): void {
    if (this.size === this.all.length) {
      const larger = this.make(2 * this.size)
      larger.set(this.all)
      this.all = larger
    }
    this.all[this.size++] = value
  }
}

/** Half of what an EDF channel may have, since times take twice the room of values. */
const MOST_ROWS = LIMITS.recordingPoints / 2

/** pandas heads columns that have no names with 0, 1, 2, and its index with nothing. */
function isNumbering(cells: readonly string[]): boolean {
  const numbers = cells[0] === '' ? cells.slice(1) : cells
  return (cells[0] === '' || cells.length > 2) && numbers.every((cell, index) => cell === String(index))
}

function openPoints(path: string, source: Source): Sheet {
  const { header } = source
  const head = readHead(path, source)
  const sheet = sheetOf(head, ({ cells }) => ({
    header: header ?? (cells.every((cell) => !looksNumeric(cell)) && !cells.every(isMissing) ? 'yes' : undefined),
  }))
  const { first, below } = sheet
  if (header || sheet.header || below.length === 0) return sheet
  const hasFractions = below.some(({ cells }) => cells.some((cell) => /[.,]/.test(cell)))
  if (isNumbering(first.cells) && (first.cells[0] === '' || hasFractions)) {
    return withHeader(head)
  }
  const texts = [first, ...below].map(({ cells }) => cells.join())
  const pair = texts.findIndex((text) => text.includes(','))
  if (sheet.separator === ',' && pair >= 0 && texts.every((text) => /^-?\d+(,\d+)?$/.test(text))) {
    throw new InputError(
      `${sheet.at([first, ...below][pair].line)}: ${quote(texts[pair])} could be one number with a decimal comma, or two channels. Save the file with decimal points or, for two channels, set data.header to no.`,
    )
  }
  return sheet
}

const isOneRow = ({ header, below }: Sheet): boolean => !header && below.length === 0

/** The roles of the columns of all of a dataset's tables, so that each is read alike. */
export function surveyTables(paths: readonly string[], source: Source, hasSubjects: boolean): RoleEntry[] {
  const first = openPoints(paths[0], source)
  if (isOneRow(first)) return []
  const { header } = first
  function* rows(): ReturnType<Table['rows']> {
    for (const path of paths) {
      const sheet = openPoints(path, source)
      const named = namesOf(sheet)
      const places = header?.map((name) => named.positionOf(name))
      const isSame = places?.every((place, column) => place === column) ?? true
      for (const row of sheet.rows()) {
        yield { file: path, cells: isSame ? cellsOf(row) : (places ?? []).map((place) => row.cells[place] ?? '') }
      }
    }
  }
  return assignPointRoles({ ...tableOf(first, 'point'), rows, hasSubjects }, source).entries()
}

/** With `mayBeOneRow`, a lone row of numbers is a channel. */
export function readPointTable(path: string, source: Source, mayBeOneRow = false): PointTable {
  const sheet = openPoints(path, source)
  const numbers = new NumberReader(source, sheet.separator)
  if (mayBeOneRow && isOneRow(sheet)) {
    const values = Float32Array.from(sheet.first.cells, (_, column) =>
      numbers.readCell(sheet.first, column, () => `${path}, column ${column + 1}`),
    )
    numbers.finish()
    return { names: ['1'], units: [''], roles: [], isNamed: false, columns: [values], notes: [] }
  }

  const roles = assignPointRoles(tableOf(sheet, 'point'), source)
  const { named } = roles
  const labelColumns = new LabelColumns(sheet, roles, source)
  const label = roles.first('label')
  const group = roles.first('subject')
  const session = roles.first('session')
  const time = roles.first('time')
  const leftOut = roles.all('recording', 'id', 'ignored')
  const rest = roles.signal()
  const names = rest.map((column) => named.names.at(column) ?? String(column + 1))
  const picked = pickChannels(names, source.pick, path)
  if (picked.length === 0) throw new InputError(`${sheet.at(sheet.first.line)}: no column is left for the signal.`)
  const columns = picked.map(() => new Growing((size) => new Float32Array(size)))
  const times = new Growing((size) => new Float64Array(size))
  const runsOf = (column: number | undefined): Run[] | undefined => (column === undefined ? undefined : [])
  const labels = runsOf(label)
  const groups = runsOf(group)
  const sessions = runsOf(session)
  const cells = new ChangingCells(roles)
  let count = 0
  let firstCell = ''
  const unitColumn = new UnitColumn(sheet, roles, source)
  let lastTime: number | undefined

  for (const row of sheet.rows()) {
    checkWidth(sheet, row)
    picked.forEach((index, channel) =>
      columns[channel].push(unitColumn.factorFor(row, channel) * numbers.readCell(row, rest[index], sheet.atCell)),
    )
    if (time !== undefined) {
      lastTime = timeIn(row, time, lastTime, sheet.atCell)
      times.push(lastTime)
    }
    if (time !== undefined && count === 0) firstCell = cellIn(row, time)
    for (const [runs, cell] of [
      [labels, labelColumns.read(row)],
      [groups, sheet.nameIn(row, group)],
      [sessions, sheet.nameIn(row, session)],
    ] as const) {
      if (!runs) continue
      const name = canonicalLabel(cell ?? '')
      const value = isMissingLabel(name) ? null : name
      const last = runs.at(-1)?.value
      const isSame = last === value || (!source.exactNames && last && value && foldedName(last) === foldedName(value))
      if (!isSame) runs.push({ first: count, value })
    }
    cells.push((column) => sheet.nameIn(row, column) ?? '')
    if (++count > MOST_ROWS || count * picked.length > LIMITS.tableRecordingValues) {
      throw new InputError(
        `${sheet.at(row.line)}: a table may have up to ${formatCount(MOST_ROWS)} rows and ${formatCount(LIMITS.tableRecordingValues)} values. Split the recording.`,
      )
    }
  }
  if (count === 0) throw new InputError(`${path}: there is nothing below the header.`)
  for (const [index, column] of rest.entries()) if (!picked.includes(index)) roles.overrule(column, NOT_PICKED)
  const listed = Object.entries({ Times: time, Labels: label, Groups: group })
  const hasDecimalCommas = numbers.finish()
  return {
    names: picked.map((index) => names[index]),
    units: picked.map(
      (index, channel) =>
        unitColumn.units.settled.at(channel) ?? (splitUnit(names[index]).unit || (sheet.units?.[rest[index]] ?? '')),
    ),
    roles: roles.entries(),
    isNamed: sheet.header !== null,
    columns: columns.map(({ values }) => values),
    time:
      time === undefined
        ? undefined
        : { name: named.names[time], values: times.values, isClock: !looksNumeric(firstCell), firstCell },
    labels,
    labelFindings: labels && labelColumns.finish(hasDecimalCommas),
    groups,
    sessions,
    cells,
    notes: [
      ...sheet.notes,
      ...unitColumn.units.notes,
      ...(leftOut.length > 0 ? [`Left out: column ${listSome(leftOut.map(named.title))}.`] : []),
      ...listed.flatMap(([role, column]) =>
        column === undefined ? [] : `${role} are in column ${named.title(column)}.`,
      ),
      ...(hasDecimalCommas ? ['Commas in numbers are read as decimal marks.'] : []),
    ],
  }
}
