// Tells a continuous recording from samples, and finds what labels it.
import { isList, runsIn } from '../lists'
import type { Node } from '../tree/node'
import { countOf } from '../tree/values'
import { labelRankOf, parentOf, SIGNAL_WORDS, wordOf } from './names'
import { cellScope, channelListOf, isFieldTrip, rateOf, timesOf, type Scope } from './scope'

const FEWEST_POINTS = 1000
/** A recording has at least this many points for each of its channels. */
const LONGER_BY = 16
/** Labels of samples seldom stay the same for longer, unless the samples were sorted. */
const SHORTEST_MEAN_RUN = 100
const POSITION_WORD = /^(pos|positions?|latency|latencies|sample|trial)$/
const EVENT_WORDS = [/^(y|labels?|class(es)?)$/, /^(value|code)s?$/, /^(types?|typ)$/]

export interface EventLists {
  positions: Node
  labels: Node
}

/** Events as EEGLAB, FieldTrip and the BCI competitions keep them: the number of a point, and a label beside it. */
export function eventListsOf({ others }: Scope, asked?: Node): EventLists | undefined {
  for (const positions of others.filter((node) => POSITION_WORD.test(wordOf(node)) && isList(node))) {
    const beside = others.filter(
      (node) =>
        parentOf(node.name) === parentOf(positions.name) && isList(node) && countOf(node) === countOf(positions),
    )
    const usual = EVENT_WORDS.flatMap((words) => beside.filter((node) => words.test(wordOf(node))))
    const labels = asked ? beside.find((node) => node === asked) : usual.at(0)
    if (labels && countOf(labels) > 0) return { positions, labels }
  }
  return undefined
}

export function isLongMatrix({ kind, shape }: Node): boolean {
  const [points, channels = 1] = shape.toSorted((a, b) => b - a)
  return kind === 'numbers' && shape.length <= 2 && points >= FEWEST_POINTS && points >= LONGER_BY * channels
}

function hasLongRuns(labels: Node): boolean {
  let left = countOf(labels) / SHORTEST_MEAN_RUN
  const runs = runsIn(labels)
  while (!runs.next().done) if (--left < 0) return false
  return true
}

/** `labelled` has labels that change along it, and `bare` has none at all. */
export function continuityOf(scope: Scope): 'labelled' | 'bare' | undefined {
  const { signals, others, isNumpy } = scope
  if (signals.kind === 'cells') {
    const count = countOf(signals)
    // The first runs of a session may be for calibration.
    const [first, last] = [0, count - 1].map((index) => continuityOf(cellScope(scope, index)))
    if (first === 'labelled' || last === 'labelled') return 'labelled'
    return count === 1 && isFieldTrip(scope) ? first : undefined
  }
  if (!isLongMatrix(signals)) return undefined
  const points = Math.max(...signals.shape)
  const events = eventListsOf(scope)
  if (events && countOf(events.labels) > 1 && !signals.shape.includes(countOf(events.labels))) return 'labelled'
  const isTimed = rateOf(scope) !== undefined || countOf(timesOf(scope) ?? signals) === points
  const isRecorded = isTimed || (!isNumpy && SIGNAL_WORDS[1].test(wordOf(signals)))
  const labels = others.filter((node) => labelRankOf(node) !== undefined && node.kind === 'numbers')
  const ofPoints = labels.find((node) => isList(node) && countOf(node) === points)
  if (ofPoints) return isRecorded && hasLongRuns(ofPoints) ? 'labelled' : undefined
  const hasLists = others.some(
    (node) => node !== channelListOf(scope) && labelRankOf(node) !== undefined && countOf(node) > 1,
  )
  return isRecorded && !hasLists && !isNumpy ? 'bare' : undefined
}
