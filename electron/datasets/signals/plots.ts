import { existsSync } from 'node:fs'
import { range, spreadOver } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { melOfSound, type Mel } from '#shared/experiment/mel'
import type { DatasetInfo, Picture, SamplePlot, SampleShape, Sketch } from '#shared/samples/dataset'
import { Signals, signalsPath, type Labelling } from '../cache'
import { melFor, melShape } from '../dsp/mel'
import { meanAndVariance } from '../dsp/statistics'
import { labelNamesOf, labelText, readSampleIndex, type LabelNames } from '../labels/targets'
import { imageSketch } from '../pictures/sketch'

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
  const rows = spreadOver(height, Math.min(height, MOST_PIXELS))
  const columns = spreadOver(width, Math.min(width, MOST_PIXELS))
  return rows.map((row) => columns.map((column) => Number(values[row * width + column].toPrecision(4))))
}

export function sketchOf(values: Float32Array, { channels, length, image }: SampleShape): Sketch {
  if (image) return { channels: [], ...imageSketch(values, channels, image) }
  return {
    channels: range(Math.min(channels, MOST_CHANNELS)).map((channel) =>
      reduce(values.subarray(channel * length, (channel + 1) * length)),
    ),
  }
}

/** With the lowest band at the bottom, and only the frames that are drawn. A quiet clip is as clear as a loud one. */
function spectrumOf(row: Float32Array, usual: Mel): Picture {
  const mel = { ...usual, hop: Math.max(usual.hop, Math.ceil(row.length / MOST_PIXELS)) }
  const sd = Math.sqrt(meanAndVariance(row).variance) || 1
  return pictureOf(melFor(mel, row.length)(row.map((value) => value / sd)), melShape(mel, row.length)).reverse()
}

export function withPlotter<Value>(
  cache: string,
  labelling: Labelling,
  names: LabelNames & { groups: readonly string[] },
  use: (plot: (sample: number) => SamplePlot) => Value,
  mel?: Mel,
): Value {
  if (!existsSync(signalsPath(cache))) {
    throw new InputError(
      "This run's dataset is not in this workspace. Add it under Datasets, or inspect it, to see its samples.",
    )
  }
  const { groups } = labelling
  const signals = new Signals(signalsPath(cache))
  try {
    return use((sample) => {
      const values = signals.read(sample)
      return {
        sample,
        label: labelText(labelling, names, sample),
        group: groups && names.groups[groups[sample]],
        ...sketchOf(values, signals),
        ...(mel && { spectrum: spectrumOf(values.subarray(0, signals.length), mel) }),
      }
    })
  } finally {
    signals.close()
  }
}

/** Classes take turns, so a page shows as many of them as it can, and the pages together every class. */
function takingTurns(labels: Int32Array, classes: number, turns: readonly number[]): number[] {
  const members = range(classes).map((): number[] => [])
  labels.forEach((label, sample) => members[label].push(sample))
  return turns.map((turn) => {
    const own = members[turn % classes]
    return own[Math.floor(turn / classes) % own.length]
  })
}

/** Each page goes from low values to high ones. */
function acrossValues(values: Float64Array, samples: number, page: number, limit: number): number[] {
  const valueOf = (sample: number): number => values[sample * (values.length / samples)] || 0
  const rising = range(samples).sort((a, b) => valueOf(a) - valueOf(b))
  const count = Math.min(limit, samples)
  const edges = [...spreadOver(samples, count), samples]
  return range(count).map((slot) => {
    const size = edges[slot + 1] - edges[slot]
    return rising[edges[slot] + (((size >> 1) + page) % size)]
  })
}

/** One page of a gallery of the dataset that is converted in `folder`. */
export function plotPage(folder: string, info: DatasetInfo, page: number, limit: number): SamplePlot[] {
  const index = readSampleIndex(folder, info)
  const turns = range(limit).map((slot) => page * limit + slot)
  const samples =
    info.labelKind === 'measurements' && index.targets
      ? acrossValues(index.targets, info.samples, page, limit)
      : takingTurns(index.labels, info.classes.length, turns)
  const names = { ...labelNamesOf(info), groups: info.groups.map(({ name }) => name) }
  return withPlotter(folder, index, names, (plot) => [...new Set(samples)].map(plot), melOfSound(info))
}
