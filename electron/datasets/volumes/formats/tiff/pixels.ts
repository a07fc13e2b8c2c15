// Puts planes together from the strips or tiles of a page.
import { bytesOf } from '#electron/files/disk'
import { InputError, messageOf } from '#shared/errors'
import { swapBytes, toVoxels } from '../elements'
import type { Voxels } from '../format'
import { unpackBits } from './bits'
import { bytesAt, type Tiff } from './directories'
import type { Page } from './page'

const UNSIGNED = { 1: Uint8Array, 2: Uint16Array, 4: Uint32Array }

/** Each value is stored as its difference from the one `step` before it in the row. */
function addUp(bytes: Uint8Array, width: number, rowBytes: number, step: number): void {
  const { buffer, byteOffset } = bytes
  const count = bytes.length / width
  const row = rowBytes / width
  if (width === 8) {
    const values = new BigUint64Array(buffer, byteOffset, count)
    for (let i = 0; i < count; i++) if (i % row >= step) values[i] += values[i - step]
    return
  }
  const values = new UNSIGNED[width as 1 | 2 | 4](buffer as ArrayBuffer, byteOffset, count)
  for (let start = 0; start < count; start += row) {
    for (let i = start + step; i < start + row; i++) values[i] += values[i - step]
  }
}

/** The predictor for floats sorts the bytes of a row by rank, the highest first, whatever the file's byte order. */
function regroup(bytes: Uint8Array, width: number, rowBytes: number): Uint8Array {
  const output = new Uint8Array(bytes.length)
  const row = rowBytes / width
  for (let start = 0; start < bytes.length; start += rowBytes) {
    for (let rank = 0; rank < width; rank++) {
      for (let i = 0; i < row; i++) output[start + i * width + width - 1 - rank] = bytes[start + rank * row + i]
    }
  }
  return output
}

/** The first rows of a segment, as little-endian values. */
function readSegment(tiff: Tiff, page: Page, index: number, rows: number): Uint8Array {
  const { place, element, interleaved, predictor, segments } = page
  const { rowBytes } = segments
  const packed = bytesAt(tiff, place, segments.offsets[index], segments.lengths[index])
  let bytes: Uint8Array
  try {
    bytes = page.unpack(packed, segments.height * rowBytes, rows * rowBytes).subarray(0, rows * rowBytes)
  } catch (error) {
    if (error instanceof InputError) throw error
    throw new InputError(`${place}: its compressed data is damaged (${messageOf(error)}).`, { cause: error })
  }
  if (bytes.length < rows * rowBytes) throw new InputError(`${place}: its compressed data ends early.`)
  if (page.bits % 8 !== 0) return bytesOf(unpackBits(bytes, page.bits, rowBytes, segments.width * interleaved))
  if (predictor === 3) {
    addUp(bytes, 1, rowBytes, interleaved)
    return regroup(bytes, element.bytes, rowBytes)
  }
  if (!tiff.isLittleEndian) swapBytes(bytes, element)
  if (predictor === 2) addUp(bytes, element.bytes, rowBytes, interleaved)
  return bytes
}

function pickSample(bytes: Uint8Array, width: number, samples: number, sample: number): Uint8Array {
  const output = new Uint8Array(bytes.length / samples)
  for (let to = 0, from = sample * width; to < output.length; from += samples * width) {
    for (let i = 0; i < width; i++) output[to++] = bytes[from + i]
  }
  return output
}

/** The segments from `first` on, which cover the page once. `kept` gives the `pixelBytes` of each pixel that are wanted. */
function assemble(
  tiff: Tiff,
  page: Page,
  first: number,
  pixelBytes: number,
  kept: (segment: Uint8Array) => Uint8Array = (segment) => segment,
): Uint8Array {
  const { height, width, segments } = page
  const plane = new Uint8Array(height * width * pixelBytes)
  let index = first
  for (let top = 0; top < height; top += segments.height) {
    const rows = Math.min(segments.height, height - top)
    for (let left = 0; left < width; left += segments.width) {
      const values = kept(readSegment(tiff, page, index++, rows))
      if (segments.width === width) {
        plane.set(values, top * width * pixelBytes)
        continue
      }
      const inside = Math.min(segments.width, width - left) * pixelBytes
      for (let row = 0, from = 0; row < rows; row++, from += segments.width * pixelBytes) {
        plane.set(values.subarray(from, from + inside), ((top + row) * width + left) * pixelBytes)
      }
    }
  }
  return plane
}

function planeBytes(tiff: Tiff, page: Page, sample: number): Uint8Array {
  const { interleaved, segments, samples } = page
  const { bytes } = page.element
  if (interleaved === 1) return assemble(tiff, page, (sample * segments.offsets.length) / samples, bytes)
  return assemble(tiff, page, 0, bytes, (segment) => pickSample(segment, bytes, interleaved, sample))
}

export const readPlane = (tiff: Tiff, page: Page, sample: number): Voxels =>
  toVoxels(planeBytes(tiff, page, sample), page.element)

/** Every sample of a page, with those of a pixel side by side. */
export function readSamples(tiff: Tiff, page: Page): Voxels {
  const { height, width, samples, interleaved, element } = page
  const pixelBytes = samples * element.bytes
  if (interleaved === samples) return toVoxels(assemble(tiff, page, 0, pixelBytes), element)
  const all = new Uint8Array(height * width * pixelBytes)
  for (let sample = 0; sample < samples; sample++) {
    const plane = planeBytes(tiff, page, sample)
    for (let from = 0, to = sample * element.bytes; from < plane.length; to += pixelBytes) {
      for (let i = 0; i < element.bytes; i++) all[to + i] = plane[from++]
    }
  }
  return toVoxels(all, element)
}
