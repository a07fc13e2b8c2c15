import { existsSync } from 'node:fs'
import { range, spreadOver } from '#shared/arrays'
import type { Picture, SamplePlot, SampleShape, Sketch } from '#shared/samples/dataset'
import { InputError } from '#shared/errors'
import { Signals, signalsPath, type Labelling } from '../cache'

export const MOST_CHANNELS = 8
const MOST_POINTS = 400
const MOST_PIXELS = 96

/** Keeps the lowest and highest value of each stretch, in order, so that a spike stays visible. */
export function reduce(values: Float32Array): number[] {
  if (values.length <= MOST_POINTS) return [...values]
  const stretches = MOST_POINTS / 2
  return range(stretches).flatMap((index) => {
    const stretch = values.subarray(
      Math.floor((index * values.length) / stretches),
      Math.floor(((index + 1) * values.length) / stretches),
    )
    const low = stretch.reduce((a, b) => Math.min(a, b))
    const high = stretch.reduce((a, b) => Math.max(a, b))
    return stretch.indexOf(low) < stretch.indexOf(high) ? [low, high] : [high, low]
  })
}

/** Every so many rows and columns. */
export function pictureOf(values: Float32Array, [height, width]: [number, number]): Picture {
  const [rows, columns] = [height, width].map((size) => spreadOver(size, Math.min(size, MOST_PIXELS)))
  return rows.map((row) => columns.map((column) => Number(values[row * width + column].toPrecision(4))))
}

export function sketchOf(values: Float32Array, { channels, length, image }: SampleShape): Sketch {
  if (image) return { channels: [], picture: pictureOf(values, image) }
  return {
    channels: range(Math.min(channels, MOST_CHANNELS)).map((channel) =>
      reduce(values.subarray(channel * length, (channel + 1) * length)),
    ),
  }
}

export function withPlotter<Value>(
  cache: string,
  { labels, groups }: Labelling,
  names: Record<'classes' | 'groups', readonly string[]>,
  use: (plot: (sample: number) => SamplePlot) => Value,
): Value {
  if (!existsSync(signalsPath(cache))) {
    throw new InputError(
      "This run's dataset is not in this workspace. Add it under Datasets, or inspect it, to see its samples.",
    )
  }
  const signals = new Signals(signalsPath(cache))
  try {
    return use((sample) => ({
      sample,
      label: names.classes[labels[sample]],
      group: groups && names.groups[groups[sample]],
      ...sketchOf(signals.read(sample), signals),
    }))
  } finally {
    signals.close()
  }
}
