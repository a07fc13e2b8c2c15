// What the list of runs can be sorted and filtered by, and show as a column.
import { closest } from 'fastest-levenshtein'
import { z } from 'zod'
import { isDecimal } from '../csv'
import { InputError } from '../errors'
import { SETTINGS, valueToText, type Setting } from '../experiment/settings'
import { formatCount, formatHeadline, formatScore, formatSpread, formatTime, quote } from '../format'
import { METRIC_NAMES, METRICS } from '../scores/metrics'
import type { RunSummary } from './run'
import { stateOf } from './state'

/** How many runs one call may delete, restore or tag. */
export const MOST_AT_ONCE = 1000
export const MOST_TAGS = 50
export const MOST_FILTERS = 20
export const LONGEST = { tag: 50, search: 200, filter: 500 }

export interface TagChange {
  id: string
  add: string[]
  remove: string[]
}

export interface Field {
  key: string
  title: string
  section: 'Run' | 'Score' | 'Setting'
  type: 'text' | 'number' | 'switch' | 'date' | 'tags'
}

export const RUN_FIELDS = {
  name: ['Name', 'text'],
  status: ['Status', 'text'],
  score: ['Main score', 'number'],
  model: ['Model', 'text'],
  dataset: ['Dataset', 'text'],
  created: ['Created', 'date'],
  id: ['Id', 'text'],
  kind: ['Kind', 'text'],
  tag: ['Tag', 'tags'],
  notes: ['Notes', 'text'],
  starred: ['Starred', 'switch'],
  sweep: ['Sweep', 'text'],
  folds: ['Folds', 'number'],
  parameters: ['Parameters', 'number'],
  seconds: ['Seconds', 'number'],
} as const satisfies Record<string, [string, Field['type']]>

const TYPES_OF_SETTINGS: Partial<Record<Setting['kind'], Field['type']>> = {
  integer: 'number',
  number: 'number',
  switch: 'switch',
}

export const FIELDS: readonly Field[] = [
  ...Object.entries(RUN_FIELDS).map(([key, [title, type]]): Field => ({ key, title, section: 'Run', type })),
  ...METRIC_NAMES.map((key): Field => ({ key, title: METRICS[key].title, section: 'Score', type: 'number' })),
  ...SETTINGS.filter(({ key }) => !(key in RUN_FIELDS)).map(({ key, kind }): Field => ({
    key,
    title: key,
    section: 'Setting',
    type: TYPES_OF_SETTINGS[kind] ?? 'text',
  })),
]

export function fieldFor(key: string): Field {
  const field = FIELDS.find((candidate) => candidate.key === key)
  if (field) return field
  const keys = FIELDS.map((candidate) => candidate.key)
  const nearest = keys.find((known) => known.endsWith(`.${key}`)) ?? closest(key, keys)
  throw new InputError(`Runs have no field named ${quote(key)} to sort, filter or show. Did you mean "${nearest}"?`)
}

export const OPERATORS = {
  '=': 'is',
  '!=': 'is not',
  '<': 'is under',
  '<=': 'is at most',
  '>': 'is over',
  '>=': 'is at least',
  '~': 'contains',
} as const
export type Operator = keyof typeof OPERATORS

export const OPERATORS_FOR: Record<Field['type'], Operator[]> = {
  text: ['=', '!=', '~'],
  tags: ['=', '!=', '~'],
  switch: ['=', '!='],
  number: ['=', '!=', '<', '<=', '>', '>='],
  date: ['=', '!=', '<', '<=', '>', '>='],
}

export interface Filter {
  field: Field
  operator: Operator
  /** Null asks whether there is a value at all. */
  value: string | number | null
}

function valueFor({ key, type }: Field, text: string): string | number {
  const refuse = (expected: string): never => {
    throw new InputError(`${key} is compared with ${expected}, not with ${quote(text)}.`)
  }
  if (type === 'number') return isDecimal(text) ? Number(text) : refuse('a number, such as 0.5')
  if (type === 'date') return z.iso.date().safeParse(text).success ? text : refuse('a date, such as 2026-01-31')
  if (type !== 'switch') return text
  if (/^(true|yes|1)$/i.test(text)) return 1
  return /^(false|no|0)$/i.test(text) ? 0 : refuse('true or false')
}

/** From text such as `train.lr<0.01`, `tag=baseline` or `name~emg`. */
export function parseFilter(text: string): Filter {
  const [, key, sign, rest] = /^\s*([\w.]+)\s*(<=|>=|!=|==?|<|>|~)(.*)$/s.exec(text) ?? []
  if (!key) {
    throw new InputError(`A filter is a field, a comparison and a value, as in accuracy>0.9, not ${quote(text)}.`)
  }
  const field = fieldFor(key)
  const operator = sign.replace('==', '=') as Operator
  const value = rest.trim()
  if (!OPERATORS_FOR[field.type].includes(operator)) {
    throw new InputError(`${key} cannot be compared by ${operator}. Use one of ${OPERATORS_FOR[field.type].join(' ')}.`)
  }
  const asksIfSet = value === '' && (operator === '=' || operator === '!=')
  return { field, operator, value: asksIfSet ? null : valueFor(field, value) }
}

export interface ListedRun extends RunSummary {
  /** The columns that were asked for; null where the run has no such value. */
  values: Record<string, unknown>
}

export function formatValue(run: ListedRun, key: string): string {
  const { values, summary } = run
  if (key === 'status') return stateOf(run)
  const metric = METRIC_NAMES.find((name) => name === key)
  const value = values[key]
  if (metric) return metric === 'accuracy' ? formatHeadline(summary) : formatSpread(summary[metric], metric)
  if (typeof value === 'number' && key === 'score') return formatScore(value)
  if (typeof value === 'number' && key === 'seconds') return formatTime(value)
  return typeof value === 'number' && key === 'parameters' ? formatCount(value) : valueToText(value ?? '') || '–'
}
