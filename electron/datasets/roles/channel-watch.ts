// Finds, as recordings go by, the channels that hold triggers or facts under any name.
import { median } from '#shared/arrays'
import type { RoleEntry } from '#shared/samples/roles'
import type { Annotation } from '../recordings/recording'
import { STEPWISE_SHARE } from './suspects'

interface Watched {
  isLively: boolean
  /** Its changes, and those of them at an annotation's start or end. */
  changes: number
  atEdges: number
  /** The annotations' starts, and those of them at which it changes. */
  onsets: number
  marked: number
  levels: Set<number>
}

/** Of an annotation's usual length: how far from its edge a trigger may lie. */
const REACH = 0.15

/** How many of the times, which rise, have one of the others near. */
function countNear(times: readonly number[], others: readonly number[], reach: number): number {
  let next = 0
  return times.filter((time) => {
    while (others[next] < time - reach) next++
    return others[next] <= time + reach
  }).length
}

/** A channel's values, of which the first is at the time `start`. */
interface Trace {
  read(from: number, count: number): Float32Array
  points: number
  rate: number
  start: number
}

const PART_POINTS = 2 ** 13
/** A channel that has changed at most of so many points is a measurement, however it goes on. */
const SURELY_LIVELY = PART_POINTS / 2

/** Their times, or undefined if there are too many for a channel that moves in steps. */
function changesIn(trace: Trace): number[] | undefined {
  const { points, rate, start } = trace
  const changes: number[] = []
  for (let from = 0; from < points - 1; from += PART_POINTS) {
    const values = trace.read(from, Math.min(PART_POINTS + 1, points - from))
    const most = Math.min(2 + STEPWISE_SHARE * points, changes.length + SURELY_LIVELY)
    for (let point = 1; point < values.length; point++) {
      if (values[point] !== values[point - 1] && changes.push(start + (from + point) / rate) > most) return undefined
    }
  }
  return changes
}

export class ChannelWatch {
  private readonly channels: Watched[] = []

  see(channel: number, trace: Trace, annotations: readonly Annotation[]): void {
    const { points, rate, start } = trace
    const own = (this.channels[channel] ??= {
      isLively: false,
      changes: 0,
      atEdges: 0,
      onsets: 0,
      marked: 0,
      levels: new Set(),
    })
    const changes = own.isLively ? undefined : changesIn(trace)
    own.isLively = !changes
    if (!changes) return
    const rising = (times: number[]): number[] => times.sort((a, b) => a - b)
    const onsets = rising(annotations.map(({ onset }) => onset)).filter(
      (onset) => onset > start && onset < start + points / rate,
    )
    const edges = rising(annotations.flatMap(({ onset, duration }) => [onset, onset + duration]))
    const usual = median(onsets.slice(1).map((onset, index) => onset - onsets[index])) || 1
    const reach = Math.max(REACH * usual, 2 / rate)
    own.changes += changes.length
    own.atEdges += countNear(changes, edges, reach)
    own.onsets += onsets.length
    own.marked += countNear(onsets, changes, reach)
    if (own.levels.size < 2) own.levels.add(trace.read(0, 1)[0])
  }

  /** Where every channel moves in steps, that is how the sensors work. */
  dropped(names: readonly string[]): RoleEntry[] {
    if (!this.channels.some(({ isLively }) => isLively)) return []
    return this.channels.flatMap(({ isLively, changes, atEdges, onsets, marked, levels }, channel): RoleEntry[] => {
      const isTrigger =
        changes > 0 && (atEdges >= 0.7 * changes || (marked >= 0.8 * onsets && atEdges >= 0.4 * changes))
      const why = isTrigger
        ? 'It moves in steps, in time with the labels, as a trigger does.'
        : 'It never changes within a recording, so it describes that.'
      return !isLively && (isTrigger || (changes === 0 && levels.size > 1))
        ? [{ name: names[channel], role: 'ignored', why }]
        : []
    })
  }
}
