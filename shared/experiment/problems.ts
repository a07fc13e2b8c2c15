// Says in our own words what a schema found wrong. zod's words are for programmers, and never reach a user.
import type { z } from 'zod'
import { InputError } from '../errors'
import { formatCount, quote } from '../format'

type Issue = z.core.$ZodIssue

/** What differs between an experiment, a sweep, a call and a manifest. Keys are dotted paths. */
export interface Wording {
  /** What the whole value is called at the start of a sentence. */
  whole?: string
  /** Where a key was written, to start a message with. */
  locate?: (key: string) => string
  unknown?: (key: string) => string
  /** A whole message, in place of the usual one. */
  instead?: (key: string, issue: Issue) => string | undefined
}

const MOST_PROBLEMS = 10
const SHOWN_ITEMS = 8

const TYPE_WORDS: Partial<Record<string, string>> = {
  int: 'a whole number',
  number: 'a number',
  string: 'text (put it in quotes)',
  boolean: 'true or false',
  array: 'a list, such as [1, 2]',
  tuple: 'a list, such as [1, 2]',
  object: 'a section of settings',
  record: 'a section of settings',
  null: 'empty',
}
const UNITS: Partial<Record<string, string>> = { string: 'character', array: 'item' }

export function show(value: unknown): string {
  if (typeof value === 'string') return quote(value)
  if (typeof value !== 'object' || value === null) return String(value)
  if (!Array.isArray(value)) return 'a section'
  const items = value.slice(0, SHOWN_ITEMS).map((item) => (typeof item === 'object' && item ? '…' : show(item)))
  return `[${[...items, ...(value.length > SHOWN_ITEMS ? ['…'] : [])].join(', ')}]`
}

function bound(words: string, limit: number | bigint, origin: string): string {
  const count = Number.isInteger(limit) ? formatCount(Number(limit)) : String(limit)
  const unit = UNITS[origin]
  return unit ? `${words} ${count} ${unit}${limit === 1 ? '' : 's'} long` : `${words} ${count}`
}

/** What follows "must be". Undefined where the schema has a test but no words for it. */
function requirement(issue: Issue): string | undefined {
  if (issue.message !== '') return issue.message
  switch (issue.code) {
    case 'invalid_type':
      return TYPE_WORDS[issue.expected]
    case 'invalid_value':
      return `one of ${issue.values.map(String).join(', ')}`
    case 'too_small':
      return bound(issue.inclusive ? 'at least' : 'more than', issue.minimum, issue.origin)
    case 'too_big':
      return bound(issue.inclusive ? 'at most' : 'less than', issue.maximum, issue.origin)
    case 'invalid_union':
      return [...new Set(issue.errors.flatMap(([first]) => requirement(first) ?? []))].join(' or ') || undefined
    default:
      return undefined
  }
}

function subjectOf(path: PropertyKey[], whole: string): string {
  const last = path.at(-1)
  if (last === undefined) return whole
  return typeof last === 'number' ? `Item ${last + 1} of ${path.slice(0, -1).join('.') || 'the list'}` : path.join('.')
}

/** A schema's own message is either a whole sentence, or the words that follow "must be". */
export function explain(issue: Issue, whole = 'The input'): string {
  if (issue.message.endsWith('.')) return issue.message
  const subject = subjectOf(issue.path, whole)
  if (issue.code === 'invalid_key') {
    const name = `The name ${quote(String(issue.path.at(-1)))} in ${issue.path.slice(0, -1).join('.')}`
    return `${name} must be ${requirement(issue.issues[0]) ?? 'another'}.`
  }
  if (issue.code === 'invalid_union' && 'options' in issue && Array.isArray(issue.options)) {
    return `${subject} must be one of ${issue.options.join(', ')}.`
  }
  if (issue.input === undefined) return `${subject} is required.`
  const required = requirement(issue)
  return required
    ? `${subject} must be ${required}, not ${show(issue.input)}.`
    : `${subject} cannot be ${show(issue.input)}.`
}

/** Where one alternative of a union fails only further in, that is the one that was meant. */
function narrowed(issue: Issue): Issue[] {
  if (issue.code !== 'invalid_union') return [issue]
  const entered = issue.errors.filter(([first]) => first.path.length > 0 || first.code === 'unrecognized_keys')
  const nearest = entered.sort((a, b) => a.length - b.length).at(0)
  return nearest?.flatMap((inner) => narrowed({ ...inner, path: [...issue.path, ...inner.path] })) ?? [issue]
}

function messagesOf(issue: Issue, { whole, locate, unknown, instead }: Wording): string[] {
  if (issue.code === 'unrecognized_keys') {
    return issue.keys
      .slice(0, MOST_PROBLEMS)
      .map((name) => [...issue.path, name].join('.'))
      .map((key) => (locate?.(key) ?? '') + (unknown?.(key) ?? `${quote(key)} is not expected here.`))
  }
  const key = issue.path.join('.')
  return [(locate?.(key) ?? '') + (instead?.(key, issue) ?? explain(issue, whole))]
}

/** Refuses with a line for each of the first problems. */
export function parseWith<Schema extends z.ZodType>(
  schema: Schema,
  given: unknown,
  wording: Wording = {},
): z.output<Schema> {
  // This empties zod's own messages, and leaves those that a schema was given.
  const result = schema.safeParse(given, { reportInput: true, error: () => '' })
  if (result.success) return result.data
  const issues = result.error.issues.slice(0, MOST_PROBLEMS).flatMap(narrowed).slice(0, MOST_PROBLEMS)
  const messages = new Set(issues.flatMap((issue) => messagesOf(issue, wording)))
  throw new InputError([...messages].slice(0, MOST_PROBLEMS).join('\n'))
}
