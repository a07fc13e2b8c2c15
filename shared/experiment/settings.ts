// The schema as a flat list of settings, and access to them by dotted key.
import { z } from 'zod'
import { isDecimal, numberFrom } from '../csv'
import { experimentSchema } from './schema'

export interface Setting {
  /** For instance `train.epochs`. */
  key: string
  title: string
  description: string
  kind: 'choice' | 'choices' | 'map' | 'switch' | 'integer' | 'number' | 'list' | 'text' | 'column' | 'interval'
  choices?: Record<string, string>
  default?: unknown
  automatic?: string
  minimum?: number
  maximum?: number
}

type JsonSchema = Omit<Setting, 'key' | 'kind'> & {
  kind?: 'interval' | 'choices' | 'map'
  type?: string
  properties?: Record<string, JsonSchema>
}

const KINDS: Record<string, Setting['kind']> = {
  boolean: 'switch',
  integer: 'integer',
  number: 'number',
  array: 'list',
  string: 'text',
}

function kindOf({ kind, choices, type }: JsonSchema): Setting['kind'] {
  if (kind) return kind
  if (choices) return 'choice'
  return type ? KINDS[type] : 'column'
}

function flatten(schema: JsonSchema, path: string[]): Setting[] {
  const { properties, title, description, choices, automatic, minimum, maximum } = schema
  if (properties) return Object.entries(properties).flatMap(([name, child]) => flatten(child, [...path, name]))
  const kind = kindOf(schema)
  return [
    { key: path.join('.'), title, description, kind, choices, default: schema.default, automatic, minimum, maximum },
  ]
}

/** `path` is where the schema stands in an experiment file. */
export const settingsOf = (schema: z.ZodObject, path: string[] = []): readonly Setting[] =>
  flatten(z.toJSONSchema(schema, { io: 'input' }) as unknown as JsonSchema, path)

export const SETTINGS = settingsOf(experimentSchema)

export function settingFor(key: string): Setting {
  const setting = SETTINGS.find((candidate) => candidate.key === key)
  if (!setting) throw new Error(`There is no setting ${key}.`)
  return setting
}

/** Settings before they are checked: nested objects of anything. */
export type Draft = Readonly<Record<string, unknown>>

export const isDraft = (value: unknown): value is Draft =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

export const valueAt = (draft: unknown, key: string): unknown =>
  key.split('.').reduce((section, name) => (isDraft(section) ? section[name] : undefined), draft)

/** A copy with one setting changed. `undefined` removes it, and a section that it leaves empty. */
export function withValue(draft: Draft, key: string, value: unknown): Draft {
  const [name, ...rest] = key.split('.')
  const section = draft[name]
  const next = rest.length === 0 ? value : withValue(isDraft(section) ? section : {}, rest.join('.'), value)
  const isGone = next === undefined || (rest.length > 0 && Object.keys(next as Draft).length === 0)
  return Object.fromEntries(Object.entries({ ...draft, [name]: next }).filter(([other]) => other !== name || !isGone))
}

export const PATH_KEYS = [
  'data.path',
  'data.test',
  'data.annotations',
  'split.file',
  'warmStart.from',
  'code',
  'adapt.target',
] as const

/** Reads a typed value. What does not fit its kind stays text, for the schema to refuse. Nothing means the default. */
export function valueFromText(kind: Setting['kind'], typed: string): unknown {
  const text = typed.trim()
  if (text === '') return undefined
  if (kind === 'text' || kind === 'choice' || kind === 'interval') return text
  if (kind === 'switch') return text === 'true' || text === 'false' ? text === 'true' : text
  if (kind === 'map') {
    const pairs = text
      .split(',')
      .filter((pair) => pair.trim() !== '')
      .map((pair) => pair.split('=').map((side) => side.trim()))
    return Object.fromEntries(pairs.map(([from, to = from]) => [from, to]))
  }
  if (kind === 'integer') return numberFrom(text) ?? text
  if (kind !== 'list' && kind !== 'choices') return isDecimal(text) ? Number(text) : text
  const items = text === 'none' ? [] : text.replace(/^\[|\]$/g, '').split(',')
  return items.map((item) => valueFromText('column', item)).filter((item) => item !== undefined)
}

export function valueToText(value: unknown): string {
  if (Array.isArray(value)) return value.length === 0 ? 'none' : value.map(valueToText).join(', ')
  if (isDraft(value)) {
    return Object.entries(value)
      .map(([from, to]) => `${from}=${valueToText(to)}`)
      .join(', ')
  }
  if (value === undefined) return ''
  return typeof value === 'string' ? value : JSON.stringify(value)
}

export const describeDefault = ({ key, automatic, default: fixed }: Setting): string =>
  automatic ?? (key === 'data.path' ? 'required' : valueToText(fixed) || 'none')
