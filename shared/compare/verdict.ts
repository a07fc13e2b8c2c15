// A comparison in one plain sentence.
import { formatMetric, listSome, quote } from '../format'
import { METRICS, type MetricName } from '../metrics'
import type { Comparison, Pair } from './comparison'

const SIGNIFICANT = 0.05
const SURE = 0.95

type Figures = Omit<Pair, 'verdict'>

/** The id of the run that the evidence favours, if either. */
function winnerOf({ a, b, difference, pHolm, equal }: Figures, metric: MetricName): string | undefined {
  if (pHolm >= SIGNIFICANT || equal >= SURE) return undefined
  return difference > 0 === (METRICS[metric].better === 'higher') ? a : b
}

export function pairVerdict(
  pair: Figures,
  { metric, margin }: Pick<Comparison, 'metric' | 'margin'>,
  nameOf: (id: string) => string,
): string {
  const { a, b, difference, equal, unit, count } = pair
  const winner = winnerOf(pair, metric)
  if (winner) {
    const caveat = Math.abs(difference) <= margin ? ', which is within the margin' : ''
    return `${nameOf(winner)} is better than ${nameOf(winner === a ? b : a)}, by ${formatMetric(metric, Math.abs(difference))}${caveat}.`
  }
  if (equal >= SURE) return `${nameOf(a)} and ${nameOf(b)} are practically equal, within ${margin}.`
  return `These ${count} ${unit} cannot tell ${nameOf(a)} and ${nameOf(b)} apart.`
}

export function overallVerdict(
  { runs, pairs, unpaired, metric }: Omit<Comparison, 'verdict'>,
  nameOf: (id: string) => string,
): string {
  if (runs.length === 1) return ''
  if (runs.length === 2) return pairs.at(0)?.verdict ?? `These runs cannot be paired: ${unpaired[0].reason}`
  const [{ id: leader }] = runs
  const own = pairs.filter(({ a, b }) => a === leader || b === leader)
  if (own.length === 0) return `${nameOf(leader)} is listed first, but cannot be paired with any of the others.`
  const rivals = own.filter((pair) => winnerOf(pair, metric) !== leader).map(({ a, b }) => nameOf(a === leader ? b : a))
  if (rivals.length > 0) {
    return `${nameOf(leader)} has the best mean, but is not shown to be better than ${listSome(rivals, 3)}.`
  }
  return `${nameOf(leader)} is better than each of the others${own.length < runs.length - 1 ? ' that it can be paired with' : ''}.`
}

/** Runs that share a name are told apart by their ids. */
export function namerFor(runs: readonly { id: string; name: string }[], show = quote): (id: string) => string {
  return (id) => {
    const name = runs.find((run) => run.id === id)?.name ?? id
    return runs.filter((run) => run.name === name).length > 1 ? `${show(name)} (${id})` : show(name)
  }
}

/** One sentence for each reason. */
export function describeUnpaired({ runs, unpaired }: Pick<Comparison, 'runs' | 'unpaired'>): string[] {
  const nameOf = namerFor(runs)
  return [...new Set(unpaired.map(({ reason }) => reason))].map((reason) => {
    const pairs = unpaired.filter((pair) => pair.reason === reason)
    const common = [pairs[0].a, pairs[0].b].find((id) => pairs.every(({ a, b }) => a === id || b === id))
    const which = common
      ? `${nameOf(common)} cannot be paired with ${listSome(
          pairs.map(({ a, b }) => nameOf(a === common ? b : a)),
          3,
        )}`
      : `${pairs.length} pairs, such as ${nameOf(pairs[0].a)} and ${nameOf(pairs[0].b)}, cannot be tested`
    return `${which}: ${reason}`
  })
}
