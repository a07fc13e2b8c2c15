// One plane of a volume, small enough to draw.
import { setImmediate as letOthersIn } from 'node:timers/promises'
import { range } from '#shared/arrays'
import { UNMARKED, type Slice, type Triple } from '#shared/samples/volumes'
import { firstScored } from '#shared/tasks/segment/spec'
import type { Plan } from './targets'
import { readAt, type Volume } from './volume'

const LONGEST_SIDE = 512

export interface Layers {
  image: Volume
  /** The values that are black and white. */
  shown: readonly number[]
  channel: number
  /** Its three channels are shown together. */
  isColour?: boolean
  spacing: Triple
  /** These two as `targetsIn` gives them or, without a plan, a mask as it is. */
  truth?: Volume
  predicted?: Volume
  plan?: Plan
  /** For a plan of values. */
  span?: readonly number[]
}

const encoded = (values: Float32Array): string => Buffer.from(new Uint8ClampedArray(values).buffer).toString('base64')

const greys = (values: Float32Array, [dark, bright]: readonly number[]): string =>
  encoded(values.map((value) => (255 * (value - dark)) / (bright - dark)))

/** Where classes overlap, the last shows. */
function marks(channels: readonly Float32Array[], plan: Plan | undefined): string {
  const isOne = plan ? plan.kind === 'one' : channels.length === 1
  const markOf = (value: number): number =>
    plan
      ? value + 1 - firstScored(plan.classes)
      : value && 1 + ((Math.abs(Math.round(value)) + UNMARKED - 2) % (UNMARKED - 1))
  function markAt(value: number, at: number): number {
    if (Number.isNaN(value)) return UNMARKED
    return isOne ? markOf(value) : 1 + channels.findLastIndex((own) => own[at] > 0)
  }
  return encoded(channels[0].map(markAt))
}

export async function sliceOf(
  { image, shown, channel, isColour, spacing, truth, predicted, plan, span }: Layers,
  axis: number,
  index: number,
): Promise<Slice> {
  const [down, across] = range(3).filter((other) => other !== axis)
  const [rows, columns] = [down, across].map((own) => {
    const count = Math.min(LONGEST_SIDE, image.size[own])
    return range(count).map((at) => Math.floor(((at + 0.5) * image.size[own]) / count))
  })
  /** A row at a time, since across the planes of a large volume this is a read for each voxel. */
  async function planes(volume: Volume): Promise<Float32Array[]> {
    const all = range(volume.channels).map(() => new Float32Array(rows.length * columns.length))
    for (const [row, position] of rows.entries()) {
      if (row % 16 === 15) await letOthersIn()
      const across = (own: number): number[] => (own === down ? [position] : columns)
      const places = range(3).map((own) => (own === axis ? [index] : across(own)))
      const line = readAt(volume, places)
      all.forEach((plane, own) =>
        plane.set(line.subarray(own * columns.length, (own + 1) * columns.length), row * columns.length),
      )
    }
    return all
  }
  const hasValues = span !== undefined
  async function layer(volume: Volume | undefined): Promise<string | undefined> {
    const all = volume && (await planes(volume))
    return all && (hasValues ? greys(all[Math.min(channel, all.length - 1)], span) : marks(all, plan))
  }
  const channels = await planes(image)
  return {
    ...{ rows: rows.length, columns: columns.length, hasValues },
    aspect: (image.size[across] * spacing[across]) / (image.size[down] * spacing[down]),
    image: greys(channels[isColour ? 0 : channel], shown),
    ...(isColour && { greenAndBlue: [greys(channels[1], shown), greys(channels[2], shown)] }),
    truth: await layer(truth),
    predicted: await layer(predicted),
  }
}
