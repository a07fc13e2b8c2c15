// Samples from NumPy arrays, wherever those are kept.
import { closeSync } from 'node:fs'
import { product } from '#shared/arrays'
import type { SampleShape } from '#shared/samples/dataset'
import { InputError } from '#shared/errors'
import { formatCount, quote } from '#shared/format'
import { LIMITS } from '#shared/limits'
import { readElements, type NpyFile } from '../../../files/npy'
import type { Findings, RawSample } from '../reader'

const BLOCK_BYTES = 64 * 2 ** 20

export type Opener = () => NpyFile
export type Arrays = { signals: Opener } & Partial<Record<'labels' | 'index', Opener>>

const shapeText = ({ shape }: NpyFile): string => `[${shape.join(', ')}]`

function readList(open: Opener, fits: (count: number) => boolean, expected: string): string[] {
  const file = open()
  try {
    const { path } = file
    const count = product(file.shape)
    if (!fits(count) || file.shape.filter((size) => size > 1).length > 1) {
      const advice = file.shape.length === 2 && fits(file.shape[0]) ? ' For one-hot rows, save argmax(axis=1).' : ''
      throw new InputError(`${path}: the shape is ${shapeText(file)}, but it should list ${expected}.${advice}`)
    }
    const { bytes, text } = file.type
    const perBlock = Math.min(count, Math.floor(BLOCK_BYTES / bytes))
    const view = new DataView(new ArrayBuffer(perBlock * bytes))
    return Array.from({ length: count }, (_, index) => {
      if (index % perBlock === 0) {
        readElements(file, new Uint8Array(view.buffer, 0, Math.min(perBlock, count - index) * bytes), index)
      }
      return text(view, (index % perBlock) * bytes)
    })
  } finally {
    closeSync(file.descriptor)
  }
}

function readCuts(open: Opener, place: string): number[] {
  return readList(open, (count) => count <= LIMITS.folds, `up to ${LIMITS.folds} cut positions`).map((text) => {
    if (!/^\d{1,15}$/.test(text)) {
      throw new InputError(`${place}: ${quote(text)} in the index is not a position; cuts are whole numbers from 0.`)
    }
    return Number(text)
  })
}

function signalShape(file: NpyFile): SampleShape & { samples: number } {
  const { path, shape } = file
  if (shape.length < 2 || shape.length > 4) {
    throw new InputError(
      `${path}: the shape is ${shapeText(file)}, but signals are [samples, channels, time] or [samples, time], and images [samples, channels, height, width].`,
    )
  }
  const [samples, channels, ...rest] = shape.length === 2 ? [shape[0], 1, shape[1]] : shape
  const length = product(rest)
  if (product(shape) === 0) throw new InputError(`${path}: the shape is ${shapeText(file)}, so there is no data.`)
  if (samples > LIMITS.samples || channels * length > LIMITS.valuesPerSample) {
    const limits = `${formatCount(LIMITS.samples)} samples of ${formatCount(LIMITS.valuesPerSample)} values each`
    throw new InputError(`${path}: the shape is ${shapeText(file)}; a dataset may have up to ${limits}.`)
  }
  return { samples, channels, length, image: rest.length === 2 ? [rest[0], rest[1]] : undefined }
}

function* readSignals(file: NpyFile): Generator<Float32Array> {
  const { samples, channels, length, image: [height, width] = [1, length] } = signalShape(file)
  const { bytes, number } = file.type
  if (!number) throw new InputError(`${file.path}: the array holds text, not numbers.`)
  const size = channels * length
  const perBlock = Math.min(samples, Math.ceil(BLOCK_BYTES / (size * bytes)))
  const view = new DataView(new ArrayBuffer(perBlock * size * bytes))

  for (let first = 0; first < samples; first += perBlock) {
    const count = Math.min(perBlock, samples - first)
    // In Fortran order the sample is the fastest axis, so a block is one run of the file for each point.
    const [runs, runLength] = file.isFortran ? [size, count] : [1, count * size]
    for (let run = 0; run < runs; run++) {
      const target = new Uint8Array(view.buffer, run * runLength * bytes, runLength * bytes)
      readElements(file, target, file.isFortran ? run * samples + first : first * size)
    }
    const [bySample, byChannel, byRow, byPoint] = file.isFortran
      ? [1, count, count * channels, count * channels * height]
      : [size, length, width, 1]
    for (let sample = 0; sample < count; sample++) {
      if (file.description === '<f4' && !file.isFortran) {
        yield new Float32Array(view.buffer, 4 * sample * size, size).slice()
        continue
      }
      const values = new Float32Array(size)
      for (let row = 0; row < channels * height; row++) {
        const start = sample * bySample + Math.floor(row / height) * byChannel + (row % height) * byRow
        for (let point = 0; point < width; point++) {
          values[row * width + point] = number(view, (start + point * byPoint) * bytes)
        }
      }
      yield values
    }
  }
}

export const readOneEach = (open: Opener, samples: number): string[] =>
  readList(open, (count) => count === samples, `one value for each of the ${formatCount(samples)} signals`)

/** From the labels, if any, and the number of samples: where each sample comes from. */
export type Describer = (labels: string[] | undefined, samples: number) => (sample: number) => Origin
type Origin = Pick<RawSample, 'group' | 'id' | 'session' | 'recording'>

export function* readArrays(
  arrays: Arrays,
  place: string,
  findings: Findings,
  describe?: Describer,
): Generator<RawSample> {
  const signals = arrays.signals()
  try {
    const { samples, channels, image } = signalShape(signals)
    const labels = arrays.labels && readOneEach(arrays.labels, samples)
    const originOf = describe?.(labels, samples)
    if (arrays.index) findings.cuts = readCuts(arrays.index, place)
    let sample = 0
    for (const values of readSignals(signals)) {
      const origin = originOf?.(sample) ?? { group: null }
      yield {
        values,
        channels,
        image,
        label: labels?.[sample] ?? null,
        ...origin,
        place: `${place}, sample ${sample++}`,
      }
    }
  } finally {
    closeSync(signals.descriptor)
  }
}
