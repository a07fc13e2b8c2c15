import { keysOf, mapValues, mean, range, sampleSd, sum } from '../arrays'
import type { TaskName } from '../experiment/catalogue'
import { OF_OBJECTS, type Segment } from '../experiment/segmenting'
import type { CaseScores } from '../samples/volumes'

/** Rows are the truth, columns the prediction. */
export type Confusion = number[][]

/** All that is needed to work out every metric of a set of predictions. */
export interface Scores {
  /** The mean cross-entropy or, for an autoencoder, squared error. Null if it was not finite. */
  loss: number | null
  /** Empty for an autoencoder, which counts its `samples` instead. */
  confusion: Confusion
  samples?: number
  /** For volumes, which have no confusion either. */
  cases?: CaseScores[]
  /** For conversations, whose loss is in bits a token: the tokens, and the sum and the count of reciprocal ranks. */
  text?: { tokens: number; reciprocalRanks: number; ranked: number }
}

export interface ClassFigures {
  support: number
  predicted: number
  precision: number
  recall: number
  f1: number
}

export const emptyConfusion = (classes: number): Confusion =>
  range(classes).map(() => new Array<number>(classes).fill(0))

const ratio = (part: number, whole: number): number => (whole === 0 ? 0 : part / whole)
const totalOf = (confusion: Confusion): number => sum(confusion.map(sum))
/** A probability counts as at least 2⁻⁵², as in scikit-learn's log_loss, so that one of 0 has a finite loss. */
export const lossOf = (probability: number): number => -Math.log(Math.max(Number.EPSILON, probability))
export const LARGEST_LOSS = lossOf(0)
export const finiteOrNull = (value: number): number | null => (Number.isFinite(value) ? value : null)

export function classFigures(confusion: Confusion): ClassFigures[] {
  return confusion.map((row, index) => {
    const hits = row[index]
    const support = sum(row)
    const predicted = sum(confusion.map((other) => other[index]))
    const f1 = ratio(2 * hits, support + predicted)
    return { support, predicted, precision: ratio(hits, predicted), recall: ratio(hits, support), f1 }
  })
}

const accuracy = (confusion: Confusion): number => sum(confusion.map((row, index) => row[index])) / totalOf(confusion)

/** As in scikit-learn, a class that is neither present nor predicted is left out. */
const macro =
  (figure: 'precision' | 'recall' | 'f1') =>
  ({ confusion }: Scores): number =>
    mean(
      classFigures(confusion).flatMap((figures) => (figures.support + figures.predicted > 0 ? [figures[figure]] : [])),
    )

function balancedAccuracy({ confusion }: Scores): number {
  return mean(classFigures(confusion).flatMap(({ support, recall }) => (support > 0 ? [recall] : [])))
}

function kappa({ confusion }: Scores): number {
  const chance =
    sum(classFigures(confusion).map(({ support, predicted }) => support * predicted)) / totalOf(confusion) ** 2
  return (accuracy(confusion) - chance) / (1 - chance)
}

type CaseMetric = 'dice' | 'iou' | 'hausdorff95' | 'randError' | 'averagePrecision' | 'psnr'

/** Over those for which it is defined. */
export const meanOf = (all: readonly Metrics[], name: MetricName): number => mean(all.flatMap((own) => own[name] ?? []))

const overCases =
  (name: CaseMetric) =>
  ({ cases = [] }: Scores): number =>
    meanOf(
      cases.map(({ metrics }) => metrics),
      name,
    )

interface Metric {
  title: string
  better: 'higher' | 'lower'
  compute(scores: Scores): number
}

const OF_CLASSES = ['accuracy', 'balancedAccuracy', 'precision', 'recall', 'f1', 'kappa'] as const
export type MetricName =
  (typeof OF_CLASSES)[number] | CaseMetric | 'bitsPerToken' | 'perplexity' | 'mrr' | 'mse' | 'loss'

export const METRICS: Record<MetricName, Metric> = {
  accuracy: { title: 'Accuracy', better: 'higher', compute: ({ confusion }) => accuracy(confusion) },
  balancedAccuracy: { title: 'Balanced accuracy', better: 'higher', compute: balancedAccuracy },
  precision: { title: 'Macro precision', better: 'higher', compute: macro('precision') },
  recall: { title: 'Macro recall', better: 'higher', compute: macro('recall') },
  f1: { title: 'Macro F1', better: 'higher', compute: macro('f1') },
  kappa: { title: 'Kappa', better: 'higher', compute: kappa },
  dice: { title: 'Dice', better: 'higher', compute: overCases('dice') },
  iou: { title: 'IoU', better: 'higher', compute: overCases('iou') },
  hausdorff95: { title: '95% Hausdorff distance in mm', better: 'lower', compute: overCases('hausdorff95') },
  randError: { title: 'Adapted Rand error', better: 'lower', compute: overCases('randError') },
  averagePrecision: { title: 'Average precision', better: 'higher', compute: overCases('averagePrecision') },
  psnr: { title: 'PSNR in dB', better: 'higher', compute: overCases('psnr') },
  bitsPerToken: { title: 'Bits a token', better: 'lower', compute: ({ loss }) => loss ?? NaN },
  perplexity: { title: 'Perplexity', better: 'lower', compute: ({ loss }) => 2 ** (loss ?? NaN) },
  mrr: {
    title: 'Mean reciprocal rank',
    better: 'higher',
    compute: ({ text }) => (text ? text.reciprocalRanks / text.ranked : NaN),
  },
  mse: { title: 'Mean squared error', better: 'lower', compute: ({ loss }) => loss ?? NaN },
  loss: { title: 'Loss', better: 'lower', compute: ({ loss }) => loss ?? NaN },
}

export const METRIC_NAMES = keysOf(METRICS)

export interface Scoring {
  task: TaskName
  segment?: Pick<Segment, 'target'>
}

/** Those that a run has, the main one first. */
export function metricsFor({ task, segment }: Scoring): MetricName[] {
  if (task === 'suggest') return ['bitsPerToken', 'perplexity', 'mrr', 'loss']
  if (task !== 'segment') return task === 'autoencode' ? ['mse', 'loss'] : [...OF_CLASSES, 'loss']
  if (segment?.target === 'values') return ['psnr', 'loss']
  const ofObjects = OF_OBJECTS.includes(segment?.target) ? (['randError', 'averagePrecision'] as const) : []
  return ['dice', 'iou', 'hausdorff95', ...ofObjects, 'loss']
}

/** Every run has one of these. */
export const MAIN_METRICS: MetricName[] = ['accuracy', 'dice', 'psnr', 'bitsPerToken', 'mse']

/** An autoencoder's error is its loss. */
export const validationCurvesOf = (scoring: Scoring): MetricName[] =>
  scoring.task === 'autoencode'
    ? ['loss']
    : ['loss', scoring.task === 'suggest' ? 'perplexity' : metricsFor(scoring)[0]]

export const hasClasses = ({ task }: Scoring): boolean => task === 'classify' || task === 'adapt'

/** For a narrow column. */
export const shortTitle = (metric: MetricName): string =>
  ({
    mse: 'MSE',
    psnr: 'PSNR',
    hausdorff95: 'HD95, mm',
    randError: 'Rand error',
    averagePrecision: 'AP',
    bitsPerToken: 'Bits',
    mrr: 'MRR',
  })[metric as string] ?? METRICS[metric].title

/** Those that any of these has a value for; by default, a classifier's. */
export function metricsIn(...all: readonly Partial<Record<MetricName, unknown>>[]): MetricName[] {
  const present = METRIC_NAMES.filter((name) => all.some((own) => name in own))
  return present.length > 0 ? present : metricsFor({ task: 'classify' })
}

/** For the middle of a sentence. */
export const metricWords = (metric: MetricName): string =>
  METRICS[metric].title.replace(/^(?!Dice).(?=[a-z]{2})/, (first) => first.toLowerCase())

export const isBetter = (metric: MetricName, score: number, other: number): boolean =>
  METRICS[metric].better === 'higher' ? score > other : score < other

/** Those of the task. Null where one is undefined, as kappa is when there is only one class on both sides. */
export type Metrics = Partial<Record<MetricName, number | null>>

export function metricsOf(scores: Scores): Metrics {
  const names = scores.cases
    ? metricsIn(scores.cases[0].metrics)
    : metricsFor({ task: scores.confusion.length > 0 ? 'classify' : scores.text ? 'suggest' : 'autoencode' })
  return Object.fromEntries(names.map((name) => [name, finiteOrNull(METRICS[name].compute(scores))]))
}

export const countOf = ({ samples, confusion }: Scores): number => samples ?? totalOf(confusion)

/** Adds up single predictions. A loss of NaN, for one without probabilities, makes the mean null. */
export class ScoreSheet {
  private readonly confusion: Confusion
  private totalLoss = 0

  constructor(classes: number) {
    this.confusion = emptyConfusion(classes)
  }

  add(truth: number, predicted: number, loss: number): void {
    this.confusion[truth][predicted]++
    this.totalLoss += loss
  }

  get scores(): Scores {
    return { loss: finiteOrNull(this.totalLoss / totalOf(this.confusion)), confusion: this.confusion }
  }
}

/** Scores the predictions of several folds as one set. */
export function pool(parts: readonly Scores[]): Scores {
  const confusion = parts[0].confusion.map((row, truth) =>
    row.map((_, predicted) => sum(parts.map((part) => part.confusion[truth][predicted]))),
  )
  const weightOf = (part: Scores): number => part.text?.tokens ?? countOf(part)
  const totalLoss = sum(parts.map((part) => (part.loss ?? NaN) * weightOf(part)))
  const cases = parts[0].cases && parts.flatMap((part) => part.cases ?? [])
  const text = parts[0].text && mapValues(parts[0].text, (_, key) => sum(parts.map((part) => part.text?.[key] ?? 0)))
  return {
    loss: finiteOrNull(totalLoss / sum(parts.map(weightOf))),
    confusion,
    ...(cases && { cases }),
    ...(text && { text }),
  }
}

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
