// From a sweep's design to the experiment of each trial.
import { product, range } from '../arrays'
import { InputError } from '../errors'
import {
  applies,
  asksForPicture,
  isOfNetworks,
  metricsOfDraft,
  needsValidation,
  onlyWith,
  taskImpliedBy,
  taskOfDraft,
} from '../experiment/applies'
import { USUAL } from '../experiment/defaults'
import { isOnSlurm } from '../experiment/machine'
import { parseExperiment } from '../experiment/parse'
import type { Experiment } from '../experiment/schema'
import { settingFor, SETTINGS, valueAt, valueToText, withValue, type Draft } from '../experiment/settings'
import { formatCount } from '../format'
import { LIMITS } from '../limits'
import { randomFor } from '../random'
import type { MetricName } from '../scores/metrics'
import { specOf } from '../tasks'
import { parseDesign, type Design, type Locate, type Range } from './design'

export interface SweepRequest {
  name: string | undefined
  design: Design
  /** Otherwise it is the main metric of the task, which the data may yet choose. */
  isMetricGiven: boolean
  trials: Experiment[]
}

type Choice = [key: string, value: unknown][]

/** A random search gives up on finding new combinations after this many draws for each trial. */
const DRAWS_A_TRIAL = 20

function valueAlong({ from, to, log }: Range, share: number): number {
  return log ? from * (to / from) ** share : from + share * (to - from)
}

/** Three digits keep a trial's name short, unless the range is too narrow for them. */
function tidy(key: string, value: number, { from, to }: Range): number {
  const digits = 3 + Math.max(0, Math.floor(Math.log10(Math.abs(to) / (to - from))))
  const rounded =
    settingFor(key).kind === 'integer' ? Math.round(value) : Number(value.toPrecision(Math.min(15, digits)))
  return Math.min(to, Math.max(from, rounded))
}

function listed(key: string, values: unknown[] | Range): unknown[] {
  if (Array.isArray(values)) return values
  const { count = 2 } = values
  return range(count).map((index) => tidy(key, valueAlong(values, index / (count - 1)), values))
}

function grid({ vary }: Design, locate: Locate): Choice[] {
  const axes = Object.entries(vary).map(([key, values]) => ({ key, values: listed(key, values) }))
  const size = product(axes.map(({ values }) => values.length))
  if (size > LIMITS.trials) {
    throw new InputError(
      `${locate('sweep.vary')}This grid has ${formatCount(size)} combinations, and a sweep may have ${LIMITS.trials} trials. Use fewer values, or search at random.`,
    )
  }
  return axes.reduce<Choice[]>(
    (choices, { key, values }) => choices.flatMap((choice) => values.map((value): Choice => [...choice, [key, value]])),
    [[]],
  )
}

/** Each setting has a stream of its own, so adding one to the sweep leaves the others' values as they were. */
function* draws({ vary, seed, trials = 0 }: Design): Generator<Choice> {
  const axes = Object.entries(vary).map(([key, values]) => ({
    key,
    values: Array.isArray(values) || values.count ? listed(key, values) : values,
  }))
  for (const draw of range(DRAWS_A_TRIAL * trials)) {
    yield axes.map(({ key, values }) => {
      const share = randomFor(seed, 'sweep', key, draw).uniform()
      if (Array.isArray(values)) return [key, values[Math.floor(share * values.length)]]
      if (settingFor(key).kind !== 'integer') return [key, tidy(key, valueAlong(values, share), values)]
      return [key, Math.floor(valueAlong({ ...values, to: values.to + 1 }, share))]
    })
  }
}

const variesNetwork = (vary: Design['vary']): boolean =>
  Object.entries(vary).some(
    ([key, values]) =>
      isOfNetworks(key) || (Array.isArray(values) && values.some((value) => asksForPicture(withValue({}, key, value)))),
  )

/** A null in a list of values stands for the setting's default. */
function draftFor(base: Draft, choice: Choice, { vary }: Design): Draft {
  const varied = choice.reduce((draft, [key, value]) => withValue(draft, key, value ?? undefined), base)
  // To vary a network's setting asks for a network, also in the trial that leaves it at its default.
  const chosen = variesNetwork(vary)
    ? withValue(varied, 'train.select', valueAt(varied, 'train.select') ?? settingFor('train.select').default)
    : varied
  const draft = needsValidation(chosen) ? chosen : withValue(chosen, 'train.validateEvery', USUAL.validateEvery)
  // As momentum under Adam, a setting may be of use to some of the trials only.
  const idle = SETTINGS.filter(({ key }) => valueAt(draft, key) !== undefined && !applies(key, draft))
  return idle.reduce((kept, { key }) => withValue(kept, key, undefined), draft)
}

export const describeChoice = (settings: unknown, { vary }: Design): string =>
  Object.keys(vary)
    .flatMap((key) => {
      const text = valueToText(valueAt(settings, key))
      if (text === '') return []
      return key === 'model.name' ? text : `${key.replace(/^(train|model|preprocess|augment|segment)\./, '')}=${text}`
    })
    .join(', ') || 'defaults'

export function checkRankingMetric(metric: MetricName, known: readonly MetricName[], place = ''): void {
  if (!known.includes(metric)) {
    throw new InputError(`${place}The trials of this task are ranked by one of ${known.join(', ')}.`)
  }
}

function fitToTask(design: Design, file: unknown, locate: Locate): void {
  const task = taskOfDraft(file)
  if (valueAt(file, 'sweep.metric') === undefined) design.metric = metricsOfDraft(file)[0]
  // Otherwise the data chooses the task, and the plan checks this.
  if (valueAt(file, 'task') !== undefined) {
    checkRankingMetric(design.metric, metricsOfDraft(file), locate('sweep.metric'))
  }
  const key = Object.keys(design.vary).find((varied) => specOf({ task }).changesTheScore?.test(varied))
  if (key) {
    throw new InputError(
      `${locate(`sweep.vary.${key}`)}${key} changes what is scored, so the trials could not be compared.`,
    )
  }
}

/** Which settings a trial can use depends on the task, which is needed before the data has been read. */
function withImpliedTask(file: Draft, { vary }: Design): Draft {
  const withVaried = Object.entries(vary).reduce(
    (draft, [key, values]) => withValue(draft, key, listed(key, values)[0]),
    file,
  )
  return withValue(file, 'task', file.task ?? taskImpliedBy(withVaried))
}

/** Checks every trial. Combinations that come to the same experiment are run once. */
export function parseSweep(given: unknown, locate: Locate = () => ''): SweepRequest {
  const design = parseDesign(valueAt(given, 'sweep'), locate)
  const file = withImpliedTask(given as Draft, design)
  fitToTask(design, file, locate)
  const base = withValue(file, 'sweep', undefined)
  const isVaried = (key: string): boolean =>
    Object.keys(design.vary).some((varied) => `${key}.`.startsWith(`${varied}.`))
  const locateValue: Locate = (key) => locate(isVaried(key) ? `sweep.vary.${key}` : key)

  const trials = new Map<string, Experiment>()
  for (const choice of design.method === 'grid' ? grid(design, locate) : draws(design)) {
    const experiment = parseExperiment(draftFor(base, choice, design), locateValue)
    if (trials.set(JSON.stringify(experiment), experiment).size === design.trials) break
  }
  const all = [...trials.values()]
  const idle = SETTINGS.find(
    ({ key }) => (isVaried(key) || valueAt(base, key) !== undefined) && all.every((trial) => !applies(key, trial)),
  )
  if (idle) throw new InputError(`${locateValue(idle.key)}${idle.key} is only used with ${onlyWith(idle.key, all[0])}.`)
  if (all.length < 2) {
    throw new InputError(`${locate('sweep.vary')}These values make only one trial. Give a setting two or more.`)
  }
  if (design.stopPoor && all.some(isOnSlurm)) {
    throw new InputError(
      `${locate('sweep.stopPoor')}On Slurm all trials are submitted at once, so none has finished ones to be measured against. Leave stopPoor out.`,
    )
  }
  if (design.stopPoor && design.metric === 'loss' && isVaried('train.classWeights')) {
    throw new InputError(
      `${locate('sweep.stopPoor')}Losses with and without class weights cannot be compared during training. Rank by another sweep.metric.`,
    )
  }
  return { name: all[0].name, design, isMetricGiven: valueAt(file, 'sweep.metric') !== undefined, trials: all }
}
