// A prediction in words, for the terminal and the window.
import { sum } from '../arrays'
import type { Cell } from '../csv'
import { formatCount, formatDuration, formatMetric, formatScore, listSome, plural, quote } from '../format'
import { listOf } from '../report/words'
import { describeReach, type Decision } from '../scores/decision'
import { METRIC_NAMES, metricWords } from '../scores/metrics'
import type { Timeline } from './timeline'
import type { Verdicts } from './verdicts'

const METRICS_TOLD = ['accuracy', 'auc', 'rmse', 'r2']

export const describeThreshold = ({ positive = '', threshold, thresholdFor }: Decision): string =>
  `${quote(positive)} is predicted from a probability of ${formatScore(threshold)} on, the model's threshold. ${describeReach({ thresholdFor })}`.trim()

export function summariseVerdicts({ unit, count, labelled, metrics }: Verdicts): string {
  const which = count === 1 ? `The ${unit}'s verdict` : `The verdict for each of ${plural(count, unit)}`
  const opening = `${which} is the mean of its samples' predictions.`
  const scores = METRIC_NAMES.filter((name) => METRICS_TOLD.includes(name) && typeof metrics?.[name] === 'number').map(
    (name, place) => `the ${metricWords(name)}${place === 0 ? ' is' : ''} ${formatMetric(name, metrics?.[name])}`,
  )
  return labelled > 1 && scores.length > 0
    ? `${opening} On the ${formatCount(labelled)} with a known label, ${listOf(scores)}.`
    : opening
}

/** For a cell of a table of verdicts. */
export function formatCell(cell: Cell): string {
  if (typeof cell === 'string') return cell
  return Number.isInteger(cell) ? formatCount(cell) : formatScore(cell)
}

/** The seconds that each class, or set of labels, is predicted for, longest first. */
export function secondsByLabel({ recordings }: Pick<Timeline, 'recordings'>): [label: string, seconds: number][] {
  const seconds = new Map<string, number>()
  for (const { label, duration } of recordings.flatMap(({ events }) => events)) {
    if (label !== undefined) seconds.set(label, (seconds.get(label) ?? 0) + duration)
  }
  return [...seconds].sort((a, b) => b[1] - a[1])
}

export function summariseTimeline(timeline: Timeline): string {
  const { recordings } = timeline
  const durations = recordings.flatMap(({ events }) => events.map(({ duration }) => duration))
  const of = recordings.length > 1 ? ` of ${plural(recordings.length, 'recording')}` : ''
  const parts = secondsByLabel(timeline).map(([label, seconds]) => `${label} for ${formatDuration(seconds)}`)
  const trials = sum(recordings.map((own) => own.trials.length))
  const besides =
    trials > 0 ? ` The answers for ${plural(trials, 'trial')}, cut as in training, are apart from it.` : ''
  return `The timeline covers ${formatDuration(sum(durations))}${of} in ${plural(durations.length, 'event')}${parts.length > 0 ? `: ${listSome(parts, 8)}` : ''}.${besides}`
}
