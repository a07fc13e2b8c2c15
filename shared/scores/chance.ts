// What a score would be without looking at the signal, and whether a run is shown to do better.
import { sum } from '../arrays'
import { tQuantile } from './compare/student'
import { formatMetric } from '../format'
import { metricsIn, type Confusion, type MetricName, type Metrics } from './metrics'
import type { Caveats } from '../runs/run'

/** Accuracy by always naming the largest class; the others by guessing classes as often as they occur. */
export function chanceOf(confusion: Confusion): Metrics {
  const counts = confusion.map(sum).filter((count) => count > 0)
  const shares = counts.map((count) => count / sum(counts))
  const even = 1 / counts.length
  return {
    accuracy: Math.max(...shares),
    ...{ balancedAccuracy: even, precision: even, recall: even, f1: even, kappa: 0 },
    loss: sum(shares.map((share) => -share * Math.log(share))),
  }
}

/** For one subject or other independent unit: its predictions, and by how many it is right more often than the largest class is. */
export interface Gain {
  count: number
  gained: number
}

/** Whether the 95% interval of the gain in accuracy lies above 0. The samples of a unit count as one piece of evidence. */
export function isAboveChance(units: readonly Gain[]): boolean {
  if (units.length < 2) return false
  const total = sum(units.map(({ count }) => count))
  const gain = sum(units.map(({ gained }) => gained)) / total
  const squares = sum(units.map(({ count, gained }) => (gained - gain * count) ** 2))
  const error = Math.sqrt((squares * units.length) / (units.length - 1)) / total
  return gain > tQuantile(0.975, units.length - 1) * error
}

/** The first that has a level is the task's main one. */
const mainOf = ({ chance }: Pick<Caveats, 'chance'>): MetricName => metricsIn(chance)[0]

const levelOf = (run: Pick<Caveats, 'chance'>, metric: MetricName): string | undefined =>
  typeof run.chance[metric] === 'number' ? formatMetric(metric, run.chance[metric]) : undefined

/** For a table. */
export function formatChance(run: Omit<Caveats, 'leaks'>, metric = mainOf(run)): string {
  const level = levelOf(run, metric) ?? '–'
  return run.beatsChance === false && metric === 'accuracy' ? `${level}, not beaten` : level
}

/** Empty where the metric has no such level. */
export function describeChance(run: Omit<Caveats, 'leaks'>, metric = mainOf(run)): string {
  const level = levelOf(run, metric)
  const doubt =
    run.beatsChance === false
      ? `, and ${metric === 'accuracy' ? 'this score' : 'the accuracy'} cannot be told from chance`
      : ''
  return level === undefined ? '' : `The chance level is ${level}${doubt}.`
}
