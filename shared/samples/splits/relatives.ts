// The samples that share points with some others, or are copies of them.
import type { Relations, Timeline } from '../dataset'

const orders = new WeakMap<Timeline, Int32Array>()

/** All samples, by line and then by start. */
export function inTimeOrder(timeline: Timeline): Int32Array {
  const { lines, starts } = timeline
  const order =
    orders.get(timeline) ??
    lines.map((_, sample) => sample).sort((a, b) => lines[a] - lines[b] || starts[a] - starts[b] || a - b)
  orders.set(timeline, order)
  return order
}

/** Of a sample's span. Windows that only touch share no point, whatever the rounding of their times. */
const SLACK = 1e-8

/** Marks those that come within `gap` of a chosen one. */
function markNear(timeline: Timeline, isChosen: (sample: number) => boolean, gap: number, marks: Uint8Array): void {
  const { lines, starts, ends } = timeline
  const order = inTimeOrder(timeline)
  // Forwards, and then backwards, which is the same with time reversed.
  for (const [samples, sign, from, to] of [
    [order, 1, starts, ends],
    [order.toReversed(), -1, ends, starts],
  ] as const) {
    let line = -1
    let reach = -Infinity
    for (const sample of samples) {
      if (lines[sample] !== line) {
        line = lines[sample]
        reach = -Infinity
      }
      if (line < 0) continue
      if (isChosen(sample)) reach = Math.max(reach, sign * to[sample] + gap)
      else if (sign * from[sample] < reach - SLACK * (ends[sample] - starts[sample])) marks[sample] = 1
    }
  }
}

/** 1 for each sample that is not chosen itself. With `keepsGap`, also for those that lie close to a chosen one. */
export function relativesOf(
  { stated, found, copies }: Relations,
  count: number,
  isChosen: (sample: number) => boolean,
  keepsGap = false,
): Uint8Array {
  const marks = new Uint8Array(count)
  for (const timeline of [stated, found]) if (timeline) markNear(timeline, isChosen, keepsGap ? timeline.gap : 0, marks)
  if (!copies) return marks
  const hasChosen = new Uint8Array(count)
  copies.forEach((first, sample) => (hasChosen[first] |= Number(isChosen(sample))))
  return marks.map((mark, sample) => mark | (isChosen(sample) ? 0 : hasChosen[copies[sample]]))
}
