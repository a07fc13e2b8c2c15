// Reads the frames of a DICOM image, one at a time.
import { InputError } from '#shared/errors'
import { formatBytes, plural } from '#shared/format'
import { swapBytes } from '../elements'
import type { Voxels } from '../format'
import { checkSize } from '../geometry'
import { CODECS } from './codecs'
import { channelsOf, fromHalved, fromPlanes, fromYbr, HALVED, PALETTE, paletteOf } from './colour'
import type { DicomImage } from './header'
import { DICOM_LIMITS } from './limits'
import { damaged, openBody, type Content } from './parse'
import { BIG_ENDIAN, packingOf } from './syntaxes'

export type VoxelType = new (length: number) => Voxels

const ITEM = 0xe000fffe
const ITEM_HEADER_BYTES = 8
const JPEG_START = 0xffd8
const MOST_FRAGMENTS = 2 ** 18
const GREY = ['MONOCHROME1', 'MONOCHROME2', PALETTE, '']
const COLOUR = ['RGB', 'YBR_FULL', HALVED]

export const isInverted = ({ photometric }: DicomImage): boolean => photometric === 'MONOCHROME1'

const frameBytesOf = ({ rows, columns, samples, bitsAllocated, photometric }: DicomImage): number =>
  (rows * columns * (photometric === HALVED ? 2 : samples) * bitsAllocated) / 8

/** Refuses what cannot be decoded, from the header alone. */
export function checkPixels(image: DicomImage): void {
  const { path, rows, columns, samples, bitsAllocated, photometric } = image
  packingOf(path, image.syntax)
  checkSize(path, samples, [1, rows, columns])
  const isKnown = (samples === 1 && GREY.includes(photometric)) || (samples === 3 && COLOUR.includes(photometric))
  if (!isKnown || !(photometric.startsWith('YBR') ? [8] : [8, 16, 32]).includes(bitsAllocated)) {
    const name = /^(MONO|RGB|YBR|PAL|HSV|ARGB|CMYK)[A-Z\d_ ]{0,13}$/.test(photometric) ? photometric : 'an unknown kind'
    throw new InputError(
      `${path}: its pixels are ${plural(samples, 'value')} of ${plural(bitsAllocated, 'bit')} in ${name}, which Foldwise does not decode. Convert it with: dcm2niix FOLDER`,
    )
  }
  if (frameBytesOf(image) > DICOM_LIMITS.frameBytes) {
    throw new InputError(`${path}: a frame may be up to ${formatBytes(DICOM_LIMITS.frameBytes)}.`)
  }
}

function storedRange({ bitsStored, isSigned, photometric }: DicomImage): [least: number, most: number] {
  if (photometric === PALETTE) return [0, 255]
  return isSigned ? [-(2 ** (bitsStored - 1)), 2 ** (bitsStored - 1) - 1] : [0, 2 ** bitsStored - 1]
}

/** The smallest that holds whatever these images could give. */
export function typeFor(images: readonly DicomImage[]): VoxelType {
  let least = 0
  let most = 0
  for (const image of images) {
    for (const { slope, intercept } of image.frames) {
      if (!Number.isInteger(slope) || !Number.isInteger(intercept)) return Float32Array
      const ends = storedRange(image).map((value) => value * slope + intercept)
      least = Math.min(least, ...ends)
      most = Math.max(most, ...ends)
    }
  }
  if (least === 0 && most < 2 ** 16) return most < 2 ** 8 ? Uint8Array : Uint16Array
  return least >= -(2 ** 15) && most < 2 ** 15 ? Int16Array : Float32Array
}

type Fragment = [offset: number, length: number]

/** The first item is a table of offsets, which writers may leave empty. */
function fragmentsByFrame({ path, pixels, frames }: DicomImage, content: Content): Fragment[][] {
  const items: { fragment: Fragment; startsJpeg: boolean }[] = []
  for (let at = pixels.offset; ;) {
    const head = content.bytesAt(at, ITEM_HEADER_BYTES + 2)
    if (head.length < ITEM_HEADER_BYTES || head.readUInt32LE() !== ITEM) break
    const length = head.readUInt32LE(4)
    at += ITEM_HEADER_BYTES + length
    if (at > content.size) throw damaged(path, 'it ends inside its pixels')
    if (items.length === MOST_FRAGMENTS) throw damaged(path, 'its pixels are in too many fragments')
    items.push({ fragment: [at - length, length], startsJpeg: length >= 2 && head.readUInt16BE(8) === JPEG_START })
  }
  const byFrame: Fragment[][] = []
  for (const { fragment, startsJpeg } of items.slice(1)) {
    const isNext = items.length - 1 === frames.length || (startsJpeg && frames.length > 1)
    if (isNext || byFrame.length === 0) byFrame.push([])
    byFrame[byFrame.length - 1].push(fragment)
  }
  if (byFrame.length === frames.length) return byFrame
  throw damaged(path, `it has the pixels of ${plural(byFrame.length, 'frame')}, and should have ${frames.length}`)
}

function nativeFrame(image: DicomImage, content: Content, index: number): Uint8Array {
  const { path, pixels, frames, bitsAllocated, samples, syntax } = image
  const length = frameBytesOf(image)
  if (frames.length * length > Math.min(pixels.length ?? 0, content.size - pixels.offset)) {
    throw damaged(path, 'it has fewer pixels than its header promises')
  }
  const bytes = bitsAllocated / 8
  const at = index * length
  let stored: Uint8Array
  if (syntax === BIG_ENDIAN && bytes === 1 && pixels.isWords) {
    // Bytes that are stored as words are swapped in pairs, and a frame may start inside one.
    const words = Buffer.alloc(length + 2 + (length % 2))
    content.bytesAt(pixels.offset + at - (at % 2), words.length).copy(words)
    stored = new Uint8Array(words.swap16().subarray(at % 2, (at % 2) + length))
  } else {
    stored = content.bytesAt(pixels.offset + at, length)
    if (syntax === BIG_ENDIAN) swapBytes(stored, { kind: 'uint', bytes })
  }
  if (image.photometric === HALVED) return fromHalved(stored)
  return samples > 1 && image.isPlanar ? fromPlanes(stored, bytes) : stored
}

/** Only the stored bits count: the others may hold an overlay, or lack the sign. */
function rescale(image: DicomImage, bytes: Uint8Array, Type: VoxelType, slope: number, intercept: number): Voxels {
  const { bitsAllocated, bitsStored, highBit, isSigned } = image
  const View = [Uint8Array, Uint16Array, Uint32Array][bitsAllocated >> 4]
  const stored = new View(bytes.buffer as ArrayBuffer, bytes.byteOffset, bytes.length / View.BYTES_PER_ELEMENT)
  const values = new Type(stored.length)
  const up = 31 - highBit
  const down = 32 - bitsStored
  if (isSigned) for (let at = 0; at < stored.length; at++) values[at] = ((stored[at] << up) >> down) * slope + intercept
  else for (let at = 0; at < stored.length; at++) values[at] = ((stored[at] << up) >>> down) * slope + intercept
  return values
}

export interface Frames {
  /** Rescaled, with the colours of a pixel together. */
  read(index: number): Voxels
  close(): void
}

/** Unless it is a mask, an image in which the least value is white is inverted. */
export function openFrames(image: DicomImage, Type: VoxelType, isMask = false): Frames {
  const { path, photometric } = image
  const packing = packingOf(path, image.syntax)
  const palette = photometric === PALETTE ? paletteOf(image) : undefined
  const content = openBody(image)
  let fragments: Fragment[][] | undefined

  function bytesOfFrame(index: number): Uint8Array {
    if (packing === 'none') return nativeFrame(image, content, index)
    fragments ??= fragmentsByFrame(image, content)
    if (fragments[index].reduce((total, [, length]) => total + length, 0) > DICOM_LIMITS.frameBytes) {
      throw new InputError(`${path}: a frame may be up to ${formatBytes(DICOM_LIMITS.frameBytes)}.`)
    }
    return CODECS[packing](image, Buffer.concat(fragments[index].map((fragment) => content.bytesAt(...fragment))))
  }

  function read(index: number): Voxels {
    const stored = bytesOfFrame(index)
    if (palette) {
      const values = new Type(image.rows * image.columns * channelsOf(image))
      values.set(palette(rescale(image, stored, Float32Array, 1, 0)))
      return values
    }
    const bytes = photometric.startsWith('YBR') && packing !== 'JPEG' ? fromYbr(stored) : stored
    const { slope, intercept } = image.frames[index]
    const [least, most] = storedRange(image)
    return isInverted(image) && !isMask
      ? rescale(image, bytes, Type, -slope, (least + most) * slope + intercept)
      : rescale(image, bytes, Type, slope, intercept)
  }
  return { read, close: () => content.close() }
}
