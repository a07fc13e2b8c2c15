// Reads an HDF5 dataset of numbers as a flat run of elements.
import type { Dataset } from 'h5wasm/node'
import { product } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { formatBytes } from '#shared/format'
import { blaming, checkStorage } from '../../../volumes/formats/hdf5/file'
import { allocateSlab, type Library } from '../../../volumes/formats/hdf5/library'
import type { ReadBytes, Spill } from './bytes'
import { ARRAY_LIMITS } from './limits'
import type { Numbers } from './node'

const BOX_BYTES = 2 ** 22
/** HDF5 keeps some kilobytes for each chunk that one read touches. */
const BOX_CHUNKS = 1024

export interface Hdf5Context {
  path: string
  size: number
  library: Library
  spill: Spill | undefined
}

interface Box {
  offset: number[]
  count: number[]
}

export const asking = <Value>({ library }: Hdf5Context, place: string, work: () => Value): Value =>
  blaming(place, () => library.run(work))

/** Before any value is read. */
export function checkDataset(context: Hdf5Context, dataset: Dataset, place: string): void {
  asking(context, place, () => checkStorage(place, dataset))
  const bytes = product(dataset.shape ?? []) * dataset.metadata.size
  if (bytes > Math.max(ARRAY_LIMITS.unstoredBytes, ARRAY_LIMITS.ratio * context.size)) {
    throw new InputError(`${place}: it claims ${formatBytes(bytes)}, which the file cannot hold.`)
  }
}

const stridesOf = (shape: number[]): number[] => shape.map((_, axis) => product(shape.slice(axis + 1)))

/** The largest box that starts at this element, is one run, and has no more than `most` elements. */
function runAt(shape: number[], start: number, most: number): Box {
  const strides = stridesOf(shape)
  const offset = strides.map((stride, axis) => Math.floor(start / stride) % shape[axis])
  const along = strides.findIndex((stride) => start % stride === 0 && stride <= most)
  const count = shape.map((size, axis) => (axis < along ? 1 : size))
  if (along >= 0) count[along] = Math.min(shape[along] - offset[along], Math.floor(most / strides[along]))
  return { offset, count }
}

/** Boxes of whole chunks, which are as long as they can be along the fastest axes. */
function* chunkBoxes(shape: number[], chunks: number[], bytes: number): Generator<Box> {
  const sides = chunks.map((side, axis) => Math.min(side, shape[axis]))
  let room = Math.min(BOX_CHUNKS, BOX_BYTES / (product(sides) * bytes))
  for (let axis = shape.length - 1; axis >= 0; axis--) {
    const taken = Math.max(1, Math.min(Math.floor(room), Math.ceil(shape[axis] / sides[axis])))
    sides[axis] *= taken
    room /= taken
  }
  const grid = shape.map((size, axis) => Math.ceil(size / sides[axis]))
  for (let index = 0; index < product(grid); index++) {
    const offset = runAt(grid, index, 1).offset.map((step, axis) => step * sides[axis])
    yield { offset, count: offset.map((start, axis) => Math.min(sides[axis], shape[axis] - start)) }
  }
}

export function datasetReader(context: Hdf5Context, dataset: Dataset, place: string): Numbers['read'] {
  const { size: bytes, chunks } = dataset.metadata
  const shape = dataset.shape ?? []
  const total = product(shape) * bytes

  function withBox({ offset, count }: Box, use: (values: Uint8Array) => void): void {
    const length = product(count) * bytes
    const slab = blaming(place, () => allocateSlab(context.library, length))
    try {
      // Where nothing was ever written, HDF5 may leave the memory as it is.
      slab.bytes(0, length).fill(0)
      blaming(place, () => slab.transfer('get', dataset, offset, count))
      use(slab.bytes(0, length))
    } finally {
      slab.free()
    }
  }

  const direct: ReadBytes = (target, position) => {
    for (let done = 0; done < target.length;) {
      const most = Math.floor(Math.min(BOX_BYTES, target.length - done) / bytes)
      withBox(runAt(shape, (position + done) / bytes, most), (values) => {
        target.set(values, done)
        done += values.length
      })
    }
  }

  /** Each chunk is unpacked once, however the array is then read. */
  function unpack(sides: number[], { reserve }: Spill): ReadBytes {
    const { read, write } = reserve(total)
    const strides = stridesOf(shape)
    for (const box of chunkBoxes(shape, sides, bytes)) {
      const lastCut = box.count.findLastIndex((size, axis) => size < shape[axis])
      const run = product(box.count.slice(Math.max(0, lastCut))) * bytes
      withBox(box, (values) => {
        for (let at = 0; at < values.length; at += run) {
          const within = runAt(box.count, at / bytes, 1).offset
          const start = strides.reduce((sum, stride, axis) => sum + stride * (box.offset[axis] + within[axis]), 0)
          write(values.subarray(at, at + run), start * bytes)
        }
      })
    }
    return read
  }

  /** While it is read in its own order, whole layers of chunks are kept in memory, if they fit. */
  function byLayers(sides: number[], spill: Spill): ReadBytes {
    const layerBytes = (total / shape[0]) * Math.min(sides[0], shape[0])
    const layerChunks = product(shape.slice(1).map((size, axis) => Math.ceil(size / sides[axis + 1])))
    const layers = Math.floor(Math.min(BOX_BYTES / layerBytes, BOX_CHUNKS / layerChunks))
    const kept = new Uint8Array(Math.min(total, layers * layerBytes))
    let from = 0
    let to = 0
    let unpacked: ReadBytes | undefined
    return (target, position) => {
      if (layers === 0 || position < from || position > to) unpacked ??= unpack(sides, spill)
      if (unpacked) return unpacked(target, position)
      for (let done = 0; done < target.length;) {
        if (position + done === to) {
          from = to
          to = Math.min(total, from + kept.length)
          direct(kept.subarray(0, to - from), from)
        }
        const part = kept.subarray(position + done - from, Math.min(to, position + target.length) - from)
        target.set(part, done)
        done += part.length
      }
    }
  }

  let read: ReadBytes | undefined
  return (target, start) => {
    if (!read) checkDataset(context, dataset, place)
    read ??= chunks && context.spill && total > 0 ? byLayers(chunks, context.spill) : direct

    read(target, start * bytes)
  }
}
