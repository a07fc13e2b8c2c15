// Whether a table's first row names its columns, and what the names say about channels.
import type { DataSource } from '#shared/experiment/schema'
import { looksNumeric } from '../../../files/table'
import { columnsAsked } from '../../labels/cells'
import { isMissing } from './numbers'

export const LABEL_NAME = /^(label|class|target|classlabel)s?$/
export const GROUP_NAME = /^(group|subject|participant|patient|person|user|domain)s?(ids?|no|number)?$/

export const TIME_NAME =
  /^(t|time|timestamp|timepoint|timestep|datetime|seconds|step|readingid)(s|sec|seconds|ms|us|ns)?$/

/** Unlike t and steps, these are never a sensor's channel. */
export const SURE_TIME_NAME = /^(time|timestamp|datetime|seconds)(s|sec|seconds|ms|us|ns)?$/

const NUMBER = /[-+]?(?:\d{1,3}(?:,\d{3})+\.\d+|\d{1,3}(?:\.\d{3})+,\d+|\d+(?:[.,]\d+)?)/g
const LONGEST_NAME = 200
/** Fewer could count up by chance. */
const COUNTING_CELLS = 6

export const simplify = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '')

export const toNumber = (cell: string): number => Number(cell.replace(',', '.'))
const withoutThousands = (number: string): string => number.replace(/[.,](?=.*[.,])/g, '')
const numbersIn = (cells: readonly string[]): number[] => cells.filter(looksNumeric).map(toNumber)
const isMostlyWords = (cells: readonly string[]): boolean =>
  cells.filter((cell) => !looksNumeric(cell) && !isMissing(cell)).length > cells.length / 2

/** The first place at which the numbers go the other way than they began, as 2 does after 1, 10; or −1. */
const turnIn = (numbers: readonly number[]): number =>
  numbers.findIndex((number, index) => (number - numbers[index - 1]) * (numbers[1] - numbers[0]) < 0)

/** As pandas numbers columns that have no names, and as wavelengths and times are listed. */
function isEvenlySpaced(cells: readonly string[]): boolean {
  const numbers = numbersIn(cells)
  const step = numbers[1] - numbers[0]
  const isOnGrid = (number: number, index: number): boolean =>
    Math.abs(number - numbers[0] - index * step) < 1e-4 * Math.abs(step)
  return numbers.length >= COUNTING_CELLS && numbers.every(isOnGrid)
}

/** Whether a row's numbers only rise, or only fall. */
export function isMonotonic(cells: readonly string[]): boolean {
  const numbers = numbersIn(cells)
  const direction = numbers[1] - numbers[0]
  return (
    numbers.length >= COUNTING_CELLS &&
    numbers.slice(1).every((number, index) => (number - numbers[index]) * direction > 0)
  )
}

/** A name with # for each number, which the columns of one signal share. */
export const patternOf = (name: string): string => name.toLowerCase().replace(NUMBER, '#')

/** `below` are the next few rows. */
export function isHeader(
  cells: readonly string[],
  below: readonly string[][],
  { label, header }: Pick<DataSource, 'label' | 'header'>,
): boolean {
  if (header) return header === 'yes'
  if (columnsAsked(label, cells).some((column) => typeof column === 'string')) return true
  // "Target" is also what some call a class, but then it comes again, or stands among values instead of times.
  const isKnownName = (cell: string, column: number): boolean =>
    [LABEL_NAME, GROUP_NAME, /^y$/].some((name) => name.test(simplify(cell))) &&
    !below.some((row) => row[column] === cell)
  if (isMostlyWords(cells)) return cells.some(isKnownName) || !below.slice(0, 1).some(isMostlyWords)
  if (cells.some(isKnownName) && turnIn(numbersIn(cells)) < 0) return true
  // A word among the numbers could be the label of a ramp, unless the rows below have none like it.
  const isLabelled = cells.some((cell, column) => !looksNumeric(cell) && below.some((row) => row[column] === cell))
  return below.length > 0 && isEvenlySpaced(cells) && !isLabelled && !below.some(isEvenlySpaced)
}

/** Columns whose names differ in one number only, such as ax_0 … ax_99. */
export interface Family {
  /** Their name, with # for that number. */
  pattern: string
  columns: number[]
  /** The same, in the order of their numbers. */
  ordered: number[]
}

function inOrder(columns: readonly number[], given: readonly number[]): number[] {
  // In x-1, x-2 the dash may be a hyphen or a minus, so only a list that goes both ways is known to be out of order.
  const areDashed = given.every((number) => number < 0 || Object.is(number, -0))
  if (given.some(Number.isNaN) || (areDashed && turnIn(given) < 0)) return [...columns]
  const numbers = areDashed ? given.map(Math.abs) : given
  return [...columns.keys()].sort((a, b) => numbers[a] - numbers[b]).map((index) => columns[index])
}

function familiesBy(names: readonly string[], columns: readonly number[], which: 0 | -1): Family[] {
  const found = new Map<string, { columns: number[]; numbers: number[] }>()
  for (const column of columns) {
    const name = names[column].slice(0, LONGEST_NAME).toLowerCase()
    const number = [...name.matchAll(NUMBER)].at(which)
    const key = number ? `${name.slice(0, number.index)}#${name.slice(number.index + number[0].length)}` : ''
    const family = found.get(key) ?? { columns: [], numbers: [] }
    found.set(key, family)
    family.columns.push(column)
    family.numbers.push(number ? toNumber(withoutThousands(number[0])) : NaN)
  }
  return [...found].map(([pattern, family]) => ({
    pattern,
    columns: family.columns,
    ordered: inOrder(family.columns, family.numbers),
  }))
}

/** In ch1_t0 or t0_ch1, time is the number that makes `channels` families, or else the fewest. */
export function familiesOf(
  names: readonly string[],
  columns: readonly number[],
  channels: number | undefined,
): Family[] {
  const readings = ([-1, 0] as const).map((which) => familiesBy(names, columns, which))
  return readings.find(({ length }) => length === channels) ?? readings.reduce((a, b) => (b.length < a.length ? b : a))
}

/** `ax_#` gives ax, and `ch1_t#` or `t#_ch1` gives ch1. */
export function channelNamesOf(families: readonly Family[]): string[] {
  const names = families.map(({ pattern }) =>
    pattern
      .replace(/(^|[^\p{L}\p{N}#])(t|time|s|sample)?[^\p{L}\p{N}#]?#|#/u, '')
      .replace(/^[^\p{L}\p{N}#]+|[^\p{L}\p{N}#]+$/gu, ''),
  )
  return new Set(names).size === names.length && !names.includes('') ? names : families.map(({ pattern }) => pattern)
}
