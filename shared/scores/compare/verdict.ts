// A comparison in one plain sentence.
import { formatMetric, listSome, quoterFor } from '../../format'
import { LEAK_MARK } from '../../samples/leaks'
import { METRICS, type MetricName } from '../metrics'
import { isActive } from '../../runs/run'
import { ENOUGH_MODELS, type Comparison, type Pair } from './comparison'

const SIGNIFICANT = 0.05
const SURE = 0.95

type Figures = Omit<Pair, 'verdict'>

/** Another seed might have turned such a difference round. */
const isOfTwoModels = ({ models }: Pick<Pair, 'models'>): boolean => Math.min(...models) < 2

const REPEAT_ADVICE = `To compare the methods, train each with split.repeats: ${ENOUGH_MODELS}.`

export const runsToRepeat = ({ pairs, runs }: Pick<Comparison, 'pairs' | 'runs'>): string[] =>
  runs.flatMap(({ id, kind, foldCount }) =>
    kind === 'trained' && foldCount === 1 && pairs.some(({ a, b }) => a === id || b === id) ? id : [],
  )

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
  if (winner && isOfTwoModels(pair)) {
    const ahead = `${nameOf(winner)} is ahead of ${nameOf(winner === a ? b : a)} by ${formatMetric(metric, Math.abs(difference))}`
    return `These two trained models differ: ${ahead}. That may be the luck of training. ${REPEAT_ADVICE}`
  }
  if (winner) {
    const caveat = Math.abs(difference) <= margin ? ', which is within the margin' : ''
    return `${nameOf(winner)} is better than ${nameOf(winner === a ? b : a)}, by ${formatMetric(metric, Math.abs(difference))}${caveat}.`
  }
  if (equal >= SURE) {
    return `${isOfTwoModels(pair) ? 'The trained models of ' : ''}${nameOf(a)} and ${nameOf(b)} are practically equal, within ${margin}.`
  }
  return `These ${count} ${unit} cannot tell ${nameOf(a)} and ${nameOf(b)} apart.`
}

function verdictOnScores(
  { runs, pairs, unpaired, metric }: Omit<Comparison, 'verdict' | 'toRepeat'>,
  nameOf: (id: string) => string,
): string {
  if (runs.length === 1) return ''
  const active = runs.flatMap(({ id, status }) => (isActive(status) ? nameOf(id) : []))
  if (active.length > 0) return `The verdict waits for ${listSome(active, 3)} to finish.`
  if (runs.length === 2) return pairs.at(0)?.verdict ?? `These runs cannot be paired: ${unpaired[0].reason}`
  const [{ id: leader }] = runs
  const own = pairs.filter(({ a, b }) => a === leader || b === leader)
  if (own.length === 0) return `${nameOf(leader)} is listed first, but cannot be paired with any of the others.`
  if (own.some(isOfTwoModels)) {
    return `${nameOf(leader)} comes first, but with one trained model on a side that may be the luck of training. ${REPEAT_ADVICE}`
  }
  const rivals = own.filter((pair) => winnerOf(pair, metric) !== leader).map(({ a, b }) => nameOf(a === leader ? b : a))
  if (rivals.length > 0) {
    return `${nameOf(leader)} has the best mean, but is not shown to be better than ${listSome(rivals, 3)}.`
  }
  return `${nameOf(leader)} is better than each of the others${own.length < runs.length - 1 ? ' that it can be paired with' : ''}.`
}

export function overallVerdict(
  comparison: Omit<Comparison, 'verdict' | 'toRepeat'>,
  nameOf: (id: string) => string,
): string {
  const verdict = verdictOnScores(comparison, nameOf)
  const leaky = comparison.runs.flatMap(({ id, leaks }) => (leaks.length > 0 ? nameOf(id) : []))
  return verdict && leaky.length > 0
    ? `${verdict} The score of ${listSome(leaky, 3)} is ${LEAK_MARK}, and so too good.`
    : verdict
}

/** Runs that share a name are told apart by their ids. `show` is by default in quotes, and cut to what differs. */
export function namerFor(
  runs: readonly { id: string; name: string }[],
  show = quoterFor(runs.map(({ name }) => name)),
): (id: string) => string {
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
