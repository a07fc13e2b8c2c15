// A label that belongs to a whole subject or recording is scored there: by the mean of its samples' predictions.
import { argMax } from '../arrays'
import { occasionsOf, type Attribute } from '../samples/attributes'
import { hasClasses, usesSetting } from '../tasks'
import type { Answers } from '../tasks/spec'
import { metricsFor, type MetricName, type Scoring } from './metrics'
import { joinRows, rowOf, type Predictions } from './predictions'
import { computeMetric, tabulate } from './scoring'

export type Unit = 'subject' | 'recording'

/** Of all the samples of a dataset. */
export interface Labelled {
  labels: Int32Array
  groups: Int32Array | null
  targets?: Float64Array
  attributes?: readonly Attribute[]
}

/** One model's answers. */
export interface Answered {
  /** For each row, its sample. */
  samples: readonly number[]
  answers: Answers
}

export interface Units {
  unit: Unit
  /** For each sample, the number of its subject or recording. */
  numbers: Int32Array
}

/** The numbers of the units that have more than one label. */
export function mixedUnits({ labels, targets }: Labelled, numbers: Int32Array): Set<number> {
  const width = (targets?.length ?? 0) / labels.length
  const firsts = new Map<number, number>()
  const mixed = new Set<number>()
  numbers.forEach((number, sample) => {
    const first = firsts.get(number) ?? sample
    firsts.set(number, first)
    if (labels[sample] !== labels[first]) mixed.add(number)
    for (let at = 0; at < width; at++) {
      if (targets?.[sample * width + at] !== targets?.[first * width + at]) mixed.add(number)
    }
  })
  return mixed
}

/** Undefined unless there are two or more, and each has one label. */
export function unitsOfKind(settings: Scoring, unit: Unit, labelled: Labelled): Units | undefined {
  if (!usesSetting(settings, 'score.unit')) return undefined
  const numbers = unit === 'subject' ? labelled.groups : occasionsOf('recording', labelled)
  if (!numbers?.some((number) => number !== numbers[0])) return undefined
  return mixedUnits(labelled, numbers).size === 0 ? { unit, numbers } : undefined
}

/** What the run's leading score counts. Undefined if that is the samples. */
export function leadingUnits(settings: Scoring, labelled: Labelled): Units | undefined {
  const { unit = 'subject' } = settings.score ?? {}
  return unit === 'sample' ? undefined : unitsOfKind(settings, unit, labelled)
}

interface Sums {
  first: { sample: number; label: number; targets: number[] }
  rows: number
  outputs: Float64Array
  threshold: number
}

/** A row for each unit, in the order of their numbers. `samples` has the first sample of each. */
export interface Averaged extends Answered {
  units: number[]
}

/** Repeats, and several models on a fixed test set, are averaged too. Classes without probabilities are voted on. */
export function averageByUnit(parts: Iterable<Answered>, numbers: ArrayLike<number>): Averaged {
  const all = new Map<number, Sums>()
  let last: Answers | undefined
  let cutLabel: number | undefined
  for (const { samples, answers } of parts) {
    const { count, names, labels, targets, outputs, predicted, cut } = (last = answers)
    const width = outputs.length / count
    cutLabel ??= cut?.label
    samples.forEach((sample, row) => {
      const sums = all.get(numbers[sample]) ?? {
        first: { sample, label: labels[row], targets: targets ? [...rowOf(targets, count, row)] : [] },
        rows: 0,
        outputs: new Float64Array(width || names.length),
        threshold: 0,
      }
      all.set(numbers[sample], sums)
      sums.rows++
      sums.threshold += cut?.thresholds[row] ?? NaN
      for (let at = 0; at < width; at++) sums.outputs[at] += outputs[row * width + at]
      if (width === 0 && predicted) sums.outputs[predicted[row]]++
    })
  }
  if (!last) throw new Error('There are no answers to average.')

  const sorted = [...all].sort(([a], [b]) => a - b)
  const units = sorted.map(([, sums]) => sums)
  const isVoted = last.outputs.length === 0
  const answers: Answers = {
    count: units.length,
    names: last.names,
    positive: last.positive,
    labels: Int32Array.from(units, ({ first }) => first.label),
    targets: last.targets && Float64Array.from(units.flatMap(({ first }) => first.targets)),
    outputs: Float32Array.from(
      isVoted ? [] : units.flatMap(({ outputs, rows }) => Array.from(outputs, (total) => total / rows)),
    ),
    predicted: isVoted ? Int32Array.from(units, ({ outputs }) => argMax(outputs)) : undefined,
    ...(cutLabel !== undefined && {
      cut: { label: cutLabel, thresholds: Float64Array.from(units, ({ threshold, rows }) => threshold / rows) },
    }),
  }
  return { answers, samples: units.map(({ first }) => first.sample), units: sorted.map(([number]) => number) }
}

/** A diagnosis is judged by its AUC, which needs no threshold and does not depend on how common it is. */
export function leadingMetric(settings: Scoring, rows: Predictions): MetricName {
  const isDiagnosis = hasClasses(settings) && rows.positive !== undefined && 'probability' in rows.columns
  return isDiagnosis ? 'auc' : metricsFor(settings)[0]
}

/** All folds' answers as one table, with a row for each of what the leading score counts. */
export function leadingRows(
  settings: Scoring,
  labelled: Labelled,
  parts: Iterable<Answered>,
): { unit: Unit | 'sample'; rows: Predictions } {
  const units = leadingUnits(settings, labelled)
  if (units) return { unit: units.unit, rows: tabulate(settings, averageByUnit(parts, units.numbers).answers) }
  return { unit: 'sample', rows: joinRows(Array.from(parts, ({ answers }) => tabulate(settings, answers))) }
}

/** Pooled over the folds. NaN where it is undefined. */
export function leadingScore(
  settings: Scoring,
  labelled: Labelled,
  parts: Iterable<Answered>,
  asked?: MetricName,
): { unit: Unit | 'sample'; metric: MetricName; value: number } {
  const { unit, rows } = leadingRows(settings, labelled, parts)
  const metric = asked ?? (unit === 'sample' ? metricsFor(settings)[0] : leadingMetric(settings, rows))
  return { unit, metric, value: computeMetric(settings, metric, rows) }
}
