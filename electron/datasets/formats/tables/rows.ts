// One sample a row: CSV with named columns, and the UCR archive's files, which have no header and the label first.
import { cellIn, widthOf, type Row } from '../../../files/table'
import { columnsAsked, columnsKept } from '../../labels/cells'
import { canonicalName } from '../../names'
import { scaled } from '../../recordings/units'
import type { Findings, RawSample, Source } from '../reader'
import { chooseColumns } from './columns'
import { simplify } from './header'
import { LabelColumns } from './label-columns'
import { BadCell, NumberReader } from './numbers'
import { BadWidth, checkWidth, tableOf, type Sheet } from './sheet'
import { UnitColumn } from './unit-column'

/** New data has the training data's options, and may lack the columns that they name. Those given for it always count. */
function forNewData(source: Source, header: readonly string[] | null, head: readonly Row[]): Source {
  const { forModel, label, group, ignore = [] } = source
  if (!forModel) return source
  const width = head[0].cells.length
  const values = forModel.channels * forModel.length
  const labels = columnsAsked(label, header ?? [])
  const positions = [...labels, group, ...ignore].filter((column) => typeof column === 'number')
  // A row as wide as a sample is all signal, unless it is a label and a sample that is too short.
  const labelled = head.filter(({ cells }) =>
    forModel.classes.includes(canonicalName(cells.at(Number(labels[0]) - 1) ?? '')),
  )
  const hasClasses = typeof labels[0] === 'number' && header === null && labelled.length >= head.length / 2
  const keepsPositions = hasClasses || width === values + positions.length || (header === null && width > values)
  const isThere =
    (key: keyof Source) =>
    (column: string | number | undefined): boolean =>
      forModel.given.includes(key) ||
      (typeof column === 'string' ? (header?.map(simplify).includes(simplify(column)) ?? false) : keepsPositions)
  return {
    ...source,
    label: columnsKept(label, header ?? [], isThere('label')),
    group: isThere('group')(group) ? group : undefined,
    ignore: ignore.filter(isThere('ignore')),
  }
}

const unpredictable = (problem: string): Pick<RawSample, 'values' | 'problem'> => ({
  values: new Float32Array(),
  problem,
})

export function* readRows(
  sheet: Sheet,
  source: Source,
  findings: Findings,
  labelWithoutHeader?: number,
): Generator<RawSample> {
  const { header, first, below, at, atCell } = sheet
  const position = source.forModel
    ? columnsKept(source.label, [], (column) => typeof column === 'number')
    : source.label
  const asked = header ? source : { ...source, label: position ?? labelWithoutHeader }
  const width = first.cells.length
  const columns = chooseColumns(forNewData(asked, header, [first, ...below]), tableOf(sheet, 'sample'), findings)
  const numbers = new NumberReader(source, sheet.separator)
  const labels = new LabelColumns(sheet, columns.roles, source)
  const unitColumn = new UnitColumn(sheet, columns.roles, source)
  const start = columns.values[0]
  const lastValue = columns.values.reduce((a, b) => Math.max(a, b))
  const mayDiffer = source.lengths !== 'refuse'
  // With no header to go by, a signal that fills the rest of each row is as long as that is.
  const isOpenEnded = mayDiffer && !header && columns.channels === 1 && start + columns.values.length === width

  function valuesOf(row: Row): Float32Array {
    const own = widthOf(row)
    // Empty cells at the end of a row are not listed.
    if (!isOpenEnded) checkWidth(sheet, row, header && mayDiffer ? 0 : lastValue + 1)
    const values = new Float32Array(isOpenEnded ? Math.max(0, own - start) : columns.values.length)
    for (let index = 0; index < values.length; index++) {
      const column = isOpenEnded ? start + index : columns.values[index]
      values[index] = column < own || (!isOpenEnded && !mayDiffer) ? numbers.readCell(row, column, atCell) : NaN
    }
    return scaled(values, unitColumn.factorFor(row))
  }

  /** One bad row must not keep the others from being predicted. */
  function valuesOrProblem(row: Row): Pick<RawSample, 'values' | 'problem'> {
    if (columns.values.every((column) => !cellIn(row, column))) {
      return unpredictable(`${at(row.line)}: the row has no values.`)
    }
    try {
      return { values: valuesOf(row) }
    } catch (error) {
      if (error instanceof BadCell || error instanceof BadWidth) return unpredictable(error.message)
      throw error
    }
  }

  // Some programs end each line twice, which makes no rows.
  const spacing = Number(below.length > 1 && below.every(({ isAfterBlank }) => isAfterBlank))
  const { channels } = columns
  for (const row of sheet.rows()) {
    const label = labels.read(row)
    const origin = columns.originOf((column) => sheet.nameIn(row, column) ?? '')
    const place = at(row.line)
    if (!source.forModel) {
      yield { values: valuesOf(row), channels, label, ...origin, place }
      continue
    }
    const idsIn = (own?: Row): RawSample['ids'] =>
      columns.ids.map((column) => [header?.[column] ?? '', own ? cellIn(own, column) : ''])
    // An empty row keeps its number, so that the predictions can be laid beside the table.
    for (let above = row.emptyAbove; above > spacing; above -= 1 + spacing) {
      const empty = at(row.line - above + spacing)
      yield {
        ...unpredictable(`${empty}: the row is empty.`),
        channels,
        label: null,
        group: null,
        place: empty,
        ids: idsIn(),
      }
    }
    yield { ...valuesOrProblem(row), channels, label, ...origin, place, ids: idsIn(row) }
  }
  findings.units = unitColumn.units.settled
  findings.notes.push(...unitColumn.units.notes)
  const hasDecimalCommas = numbers.finish()
  Object.assign(findings, labels.finish(hasDecimalCommas))
  if (hasDecimalCommas) findings.notes.push('Commas in numbers are read as decimal marks.')
}
