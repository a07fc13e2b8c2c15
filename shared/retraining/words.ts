// A permutation test and a learning curve in words, the same in the window, the terminal and the report.
import { formatCount, formatInterval, formatMeanCount, formatMetric, formatTimeLeft, plural } from '../format'
import { METRICS, metricWords } from '../scores/metrics'
import { halfwayOf, isClearlyWorse, type LearningCurve, type StoredCurve, type Trend } from './learning-curve'
import { pValueOf, type Permutation } from './permutation'
import type { ShuffleLevel } from './shuffling'

const ALPHA = 0.05

export const PLURALS: Record<StoredCurve['counts'] | ShuffleLevel, string> = {
  subject: 'subjects',
  session: 'sessions',
  recording: 'recordings',
  episode: 'trials or episodes',
  related: 'sets of related samples',
  block: 'blocks of time',
  time: 'samples',
  sample: 'samples',
}

/** For the middle of a sentence, as in "AUC by subject". */
export const scoreWords = ({ metric, unit }: Pick<Permutation, 'metric' | 'unit'>): string =>
  unit === 'sample' ? metricWords(metric) : `${metricWords(metric)} by ${unit}`

export const scoreTitle = ({ metric, unit }: Pick<Permutation, 'metric' | 'unit'>): string =>
  unit === 'sample' ? METRICS[metric].title : `${METRICS[metric].title} by ${unit}`

export const trainingTitle = ({ counts }: LearningCurve): string => `Training ${PLURALS[counts]}`

/** As in "about 3 min". */
export const roughly = (seconds: number): string => formatTimeLeft({ seconds, low: seconds, high: seconds, sure: true })

/** It is exact, however small. */
export const formatPermutationP = (p: number): string => p.toFixed(p < 0.001 ? 4 : 3)

export function describeShuffling({ level, within, count }: Permutation['shuffled']): string {
  const where = within ? ` within each ${within}` : ''
  if (level === 'time') return `The targets were shifted in time${where}, by a random amount and in a circle.`
  const among = `${formatCount(count)} ${PLURALS[level]}`
  if (level === 'sample') return `The labels were shuffled among ${among}${where && `,${where}`}.`
  return `The labels were shuffled among ${among}${where && `,${where}`}, so that all samples of one kept one label.`
}

/** For a methods paragraph. */
export function permutationMethods({ shuffled, permutations, redrawsFolds, ...test }: Permutation): string {
  const again = redrawsFolds
    ? 'the folds were drawn again and the whole procedure was repeated'
    : 'the whole procedure was repeated on the same folds'
  return (
    `The ${scoreWords(test)} was tested against chance with ${plural(permutations, 'permutation')}. ` +
    `${describeShuffling(shuffled)} Each time ${again}, with all the run's own tuning. ` +
    'With b of m permutations scoring at least as well as the real labels, p = (b + 1)/(m + 1).'
  )
}

function meaningOf({ p, asGood, permutations }: Permutation): string {
  if (pValueOf(0, permutations) > ALPHA) return 'So few shuffles cannot give a p of 0.05 or less.'
  if (p > ALPHA) return 'This score cannot be told from chance.'
  return `This score is better than chance.${asGood === 0 ? ' A lower p would take more shuffles.' : ''}`
}

export function permutationVerdict(test: Permutation): string {
  const { metric, score, asGood, permutations, asked, p } = test
  const stopped = permutations < asked ? ` The test was stopped short of its ${plural(asked, 'shuffle')}.` : ''
  const reached = `${formatCount(asGood)} of ${plural(permutations, 'shuffle')}`
  return (
    `${reached} did as well as the real labels, whose ${scoreWords(test)} is ${formatMetric(metric, score)}: ` +
    `p = ${formatPermutationP(p)}. ${meaningOf(test)}${stopped}`
  )
}

/** For a methods paragraph. */
export const curveMethods = ({ counts, draws }: LearningCurve): string =>
  `For the learning curve, the whole procedure was repeated on nested random subsets of each fold's training ${PLURALS[counts]}, ` +
  `drawn to keep the mix of labels (${plural(draws, 'draw')} for each size), and scored on the same held-out samples.`

const ADVICE: Record<Trend, (things: string) => string> = {
  improving: (things) =>
    `More ${things} have helped so far, so recording more may well help. The curve cannot say how much.`,
  flat: (things) =>
    `The later ${things} added little, so a few more are unlikely to help this model. The curve says nothing of a far larger study.`,
  unclear: (things) => `These points cannot tell whether more ${things} would help.`,
}

/** The answer to "should I record more?". */
export function curveVerdict(curve: LearningCurve): string {
  const { metric, counts, points, trend, isWhole } = curve
  const halfway = halfwayOf(curve)
  if (!isWhole || !halfway) return 'The curve was stopped before it had every point.'
  const last = points[points.length - 1]
  const hasImprovedEarly = trend === 'unclear' && points[0] !== halfway && isClearlyWorse(curve, points[0])
  const advice = hasImprovedEarly
    ? `More ${PLURALS[counts]} helped at first, but these points cannot tell whether they still do.`
    : ADVICE[trend](PLURALS[counts])
  const change = halfway.gainInterval
    ? ` (95% interval of the change: ${formatInterval(halfway.gainInterval, metric)})`
    : ''
  return (
    `${advice} From ${formatMeanCount(halfway.size)} to ${formatMeanCount(last.size)} in training, ` +
    `the ${scoreWords(curve)} went from ${formatMetric(metric, halfway.score)} to ${formatMetric(metric, last.score)}${change}.`
  )
}
