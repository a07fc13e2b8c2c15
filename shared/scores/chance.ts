// What a score would be without looking at the signal, and whether a run is shown to do better.
import { sum } from '../arrays'
import { formatMetric } from '../format'
import type { Caveats } from '../runs/run'
import { tQuantile } from './compare/student'
import { metricsIn, metricWords, type MetricName } from './metrics'
import { rowsByKey } from './predictions'

/**
 * Whether the 95% interval of the rows' mean gain over chance lies above 0. The rows of a subject, or of another
 * independent unit, count as one piece of evidence.
 */
export function isAboveChance(gains: ArrayLike<number>, unitOfRow: ArrayLike<number>): boolean {
  const units = [...rowsByKey(unitOfRow).values()].map((rows) => ({
    count: rows.length,
    gained: sum(rows.map((row) => gains[row])),
  }))
  if (units.length < 2) return false
  const gain = sum(units.map(({ gained }) => gained)) / gains.length
  const squares = sum(units.map(({ count, gained }) => (gained - gain * count) ** 2))
  const error = Math.sqrt((squares * units.length) / (units.length - 1)) / gains.length
  return gain > tQuantile(0.975, units.length - 1) * error
}

/** The first that has a level is the task's main one. */
const mainOf = ({ chance }: Pick<Caveats, 'chance'>): MetricName => metricsIn(chance)[0]

const levelOf = (run: Pick<Caveats, 'chance'>, metric: MetricName): string | undefined =>
  typeof run.chance[metric] === 'number' ? formatMetric(metric, run.chance[metric]) : undefined

/** For a table. */
export function formatChance(run: Omit<Caveats, 'leaks'>, metric = mainOf(run)): string {
  const level = levelOf(run, metric) ?? '–'
  return run.beatsChance === false && metric === mainOf(run) ? `${level}, not beaten` : level
}

/** Empty where the metric has no such level. */
export function describeChance(run: Omit<Caveats, 'leaks'>, metric = mainOf(run)): string {
  const level = levelOf(run, metric)
  const judged = metric === mainOf(run) ? 'this score' : `the ${metricWords(mainOf(run))}`
  const doubt = run.beatsChance === false ? `, and ${judged} cannot be told from chance` : ''
  return level === undefined ? '' : `The chance level is ${level}${doubt}.`
}
