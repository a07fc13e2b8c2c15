import { range } from '#shared/arrays'
import type { Node } from '../engine/ir'
import { concat, reshape, slice } from '../engine/ops'
import { lastStep, lstm } from '../nn/layers'

const MOST_STEPS = 100
const UNITS = 128

/** The points at the end that do not fill a step, and so are not read. */
export const pointsLeftOver = (length: number): number => length % Math.min(MOST_STEPS, length)

export function lstmByChannel(signal: Node): Node {
  const [, channels, length] = signal.shape
  const steps = Math.min(MOST_STEPS, length)
  const read = slice(signal, 2, 0, length - pointsLeftOver(length))
  const last = range(channels).map((channel) => {
    const x = reshape(slice(read, 1, channel, 1), [steps, Math.floor(length / steps)])
    return lastStep(lstm(`channel${channel + 1}.second`, lstm(`channel${channel + 1}.first`, x, UNITS), UNITS))
  })
  return concat(last)
}
