// Puts one plane together from the strips or tiles of a page.
import { InputError, messageOf } from '#shared/errors'
import { swapBytes, toVoxels } from '../elements'
import type { Voxels } from '../format'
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

function spreadBits(bytes: Uint8Array, rowBytes: number, row: number): Uint8Array {
  const output = new Uint8Array((bytes.length / rowBytes) * row)
  for (let start = 0, at = 0; start < bytes.length; start += rowBytes) {
    for (let i = 0; i < row; i++) output[at++] = (bytes[start + (i >> 3)] >> (7 - (i & 7))) & 1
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
    bytes = page.unpack(packed, segments.height * rowBytes).subarray(0, rows * rowBytes)
  } catch (error) {
    throw new InputError(`${place}: its compressed data is damaged (${messageOf(error)}).`, { cause: error })
  }
  if (bytes.length < rows * rowBytes) throw new InputError(`${place}: its compressed data ends early.`)
  if (page.bits === 1) return spreadBits(bytes, rowBytes, segments.width * interleaved)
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

export function readPlane(tiff: Tiff, page: Page, sample: number): Voxels {
  const { height, width, interleaved, segments, element } = page
  const { bytes } = element
  const plane = new Uint8Array(height * width * bytes)
  let index = interleaved > 1 ? 0 : (sample * segments.offsets.length) / page.samples
  for (let top = 0; top < height; top += segments.height) {
    const rows = Math.min(segments.height, height - top)
    for (let left = 0; left < width; left += segments.width) {
      const all = readSegment(tiff, page, index++, rows)
      const values = interleaved > 1 ? pickSample(all, bytes, interleaved, sample) : all
      if (segments.width === width) {
        plane.set(values, top * width * bytes)
        continue
      }
      const kept = Math.min(segments.width, width - left) * bytes
      for (let row = 0, from = 0; row < rows; row++, from += segments.width * bytes) {
        plane.set(values.subarray(from, from + kept), ((top + row) * width + left) * bytes)
      }
    }
  }
  return toVoxels(plane, element)
}
