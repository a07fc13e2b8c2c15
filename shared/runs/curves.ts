import { mean, range, sampleSd } from '../arrays'
import { METRIC_NAMES, metricWords, validationCurvesOf } from '../scores/metrics'
import { TASK_NAMES } from '../tasks'

/** `step/…` has a point at each log, `train/…` at each epoch, `validation/…` at each validation, `machine/…` by the clock. */
export const SERIES = [
  'step/loss',
  'step/accuracy',
  'step/lr',
  /** A NaN at each step that was not applied. */
  'step/skipped',
  'train/loss',
  'train/accuracy',
  'step/patchDice',
  'train/patchDice',
  'step/sourceDomainLoss',
  'step/targetDomainLoss',
  'train/sourceDomainLoss',
  'train/targetDomainLoss',
  ...METRIC_NAMES.map((metric) => `validation/${metric}` as const),
  'machine/stepsPerSecond',
  'machine/mebibytes',
] as const
export type SeriesName = (typeof SERIES)[number]

/** What a task charts of its training batches. For adapt, `loss` is that of the classes. */
export type TrainingFigure = 'loss' | 'accuracy' | 'patchDice' | 'sourceDomainLoss' | 'targetDomainLoss'

export interface Point {
  step: number
  /** Since the fold began. */
  seconds: number
  value: number
}

export type Trend = Record<'steps' | 'seconds' | 'values', number[]>

/** One fold's series, reduced for a chart. */
export interface Curve extends Trend {
  fold: number
  stepsPerEpoch: number
  /** Steps at which the value was NaN or infinite. */
  nonFinite: number[]
  /** A moving mean of all its points, not of the few above, if that was asked for. */
  smoothed?: Trend
}

export const AXES = ['epoch', 'step', 'seconds'] as const
export type Axis = (typeof AXES)[number]

/** The part of a curve that a chart is zoomed to. */
export interface Span {
  axis: Axis
  from: number
  to: number
}

/** The curves that are laid over each other when runs are compared. */
export const COMPARED_CURVES: Record<string, string> = {
  'train/loss': 'Training loss',
  'validation/loss': 'Validation loss',
  'train/accuracy': 'Training accuracy',
  'train/patchDice': 'Soft Dice on training patches',
  ...Object.fromEntries(
    TASK_NAMES.flatMap((task) => validationCurvesOf({ task })).map((metric) => [
      `validation/${metric}`,
      `Validation ${metricWords(metric)}`,
    ]),
  ),
  'validation/dice': 'Validation Dice, on whole images or volumes',
}

/** Puts a curve on an axis by counting it in that unit instead of in epochs. */
export function alongAxis(curve: Curve, axis: Axis): Curve {
  if (axis === 'epoch') return curve
  if (axis === 'step') return { ...curve, stepsPerEpoch: 1 }
  const timed = <Own extends Trend>(trend: Own): Own => ({ ...trend, steps: trend.seconds })
  return { ...timed(curve), smoothed: curve.smoothed && timed(curve.smoothed), nonFinite: [], stepsPerEpoch: 1 }
}

export interface Band {
  epochs: number[]
  mean: number[]
  sd: number[]
}

function valueAtEpoch({ steps, values, stepsPerEpoch }: Curve, epoch: number): number[] {
  const step = epoch * stepsPerEpoch
  const after = steps.findIndex((other) => other >= step - 1e-6)
  if (after <= 0) return after === 0 && steps[0] <= step + 1e-6 ? [values[0]] : []
  const share = (step - steps[after - 1]) / (steps[after] - steps[after - 1])
  return [values[after - 1] + share * (values[after] - values[after - 1])]
}

/** The folds' mean and sd at up to `most` places, wherever at least `least` folds have got to. */
export function bandOf(curves: readonly Curve[], most: number, least = 2): Band {
  const longest = curves.reduce<Curve | undefined>((a, b) => (a && a.steps.length >= b.steps.length ? a : b), undefined)
  const band: Band = { epochs: [], mean: [], sd: [] }
  if (!longest) return band
  const count = Math.min(most, longest.steps.length)
  for (const index of range(count)) {
    const epoch =
      longest.steps[Math.round((index * (longest.steps.length - 1)) / Math.max(1, count - 1))] / longest.stepsPerEpoch
    const values = curves.flatMap((curve) => valueAtEpoch(curve, epoch))
    if (values.length < least) continue
    band.epochs.push(epoch)
    band.mean.push(mean(values))
    band.sd.push(values.length > 1 ? sampleSd(values) : 0)
  }
  return band
}
