// Samples from NumPy arrays, wherever those are kept.
import { closeSync } from 'node:fs'
import { product, range } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { formatCount, quote } from '#shared/format'
import { LIMITS } from '#shared/limits'
import type { SampleShape } from '#shared/samples/dataset'
import { readElements, type NpyFile } from '../../../files/npy'
import { joinCells } from '../../labels/cells'
import type { Findings, RawSample } from '../reader'

const BLOCK_BYTES = 64 * 2 ** 20

export type Opener = () => NpyFile
export interface Arrays {
  signals: Opener
  /** By name. */
  labels?: ReadonlyMap<string, Opener>
  index?: Opener
}

const shapeText = ({ shape }: NpyFile): string => `[${shape.join(', ')}]`

/** An array that lists something else than was expected. */
export class WrongShape extends InputError {}

/** In the order of the file. */
function textsIn(file: NpyFile): string[] {
  const count = product(file.shape)
  const { bytes, text } = file.type
  const perBlock = Math.min(count, Math.floor(BLOCK_BYTES / bytes))
  const view = new DataView(new ArrayBuffer(perBlock * bytes))
  return Array.from({ length: count }, (_, index) => {
    if (index % perBlock === 0) {
      readElements(file, new Uint8Array(view.buffer, 0, Math.min(perBlock, count - index) * bytes), index)
    }
    return text(view, (index % perBlock) * bytes)
  })
}

function using<Value>(open: Opener, read: (file: NpyFile) => Value): Value {
  const file = open()
  try {
    return read(file)
  } finally {
    closeSync(file.descriptor)
  }
}

function listIn(file: NpyFile, fits: (count: number) => boolean, expected: string): string[] {
  if (fits(product(file.shape)) && file.shape.filter((size) => size > 1).length <= 1) return textsIn(file)
  throw new WrongShape(`${file.path}: the shape is ${shapeText(file)}, but it should list ${expected}.`)
}

const oneEachIn = (file: NpyFile, samples: number): string[] =>
  listIn(file, (count) => count === samples, `one value for each of the ${formatCount(samples)} signals`)

/** Each column of [samples, targets], or the one of [samples]. */
function columnsIn(file: NpyFile, samples: number): string[][] {
  const [rows, targets] = file.shape
  if (file.shape.length !== 2 || rows !== samples || targets < 2) return [oneEachIn(file, samples)]
  if (targets > LIMITS.targets || rows * targets > LIMITS.targetValues) {
    throw new InputError(
      `${file.path}: the shape is ${shapeText(file)}; there may be up to ${formatCount(LIMITS.targets)} targets, and ${formatCount(LIMITS.targetValues)} values of them in all.`,
    )
  }
  const texts = textsIn(file)
  return range(targets).map((target) =>
    range(rows).map((row) => texts[file.isFortran ? target * rows + row : row * targets + target]),
  )
}

function readLabels(arrays: ReadonlyMap<string, Opener>, samples: number, findings: Findings): string[] {
  const named = [...arrays].flatMap(([array, open]) => {
    const name = arrays.size > 1 ? array : 'target'
    const columns = using(open, (file) => columnsIn(file, samples))
    return columns.map((cells, place) => ({ name: columns.length > 1 ? `${name}${place + 1}` : name, cells }))
  })
  findings.labelNames = named.map(({ name }) => name)
  return range(samples).map((sample) => joinCells(named.map(({ cells }) => cells[sample])))
}

function readCuts(open: Opener, place: string): number[] {
  const texts = using(open, (file) =>
    listIn(file, (count) => count <= LIMITS.folds, `up to ${LIMITS.folds} cut positions`),
  )
  return texts.map((text) => {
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

export const readOneEach = (open: Opener, samples: number): string[] => using(open, (file) => oneEachIn(file, samples))

/** From the labels, if any, and the number of samples: where each sample comes from. */
export type Describer = (labels: string[] | undefined, samples: number) => (sample: number) => Origin
type Origin = Pick<RawSample, 'group' | 'id' | 'session' | 'recording' | 'cells'>

export function* readArrays(
  arrays: Arrays,
  place: string,
  findings: Findings,
  describe?: Describer,
): Generator<RawSample> {
  const signals = arrays.signals()
  try {
    const { samples, channels, image } = signalShape(signals)
    const labels = arrays.labels && readLabels(arrays.labels, samples, findings)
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
