// Every task's metrics, by name. Two tasks may share a name where it means the same to a reader.
import { keysOf, mean, sampleSd } from '../arrays'
import type { ScoreSettings } from '../experiment/scoring'
import { specOf, TASK_NAMES, type TaskName, type taskSpecs } from '../tasks'
import { finiteOrNull, loss, type Metric } from './metric'

export type MetricName = { [Task in TaskName]: keyof (typeof taskSpecs)[Task]['metrics'] }[TaskName]

/** Those of the task. Null where one is undefined, as kappa is when there is only one class on both sides. */
export type Metrics = Partial<Record<MetricName, number | null>>

const everyMetric = TASK_NAMES.flatMap((task) => Object.entries(specOf({ task }).metrics))

/** How each is shown and judged. To compute one takes its task: see `scoring.ts`. */
export const METRICS = Object.fromEntries<Omit<Metric, 'compute'>>([
  ...everyMetric.filter(([name]) => name !== 'loss'),
  ['loss', loss],
]) as Record<MetricName, Omit<Metric, 'compute'>>

export const METRIC_NAMES = keysOf(METRICS)

export interface Scoring {
  task: TaskName
  segment?: { target?: string; unit?: string }
  score?: ScoreSettings
}

/** Those that a run has, the main one first. */
export function metricsFor(settings: Scoring): MetricName[] {
  const spec = specOf(settings)
  return (spec.metricsFor?.(settings) ?? Object.keys(spec.metrics)) as MetricName[]
}

/** For a table that has no room for them all. */
export const majorMetricsFor = (settings: Scoring, hasPositive = true): MetricName[] =>
  metricsFor(settings).filter((name) => {
    const { isMinor, isAboutPositive } = specOf(settings).metrics[name]
    return !isMinor && (hasPositive || !isAboutPositive)
  })

export const validationCurvesOf = (settings: Scoring): MetricName[] =>
  ['loss', ...(specOf(settings).validationCurves ?? metricsFor(settings).slice(0, 1))] as MetricName[]

/** For a narrow column. */
export const shortTitle = (metric: MetricName): string => METRICS[metric].shortTitle ?? METRICS[metric].title

/** Over the scores of single classes, targets or labels, which are no means. */
export const titleOfOne = (metric: MetricName): string => shortTitle(metric).replace(/^Macro /, '')

/** Those that any of these has a value for, the main one first and the loss last; by default, a classifier's. */
export function metricsIn(...all: readonly Partial<Record<MetricName, unknown>>[]): MetricName[] {
  const present = [...new Set(all.flatMap((own) => Object.keys(own)))].filter(
    (name): name is MetricName => name in METRICS,
  )
  const placeOf = (name: MetricName): number => Number(name === 'loss') - Number(METRICS[name].isMain === true)
  return present.length > 0 ? present.sort((a, b) => placeOf(a) - placeOf(b)) : metricsFor({ task: 'classify' })
}

/** Over those for which it is defined. */
export const meanOf = (all: readonly Metrics[], name: MetricName): number => mean(all.flatMap((own) => own[name] ?? []))

/** For the middle of a sentence. */
export const metricWords = (metric: MetricName): string =>
  METRICS[metric].title.replace(/^(?!Dice|Pearson|Matthews|Brier).(?=[a-z]{2})/, (first) => first.toLowerCase())

export const isBetter = (metric: MetricName, score: number, other: number): boolean =>
  METRICS[metric].better === 'higher' ? score > other : score < other

export interface Spread {
  mean: number | null
  /** The sample standard deviation over folds; null for one fold. */
  sd: number | null
}

export type Summary = Partial<Record<MetricName, Spread>>

export function summarise(folds: readonly Metrics[]): Summary {
  if (folds.length === 0) return {}
  const spreads = metricsIn(...folds).map((name): [MetricName, Spread] => {
    const values = folds.flatMap((metrics) => metrics[name] ?? [])
    return [name, { mean: finiteOrNull(mean(values)), sd: values.length > 1 ? sampleSd(values) : null }]
  })
  return Object.fromEntries(spreads)
}
