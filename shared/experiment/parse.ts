// Checks an experiment against the schema, and says what is wrong in the terms of its settings.
import { closest, distance } from 'fastest-levenshtein'
import type { z } from 'zod'
import { formatCount, quote } from '../format'
import { refuseIdleSettings } from './applies'
import { explain, parseWith, show } from './problems'
import { experimentSchema, type Experiment, type Settings } from './schema'
import { SETTINGS, valueAt, type Draft, type Setting } from './settings'

const SECTION_AND_SETTING_KEYS = [...new Set(SETTINGS.flatMap(({ key }) => [key.split('.')[0], key]))]
const lastName = (key: string): string => key.slice(key.lastIndexOf('.') + 1)

/** Prefers a slip of the pen in the same section, then the right name in the wrong section. */
function nearestKey(key: string): string {
  const nearest = closest(key.slice(0, 100), SECTION_AND_SETTING_KEYS)
  if (distance(key.slice(0, 100), nearest) <= 2) return nearest
  const name = lastName(key).toLowerCase()
  const section = key.slice(0, key.lastIndexOf('.') + 1)
  const titled = SETTINGS.find(({ title }) => title.toLowerCase().replaceAll(' ', '') === name.replace(/[ _-]/g, ''))
  const misplaced = SECTION_AND_SETTING_KEYS.find((known) => lastName(known).toLowerCase() === name)
  const siblings = SECTION_AND_SETTING_KEYS.filter((known) => known.startsWith(section))
  return titled?.key ?? misplaced ?? closest(key.slice(0, 100), siblings)
}

export const noSuchSetting = (key: string): string =>
  `${quote(key)} is not a setting. Did you mean "${nearestKey(key)}"?`

const KIND_WORDS: Partial<Record<Setting['kind'], string>> = {
  interval: 'a count and a unit, such as "100 steps" or "2 epochs"',
  column: 'a name, or a position from 1',
}

function inTermsOfSettings(key: string, { input }: z.core.$ZodIssue): string | undefined {
  if (input === undefined) return key === 'data' ? 'data.path is required.' : undefined
  const setting = SETTINGS.find((candidate) => candidate.key === key)
  const words = setting && KIND_WORDS[setting.kind]
  return words && `${key} must be ${words}, not ${show(input)}.`
}

/** Checks settings and fills in the fixed defaults. `locate` says where a key was written, to start a message with. */
export function parseExperiment(draft: unknown, locate: (key: string) => string = () => ''): Experiment {
  const experiment = parseWith(experimentSchema, draft, {
    whole: 'An experiment',
    locate,
    instead: inTermsOfSettings,
    unknown: (key) =>
      key === 'sweep' ? 'This experiment has a sweep section. Run it with "sweep", not "train".' : noSuchSetting(key),
  })
  refuseIdleSettings(experiment, locate)
  return experiment
}

function explainDefault(settings: Draft, issue: z.core.$ZodIssue): string {
  const key = issue.path.slice(0, 2).join('.')
  if (key === 'model.widths' && issue.code === 'too_big') {
    const widths = valueAt(settings, key) as number[]
    return (
      `model.widths starts at ${formatCount(widths[0])} and doubles at each of the ${widths.length} levels of model.depth, ` +
      `to ${formatCount(Math.max(...widths))}. A level may have up to ${formatCount(Number(issue.maximum))} channels. ` +
      'Lower one of the two, or list the width of each level.'
    )
  }
  return `${explain(issue)} That is its default for this data and these settings, so set ${key} yourself.`
}

/**
 * For settings that were checked as they were written, and have since got the defaults that depend on the data.
 * Puts the keys in the schema's order, which is how people will read them.
 */
export const parseSettled = (settings: Draft): Settings =>
  parseWith(experimentSchema, settings, { instead: (_, issue) => explainDefault(settings, issue) }) as Settings
