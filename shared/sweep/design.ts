// The `sweep` section of an experiment file: which settings to vary, and how.
import { z } from 'zod'
import { InputError } from '../errors'
import { whole } from '../experiment/fields'
import { noSuchSetting } from '../experiment/parse'
import { explain, parseWith } from '../experiment/problems'
import { isDraft, SETTINGS, type Draft, type Setting } from '../experiment/settings'
import { quote } from '../format'
import { LIMITS } from '../limits'
import { optionsSchema, USUAL_TRIALS } from './options'

export type Locate = (key: string) => string

const rangeSchema = z.strictObject({
  from: z.number(),
  to: z.number(),
  log: z.boolean().default(false),
  count: whole(2, LIMITS.trials).optional(),
})
export type Range = z.output<typeof rangeSchema>

export type Design = Omit<z.output<typeof optionsSchema>, 'vary'> & { vary: Record<string, unknown[] | Range> }

const MOST_VARIED = 20

/** Varying any of the others would change what is scored, or nothing. */
export const VARIABLE_SETTINGS = SETTINGS.filter(
  ({ key }) => !/^(name|task|code|adapt\.target|data\..*|split\..*)$/.test(key),
)

/** `train: { lr: [...] }` means the same as `train.lr: [...]`. */
export function flattenVaried(section: Draft, prefix = ''): [string, unknown][] {
  return Object.entries(section).flatMap(([name, value]): [string, unknown][] =>
    isDraft(value) && SETTINGS.some(({ key }) => key.startsWith(`${prefix}${name}.`))
      ? flattenVaried(value, `${prefix}${name}.`)
      : [[prefix + name, value]],
  )
}

function parsed<Schema extends z.ZodObject>(
  schema: Schema,
  given: unknown,
  key: string,
  locate: Locate,
): z.output<Schema> {
  const known = Object.keys(schema.shape).join(', ')
  return parseWith(schema, given, {
    locate: (name) => locate(name === '' ? key : `${key}.${name}`),
    unknown: (name) => `${key} has no ${quote(name)}. It takes ${known}.`,
    instead: (_, issue) => explain({ ...issue, path: [key, ...issue.path] }),
  })
}

function parseValues({ key, kind }: Setting, given: unknown, isGrid: boolean, locate: Locate): unknown[] | Range {
  const refuse = (cause: string): never => {
    throw new InputError(`${locate(`sweep.vary.${key}`)}${key} ${cause}.`)
  }
  if (Array.isArray(given)) {
    return given.length > 0 && given.length <= LIMITS.trials
      ? (given as unknown[])
      : refuse(`needs from 1 to ${LIMITS.trials} values`)
  }
  if (!isDraft(given)) refuse('needs a list of values, such as [1, 2], or a range, such as { from: 1, to: 9 }')
  if (kind !== 'number' && kind !== 'integer') refuse('is not a number, so it needs a list of values')
  const range = parsed(rangeSchema, given, `sweep.vary.${key}`, locate)
  if (range.from >= range.to) refuse('needs a range that goes from a lower value to a higher one')
  if (range.log && range.from <= 0) refuse('needs a range above 0 for a log scale')
  if (kind === 'integer' && ![range.from, range.to].every(Number.isInteger)) refuse('needs a range of whole numbers')
  if (isGrid && range.count === undefined) refuse('needs a count of values for a grid. Give one, or search at random')
  return range
}

export function parseDesign(section: unknown, locate: Locate): Design {
  if (section === undefined) {
    throw new InputError(
      `${locate('sweep')}A sweep needs a section such as "sweep: { vary: { model.name: [fcn, mlp] } }".`,
    )
  }
  const { vary, ...options } = parsed(optionsSchema, section, 'sweep', locate)
  const isGrid = options.method === 'grid'
  if (isGrid && options.trials !== undefined) {
    throw new InputError(
      `${locate('sweep.trials')}sweep.trials is only used with sweep.method: random. A grid has one trial for each combination.`,
    )
  }
  const entries = flattenVaried(vary)
  if (entries.length === 0 || entries.length > MOST_VARIED) {
    throw new InputError(`${locate('sweep.vary')}A sweep varies from 1 to ${MOST_VARIED} settings.`)
  }
  const varied = entries.map(([key, given]) => {
    const setting = VARIABLE_SETTINGS.find((candidate) => candidate.key === key)
    if (setting) return [key, parseValues(setting, given, isGrid, locate)] as const
    const cause = SETTINGS.some((known) => known.key === key)
      ? `${key} cannot be varied: every trial has the same data and folds, and is named by its values.`
      : noSuchSetting(key)
    throw new InputError(locate(`sweep.vary.${key}`) + cause)
  })
  return { ...options, ...(!isGrid && { trials: options.trials ?? USUAL_TRIALS }), vary: Object.fromEntries(varied) }
}
