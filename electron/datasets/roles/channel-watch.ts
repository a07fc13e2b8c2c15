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

export class ChannelWatch {
  private readonly channels: Watched[] = []

  /** `start` is the time of the first value. */
  see(channel: number, values: Float32Array, rate: number, start: number, annotations: readonly Annotation[]): void {
    const own = (this.channels[channel] ??= {
      isLively: false,
      changes: 0,
      atEdges: 0,
      onsets: 0,
      marked: 0,
      levels: new Set(),
    })
    const changes: number[] = []
    for (let point = 1; point < values.length && !own.isLively; point++) {
      if (values[point] !== values[point - 1]) {
        own.isLively = changes.push(start + point / rate) > 2 + STEPWISE_SHARE * values.length
      }
    }
    if (own.isLively) return
    const rising = (times: number[]): number[] => times.sort((a, b) => a - b)
    const onsets = rising(annotations.map(({ onset }) => onset)).filter(
      (onset) => onset > start && onset < start + values.length / rate,
    )
    const edges = rising(annotations.flatMap(({ onset, duration }) => [onset, onset + duration]))
    const usual = median(onsets.slice(1).map((onset, index) => onset - onsets[index])) || 1
    const reach = Math.max(REACH * usual, 2 / rate)
    own.changes += changes.length
    own.atEdges += countNear(changes, edges, reach)
    own.onsets += onsets.length
    own.marked += countNear(onsets, changes, reach)
    if (own.levels.size < 2) own.levels.add(values[0])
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
