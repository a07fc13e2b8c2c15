// The stretches of a recording whose points can be read from any place.
import { InputError } from '#shared/errors'
import { formatCount } from '#shared/format'
import { LIMITS } from '#shared/limits'
import type { Stretch } from '../../recordings/recording'

/** Fills `target` with a channel's points, from the point `from` of the whole recording on. */
export type Fill = (channel: number, from: number, target: Float32Array) => void

/** Reads the stretch that has these frames. A frame has `pointsOf` points of a channel. */
export function stretchReader(
  path: string,
  fill: Fill,
  [first, end]: readonly number[],
  pointsOf: (channel: number) => number = () => 1,
): Stretch['read'] {
  return (channel: number, from = 0, count = Infinity) => {
    const points = pointsOf(channel)
    const length = Math.max(0, Math.min(count, (end - first) * points - from))
    if (length > LIMITS.recordingPoints) {
      throw new InputError(
        `${path}: a channel may have up to ${formatCount(LIMITS.recordingPoints)} points. Split the recording.`,
      )
    }
    const values = new Float32Array(length)
    fill(channel, first * points + from, values)
    return values
  }
}

/** A new one starts at each of the `breaks`, which are points. Events are placed by their points too, so a gap takes no time. */
export function stretchesBetween(
  path: string,
  fill: Fill,
  { rate, points }: Record<'rate' | 'points', number>,
  breaks: readonly number[],
): Stretch[] {
  const firsts = [...new Set([0, ...breaks.filter((point) => point > 0 && point < points)])].sort((a, b) => a - b)
  return firsts.map((first, index) => {
    const end = firsts.at(index + 1) ?? points
    return { start: first / rate, seconds: (end - first) / rate, read: stretchReader(path, fill, [first, end]) }
  })
}
