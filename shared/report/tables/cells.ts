// A table, before any format.
import { formatCount, formatMetric } from '../../format'
import type { MetricName } from '../../scores/metrics'

/** A number keeps its full value for CSV beside the text that people read. */
export type Cell = string | { value: number | null; text: string }

export interface Table {
  title: string
  header: string[]
  rows: Cell[][]
}

export const NO_TABLE: Table = { title: '', header: [], rows: [] }

export const shown = (value: number | null | undefined, format: (value: number) => string): Cell =>
  typeof value === 'number' ? { value, text: format(value) } : { value: null, text: '–' }

export const score = (value: number | null | undefined, metric?: MetricName): Cell =>
  shown(value, (own) => formatMetric(metric, own))

export const count = (value: number | null | undefined): Cell => shown(value, formatCount)

export const INTERVAL_HEADER = ['95% from', '95% to']

export const interval = (ends: readonly number[] | null | undefined, metric: MetricName): Cell[] =>
  [0, 1].map((end) => score(ends?.[end], metric))

export const textOf = (cell: Cell): string => (typeof cell === 'string' ? cell : cell.text)

export const isNumeric = ({ rows }: Table, column: number): boolean =>
  rows.every((row) => typeof row[column] !== 'string')

/** The rows of several runs, or datasets. A first column tells them apart, unless there is only one. */
export function stacked(
  { title, header }: Omit<Table, 'rows'>,
  noun: string,
  parts: readonly { name: string; rows: Cell[][] }[],
  isNamed = parts.length > 1,
): Table {
  return {
    title,
    header: isNamed ? [noun, ...header] : header,
    rows: parts.flatMap(({ name, rows }) => rows.map((row) => (isNamed ? [name, ...row] : row))),
  }
}
