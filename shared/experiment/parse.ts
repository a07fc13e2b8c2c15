import { closest, distance } from 'fastest-levenshtein'
import { isMap, isScalar, isSeq, LineCounter, parseDocument, stringify } from 'yaml'
import type { z } from 'zod'
import { InputError, messageOf } from '../errors'
import { formatBytes, formatCount, quote } from '../format'
import { LIMITS } from '../limits'
import { refuseIdleSettings } from './applies'
import { experimentSchema, type Experiment } from './schema'
import { isDraft, SETTINGS, valueAt, type Draft } from './settings'

interface Problem {
  key: string
  message: string
}

const SECTION_AND_SETTING_KEYS = [...new Set(SETTINGS.flatMap(({ key }) => [key.split('.')[0], key]))]
const lastName = (key: string): string => key.slice(key.lastIndexOf('.') + 1)

/** Prefers a slip of the pen in the same section, then the right name in the wrong section. */
export function nearestKey(key: string): string {
  const nearest = closest(key.slice(0, 100), SECTION_AND_SETTING_KEYS)
  if (distance(key.slice(0, 100), nearest) <= 2) return nearest
  const name = lastName(key).toLowerCase()
  const section = key.slice(0, key.lastIndexOf('.') + 1)
  const titled = SETTINGS.find(({ title }) => title.toLowerCase().replaceAll(' ', '') === name.replace(/[ _-]/g, ''))
  const misplaced = SECTION_AND_SETTING_KEYS.find((known) => lastName(known).toLowerCase() === name)
  const siblings = SECTION_AND_SETTING_KEYS.filter((known) => known.startsWith(section))
  return titled?.key ?? misplaced ?? closest(key.slice(0, 100), siblings)
}

const TYPE_WORDS: Record<string, string> = {
  int: 'a whole number',
  number: 'a number',
  string: 'text (put it in quotes)',
  boolean: 'true or false',
  array: 'a list, such as [1, 2]',
  object: 'a section of settings',
  record: 'a section of settings',
}

function requirement(issue: z.core.$ZodIssue): string {
  if (SETTINGS.some(({ key, kind }) => kind === 'interval' && key === issue.path.join('.'))) {
    return 'a count and a unit, such as "100 steps" or "2 epochs"'
  }
  const unit =
    'origin' in issue ? ({ string: ' characters', array: ' items' } as Record<string, string>)[issue.origin] : ''
  switch (issue.code) {
    case 'invalid_type':
      return TYPE_WORDS[issue.expected] ?? issue.expected
    case 'invalid_value':
      return `one of ${issue.values.map(String).join(', ')}`
    case 'too_small':
      return `${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}${unit ?? ''}`
    case 'too_big':
      return `${issue.inclusive ? 'at most' : 'less than'} ${formatCount(Number(issue.maximum))}${unit ?? ''}`
    case 'invalid_union':
      return 'a name, or a position from 1'
    default:
      return `valid (${issue.message})`
  }
}

function show(value: unknown): string {
  if (typeof value === 'string') return quote(value)
  return typeof value === 'number' ? String(value) : JSON.stringify(value).slice(0, 40)
}

export function explain(key: string, issue: z.core.$ZodIssue): string {
  if (issue.input === undefined) return `${key === 'data' ? 'data.path' : key} is required.`
  return `${key || 'An experiment'} must be ${requirement(issue)}, not ${show(issue.input)}.`
}

function problemsOf(issue: z.core.$ZodIssue): Problem[] {
  const key = issue.path.join('.')
  if (issue.code === 'unrecognized_keys') {
    return issue.keys
      .slice(0, 10)
      .map((name) => [...issue.path, name].join('.'))
      .map((unknown) => ({
        key: unknown,
        message:
          unknown === 'sweep'
            ? 'This experiment has a sweep section. Run it with "sweep", not "train".'
            : `${quote(unknown)} is not a setting. Did you mean "${nearestKey(unknown)}"?`,
      }))
  }
  return [{ key, message: explain(key, issue) }]
}

/** Checks settings and fills in the fixed defaults. `locate` says where a key was written, to start a message with. */
export function parseExperiment(draft: unknown, locate: (key: string) => string = () => ''): Experiment {
  const result = experimentSchema.safeParse(draft, { reportInput: true })
  if (result.success) {
    refuseIdleSettings(result.data, locate)
    return result.data
  }
  const problems = result.error.issues.flatMap(problemsOf).slice(0, 10)
  throw new InputError(problems.map(({ key, message }) => locate(key) + message).join('\n'))
}

export interface DraftFile {
  draft: Draft
  locate: (key: string) => string
}

/** A name may itself have dots in it, as under `sweep.vary`. */
function offsetIn(section: unknown, key: string): number | undefined {
  for (const { key: name, value } of isMap(section) ? section.items : []) {
    if (!isScalar(name) || !`${key}.`.startsWith(`${String(name.value)}.`)) continue
    const rest = key.slice(String(name.value).length + 1)
    return rest === '' || isSeq(value) ? name.range?.[0] : offsetIn(value, rest)
  }
  return undefined
}

/** `key:` with nothing after it means the default. */
const withoutEmpty = (draft: Draft): Draft =>
  Object.fromEntries(
    Object.entries(draft)
      .filter(([, value]) => value !== null)
      .map(([name, value]) => [name, isDraft(value) ? withoutEmpty(value) : value]),
  )

/** Reads YAML or JSON as plain data, without checking the settings. */
export function readDraft(text: string, source: string): DraftFile {
  if (text.length > LIMITS.experimentBytes) {
    throw new InputError(`${source}: an experiment may be up to ${formatBytes(LIMITS.experimentBytes)}.`)
  }
  const lineCounter = new LineCounter()
  const document = parseDocument(text, { lineCounter, prettyErrors: false })
  const at = (offset?: number): string =>
    offset === undefined ? `${source}: ` : `${source}, line ${lineCounter.linePos(offset).line}: `
  const fault = document.errors.at(0) ?? document.warnings.at(0)
  if (fault) throw new InputError(`${at(fault.pos[0])}${fault.message}.`)

  let draft: Draft
  try {
    const value: unknown = document.toJS() ?? {}
    if (!isDraft(value)) throw new Error('expected settings such as "data: { path: ./my-data }"')
    draft = withoutEmpty(value)
  } catch (error) {
    throw new InputError(`${at()}${messageOf(error)}.`)
  }
  // A name such as 2024 is a number to YAML.
  if (typeof valueAt(draft, 'name') === 'number') draft = { ...draft, name: String(draft.name) }
  return { draft, locate: (key) => at(offsetIn(document.contents, key)) }
}

export const toYaml = (settings: Draft): string => stringify(settings, { lineWidth: 0, aliasDuplicateObjects: false })
