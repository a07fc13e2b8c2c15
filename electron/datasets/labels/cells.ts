// A label as text. One from several columns travels as one text too, so that windows and runs of rows need not know.
import { isDecimal } from '#shared/csv'
import type { DataSource } from '#shared/experiment/schema'
import { canonicalName, isMissingName } from '../names'

/** ASCII's unit separator. */
const BETWEEN_CELLS = '\u001f'

export const joinCells = (cells: readonly string[]): string => cells.join(BETWEEN_CELLS)

export const splitCells = (label: string): string[] => label.split(BETWEEN_CELLS)

export const canonicalLabel = (label: string): string =>
  label.includes(BETWEEN_CELLS) ? joinCells(splitCells(label).map(canonicalName)) : canonicalName(label)

/** Takes a canonical label. One that lacks any of its cells is missing. */
export const isMissingLabel = (label: string): boolean => splitCells(label).some(isMissingName)

/** For a message. */
export const shownLabel = (label: string): string => splitCells(label).join(', ')

/** With both marks, as in 1,234.5, the first separates thousands. */
const WITH_BOTH_MARKS = /^[-+]?\d{1,3}((,\d{3})+\.|(\.\d{3})+,)\d+$/

const IN_GROUPS_OF_THREE = /^[-+]?[1-9]\d{0,2}([ ']\d{3})+([.,]\d+)?$/

/** NaN unless the name is a finite number. */
export function numberIn(name: string, decimal?: DataSource['decimal']): number {
  // NFKC gives full-width digits and fixed spaces their plain forms.
  let text = name.replace(/[\uff0b-\uff19\u00a0\u202f]/g, (sign) => sign.normalize('NFKC')).replace('\u2212', '-')
  if (IN_GROUPS_OF_THREE.test(text)) text = text.replace(/[ ']/g, '')
  if (WITH_BOTH_MARKS.test(text)) text = text.replace(/[.,](?=.*[.,])/g, '').replace(',', '.')
  else if (decimal !== 'point') text = text.replace(/(?<=\d),(?=\d)/, '.')
  const value = isDecimal(text) ? Number(text) : NaN
  // Adding 0 turns −0 into 0.
  return Number.isFinite(value) ? value + 0 : NaN
}

/** The same for one of several columns, which may also say yes or no. */
export function numberOrFlagIn(name: string, decimal?: DataSource['decimal']): number {
  if (/^(true|yes|y|t)$/i.test(name)) return 1
  return /^(false|no|n|f)$/i.test(name) ? 0 : numberIn(name, decimal)
}

export type Column = string | number

/** The columns in `data.label`. A text lists several with commas between, unless it is one of the `names` as it is. */
export function columnsAsked(label: DataSource['label'], names: readonly string[] = []): Column[] {
  if (label === undefined) return []
  if (typeof label !== 'string') return [label].flat()
  const isOne = !label.includes(',') || names.some((name) => name.toLowerCase() === label.toLowerCase())
  if (isOne) return [label]
  const listed = label.replace(/^\[|\]$/g, '').split(',')
  const columns = listed.map((name) => name.trim()).filter((name) => name !== '')
  return columns.length > 0 ? columns.map((name) => (/^[1-9]\d*$/.test(name) ? Number(name) : name)) : [label]
}

/** What is left of `data.label` with only some of its columns. */
export function columnsKept(
  label: DataSource['label'],
  names: readonly string[],
  isKept: (column: Column) => boolean,
): DataSource['label'] {
  const kept = columnsAsked(label, names).filter(isKept)
  return kept.length > 0 ? kept : undefined
}
