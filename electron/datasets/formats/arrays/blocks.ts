// Takes samples out of an array whose axes are in any order, in bounded memory.
import { product } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { formatCount } from '#shared/format'
import { LIMITS } from '#shared/limits'
import type { SampleShape } from '#shared/samples/dataset'
import { bytesOf } from '../../../files/disk'
import { spillIn, type Spill } from './tree/bytes'
import { shapeText, type Node, type Numbers } from './tree/node'
import { readInto } from './tree/values'

/** `spare` is an axis of size 1 that stands for nothing. */
export type Axis = 'samples' | 'channels' | 'time' | 'height' | 'width' | 'spare'

/** No power of two, with which the steps through a block would all meet in one place of the processor's cache. */
const BLOCK_VALUES = 1_000_000
/** With more runs than this in a block, reading each costs more than copying the array once. */
const MOST_RUNS = 2000

export const USUAL_AXES: Partial<Record<number, Axis[]>> = {
  2: ['samples', 'time'],
  3: ['samples', 'channels', 'time'],
  4: ['samples', 'channels', 'height', 'width'],
}

export const wrongRank = (node: Node): InputError =>
  new InputError(
    `${node.place}: the shape is ${shapeText(node)}, but signals are [samples, channels, time] or [samples, time], and images [samples, channels, height, width].`,
  )

export function usualAxes(node: Node): Axis[] {
  const axes = USUAL_AXES[node.shape.length]
  if (!axes) throw wrongRank(node)
  return axes
}

/** 1 if there is no such axis. */
export const sizeAlong = (shape: readonly number[], axes: readonly Axis[], axis: Axis): number =>
  axes.includes(axis) ? shape[axes.indexOf(axis)] : 1

export function shapeUnder(node: Node, axes: readonly Axis[]): SampleShape & { samples: number } {
  const { place, shape } = node
  const size = (axis: Axis): number => sizeAlong(shape, axes, axis)
  const length = size('time') * size('height') * size('width')
  if (product(shape) === 0) throw new InputError(`${place}: the shape is ${shapeText(node)}, so there is no data.`)
  if (size('samples') > LIMITS.samples || size('channels') * length > LIMITS.valuesPerSample) {
    const limits = `${formatCount(LIMITS.samples)} samples of ${formatCount(LIMITS.valuesPerSample)} values each`
    throw new InputError(`${place}: the shape is ${shapeText(node)}; a dataset may have up to ${limits}.`)
  }
  const image: SampleShape['image'] = axes.includes('height') ? [size('height'), size('width')] : undefined
  return { samples: size('samples'), channels: size('channels'), length, image }
}

/** The array as it is stored: `outer` rows, in each of which every sample has a run of `inner` values. */
interface Storage {
  outer: number
  samples: number
  inner: number
  perBlock: number
}

/** Fills `block` with the same rows, cut down to `count` samples from `first`. */
type ReadBlock = (block: Float32Array, first: number, count: number) => void

function byRuns(node: Numbers, { outer, samples, inner }: Storage): ReadBlock {
  return (block, first, count) => {
    if (count === samples) return void readInto(node, block)
    const run = count * inner
    for (let row = 0; row < outer; row++) {
      readInto(node, block.subarray(row * run, (row + 1) * run), (row * samples + first) * inner)
    }
  }
}

/** Reads the array once in its own order, and writes each block's share of it to that block's place on disk. */
function byCopy(node: Numbers, { outer, samples, inner, perBlock }: Storage, spill: Spill): ReadBlock {
  const width = samples * inner
  const { read, write } = spill.reserve(4 * outer * width)
  const perTile = Math.floor(BLOCK_VALUES / width)
  const tile = new Float32Array(perTile * width)
  const share = new Float32Array(perTile * perBlock * inner)
  for (let top = 0; top < outer; top += perTile) {
    const rows = Math.min(perTile, outer - top)
    readInto(node, tile.subarray(0, rows * width), top * width)
    for (let first = 0; first < samples; first += perBlock) {
      const run = Math.min(perBlock, samples - first) * inner
      for (let row = 0, to = 0; row < rows; row++) {
        const from = row * width + first * inner
        for (let at = from; at < from + run; at++) share[to++] = tile[at]
      }
      write(bytesOf(share.subarray(0, rows * run)), 4 * (first * outer * inner + top * run))
    }
  }
  return (block, first) => read(bytesOf(block), 4 * first * outer * inner)
}

/** Sizes and steps are of channels, rows and points. */
function gather(block: Float32Array, start: number, sizes: number[], steps: number[]): Float32Array {
  const [channels, height, width] = sizes
  const [byChannel, byRow, byPoint] = steps
  const values = new Float32Array(channels * height * width)
  let to = 0
  for (let channel = 0; channel < channels; channel++) {
    for (let row = 0; row < height; row++) {
      let from = start + channel * byChannel + row * byRow
      for (let point = 0; point < width; point++, from += byPoint) values[to++] = block[from]
    }
  }
  return values
}

/** Each has one channel after the other. Call `shapeUnder` first, which checks their size. */
export function* samplesIn(node: Numbers, axes: readonly Axis[], scratch: string): Generator<Float32Array> {
  const shape = node.isFortran ? node.shape.toReversed() : node.shape
  const order = node.isFortran ? axes.toReversed() : axes
  const at = order.indexOf('samples')
  const samples = sizeAlong(shape, order, 'samples')
  const outer = product(shape.slice(0, Math.max(0, at)))
  const inner = product(shape.slice(at + 1))
  const size = outer * inner
  const perBlock = Math.min(samples, Math.ceil(BLOCK_VALUES / size))
  const storage = { outer, samples, inner, perBlock }
  const wanted: Axis[] = ['channels', 'height', order.includes('width') ? 'width' : 'time']
  const sizes = wanted.map((axis) => sizeAlong(shape, order, axis))
  const stepsIn = (count: number): number[] =>
    wanted.map((axis) =>
      product(shape.map((own, place) => (place === at ? count : own)).slice(order.indexOf(axis) + 1)),
    )
  const isInOrder =
    outer === 1 && stepsIn(1).every((step, axis) => sizes[axis] === 1 || step === product(sizes.slice(axis + 1)))

  const spill = spillIn(scratch)
  try {
    const isCopied = perBlock < samples && outer > MOST_RUNS && samples * inner <= BLOCK_VALUES
    const read = isCopied ? byCopy(node, storage, spill) : byRuns(node, storage)
    const block = new Float32Array(perBlock * size)
    for (let first = 0; first < samples; first += perBlock) {
      const count = Math.min(perBlock, samples - first)
      read(block.subarray(0, count * size), first, count)
      const steps = stepsIn(count)
      for (let sample = 0; sample < count; sample++) {
        yield isInOrder ? block.slice(sample * size, (sample + 1) * size) : gather(block, sample * inner, sizes, steps)
      }
    }
  } finally {
    spill.close()
  }
}
