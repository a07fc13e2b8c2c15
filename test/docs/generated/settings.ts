import { z } from 'zod'
import { isOfNetworks, onlyWith } from '#shared/experiment/applies'
import { experimentSchema } from '#shared/experiment/schema'
import { describeDefault, PATH_KEYS, SETTINGS } from '#shared/experiment/settings'
import { METRIC_MEANINGS } from '#shared/scores/meanings'
import { METRICS } from '#shared/scores/metrics'
import { optionsSchema, SWEEP_SETTINGS } from '#shared/sweep/options'

const GENERAL = 'General'

const SECTIONS = {
  [GENERAL]: 'The name, the task, your own code and the seed, which stand outside any section',
  data: 'Which files are read, and how',
  preprocess: 'How samples are scaled, filtered and aligned before the model sees them',
  augment: 'Random changes to training samples',
  split: 'How the data is divided into folds',
  score: 'What is detected, in whom, and from which probability',
  model: 'The model and its size',
  adapt: 'Domain adaptation',
  segment: 'Segmentation of pictures and volumes',
  text: 'The vocabulary and the limits of conversations',
  train: 'How a network learns, and for how long',
  schedule: 'How the learning rate changes',
  checkpoints: 'How often training is saved',
  warmStart: "Starting from another model's weights",
  diagnostics: 'Records of weights and gradients',
  runtime: 'Where folds are trained, and with how much of the machine',
  slurm: 'What each job on a cluster asks for',
  sweep: 'Trying several models or settings, with the command `sweep`',
}

const ALL = [...SETTINGS, ...SWEEP_SETTINGS]
const SHAPES = z.toJSONSchema(experimentSchema.extend({ sweep: optionsSchema }), { io: 'input' })

const sectionOf = ({ key }) => (key.includes('.') ? key.split('.')[0] : GENERAL)
const shapeOf = (key) => key.split('.').reduce((shape, name) => shape.properties[name], SHAPES)
const figure = (value) => value.toLocaleString('en', { maximumFractionDigits: 20 })
/** The conditions are worded for error messages, as in "schedule.name: step". */
const inProse = (condition) =>
  condition
    .replaceAll('task: ', 'the task ')
    .replaceAll(': ', ' set to ')
    .replaceAll(/\b[a-z]\w+\.[a-z]\w+/g, '`$&`')

function rangeOf({ minimum, maximum, exclusiveMinimum, exclusiveMaximum }) {
  if (minimum === Number.MIN_SAFE_INTEGER) return ''
  if (exclusiveMinimum !== undefined && exclusiveMaximum !== undefined) {
    return ` between ${figure(exclusiveMinimum)} and ${figure(exclusiveMaximum)}`
  }
  if (exclusiveMinimum !== undefined) return ` above ${figure(exclusiveMinimum)}, up to ${figure(maximum)}`
  return ` from ${figure(minimum)} to ${exclusiveMaximum === undefined ? figure(maximum) : `below ${figure(exclusiveMaximum)}`}`
}

function listOf({ items, minItems = 0, maxItems }) {
  const count = minItems > 1 ? `${minItems} to ` : 'up to '
  const what = { integer: () => `whole numbers${rangeOf(items)}`, number: () => `numbers${rangeOf(items)}` }[items.type]
  return `a list of ${maxItems ? `${count}${figure(maxItems)} ` : ''}${what?.() ?? 'names or numbers'}`
}

const TAKES = {
  choice: () => 'one of the choices below',
  choices: () => 'a list of the choices below',
  map: () => 'a map from names to values',
  switch: () => '`true` or `false`',
  integer: (shape) => `a whole number${rangeOf(shape)}`,
  number: (shape) => `a number${rangeOf(shape)}`,
  list: listOf,
  text: () => 'text',
  column: () => 'a name, or a position from 1',
  interval: () => 'a count of steps or epochs',
}

function conditionOf(key) {
  const conditions = new Set([...(isOfNetworks(key) ? ['a network'] : []), ...(onlyWith(key) ? [onlyWith(key)] : [])])
  return conditions.size > 0 ? [`Only used with ${inProse([...conditions].join(' and '))}.`] : []
}

function entryOf(setting) {
  const { key, kind, title, description, choices = {} } = setting
  const isMetric = Object.keys(choices).join() === Object.keys(METRIC_MEANINGS).join()
  const takes = PATH_KEYS.includes(key) ? 'a path' : TAKES[kind](shapeOf(key))
  const usual = kind === 'switch' ? 'false' : describeDefault(setting)
  const facts = [
    `Takes ${isMetric ? 'one of [the metrics](#metrics)' : takes}.`,
    usual === 'required' ? 'Required.' : `Default: ${usual}.`,
    ...conditionOf(key),
  ]
  const meanings = isMetric ? [] : Object.entries(choices).map(([name, meaning]) => `- \`${name}\`: ${meaning}`)
  return [`### \`${key}\``, `**${title}.** ${description}`, facts.join(' '), meanings.join('\n')]
}

export function settingsReference() {
  const unknown = ALL.find((setting) => !(sectionOf(setting) in SECTIONS))
  if (unknown) throw new Error(`SECTIONS does not say what the section of ${unknown.key} is about.`)
  const sections = Object.entries(SECTIONS)
  return [
    sections.map(([name, about]) => `- [${name}](#${name.toLowerCase()}): ${about}.`).join('\n'),
    ...sections.flatMap(([name, about]) => [
      `## ${name}`,
      `${about}.`,
      ...ALL.filter((setting) => sectionOf(setting) === name).flatMap(entryOf),
    ]),
    '## Metrics',
    'Each task has some of these. [Scores](../methods/scores.md#metrics) has the exact definitions.',
    Object.entries(METRIC_MEANINGS)
      .map(([name, meaning]) => `- \`${name}\` (${METRICS[name].title}): ${meaning}`)
      .join('\n'),
  ]
}
