// A JPEG's markers, which are checked before a library gets to decode it.
import { decode as decodeWithJpegJs } from 'jpeg-js'
import { InputError } from '#shared/errors'
import type { Source } from '../volumes/formats/tiff/directories'
import { bytesIn, type BytesAt } from './bytes'
import { hasExifPrefix, orientationIn, UPRIGHT } from './exif'
import { decodeWithMozjpeg } from './mozjpeg'
import { checkPictureSize, damaged, PICTURE_LIMITS, undecodable, type OpenPicture, type Pixels } from './picture'

const MARK = 0xff
const END = 0xd9
const SCAN = 0xda
const EXIF = 0xe1
/** Baseline, extended and progressive. */
const READ_FRAMES = [0xc0, 0xc1, 0xc2]
const OTHER_FRAMES: [markers: number[], name: string][] = [
  [[0xc3], 'lossless JPEG'],
  [[0xc5, 0xc6, 0xc7], 'hierarchical JPEG'],
  [[0xc9, 0xca, 0xcb, 0xcd, 0xce, 0xcf], 'JPEG with arithmetic coding'],
  [[0xf7], 'JPEG-LS'],
]
const CMYK = 4
/** jpeg-js takes about 28 bytes for each. */
const MOST_CMYK_PIXELS = 2 ** 25
/** A block of 8 by 8 takes at least one bit. */
const MOST_PIXELS_A_BYTE = 512

interface Frame {
  height: number
  width: number
  components: number
  orientation: number
}

/** Stuffed zeros, padding, restarts and the start have no length after them. */
const hasLength = (marker: number): boolean => marker > 1 && marker !== MARK && (marker < 0xd0 || marker > END)

function unread(place: string, name: string): InputError {
  return new InputError(`${place}: it is ${name}, which Foldwise cannot read. Convert it with: magick IN.jpg OUT.png`)
}

function frameIn(place: string, data: Buffer, size: number): Omit<Frame, 'orientation'> {
  if (data.length < 6) throw damaged(place, 'its header is too short')
  if (data[0] !== 8) throw unread(place, `a JPEG of ${data[0]} bits`)
  const frame = { height: data.readUInt16BE(1), width: data.readUInt16BE(3), components: data[5] }
  const pixels = frame.height * frame.width
  if (![1, 3, CMYK].includes(frame.components)) throw unread(place, `a JPEG of ${frame.components} channels`)
  checkPictureSize(place, frame.height, frame.width, 4)
  if (frame.components === CMYK && pixels > MOST_CMYK_PIXELS) throw unread(place, 'a very large JPEG in CMYK')
  if (pixels > size * MOST_PIXELS_A_BYTE) throw damaged(place, 'it has too little data for its size')
  return frame
}

/** Reads up to the first scan. */
function readFrame(place: string, bytesAt: BytesAt, size: number): Frame {
  let frame: Omit<Frame, 'orientation'> | undefined
  let orientation: number | undefined
  for (let at = 2; ;) {
    const [first, marker] = bytesAt(at, 2)
    if (first !== MARK || !hasLength(marker)) {
      at++
      continue
    }
    if (marker === SCAN) break
    const other = OTHER_FRAMES.find(([markers]) => markers.includes(marker))
    if (other) throw unread(place, other[1])
    const length = Math.max(bytesAt(at + 2, 2).readUInt16BE(), 2)
    const data = (): Buffer => bytesAt(at + 4, length - 2)
    if (READ_FRAMES.includes(marker)) frame ??= frameIn(place, data(), size)
    if (marker === EXIF && hasExifPrefix(data())) orientation ??= orientationIn(data())
    at += 2 + length
  }
  if (!frame) throw damaged(place, 'it has no header')
  return { ...frame, orientation: orientation ?? UPRIGHT }
}

/** Without what follows the picture, such as a phone's depth map or film. */
function upToEnd(place: string, bytes: Buffer): Buffer {
  let scans = 0
  let frames = 0
  for (let at = bytes.indexOf(MARK, 2); at >= 0; at = bytes.indexOf(MARK, at + 1)) {
    const marker = bytes[at + 1]
    if (marker === END) return bytes.subarray(0, at + 2)
    if (!hasLength(marker) || at + 4 > bytes.length) continue
    if (READ_FRAMES.includes(marker) && ++frames > 1) throw damaged(place, 'it has two headers')
    if (marker === SCAN && ++scans > PICTURE_LIMITS.scans) {
      throw unread(place, `a JPEG of over ${PICTURE_LIMITS.scans} scans`)
    }
    at += 1 + bytes.readUInt16BE(at + 2)
  }
  throw damaged(place, 'the file is cut short')
}

/** The build of MozJPEG cannot give CMYK, so the slower jpeg-js does. */
function decodeCmyk(bytes: Buffer): Uint8Array {
  try {
    return decodeWithJpegJs(bytes, { useTArray: true, tolerantDecoding: false, maxMemoryUsageInMB: 1024 }).data
  } catch (error) {
    // It trips over what a file lacks, with messages about its own variables.
    throw new Error('its tables or its scans are invalid', { cause: error })
  }
}

/** Gives red, green, blue and a fourth value for each pixel, also of a grey picture. `check` sees the size first. */
export function decodeJpeg(place: string, file: Buffer, check?: (frame: Frame) => void): Pixels & Frame {
  const bytes = upToEnd(place, file)
  const inMemory: BytesAt = (offset, length) => {
    if (offset + length > bytes.length) throw damaged(place, 'it has no data')
    return bytes.subarray(offset, offset + length)
  }
  const frame = readFrame(place, inMemory, bytes.length)
  check?.(frame)
  try {
    const values = frame.components === CMYK ? decodeCmyk(bytes) : decodeWithMozjpeg(bytes).values
    if (values.length !== frame.height * frame.width * 4) throw new Error('it is not of the size in its header')
    return { ...frame, values, step: 4 }
  } catch (error) {
    throw undecodable(place, error)
  }
}

export function openJpeg(source: Source): OpenPicture {
  const { path, size } = source
  const bytesAt = bytesIn(source)
  const { components, ...frame } = readFrame(path, bytesAt, size)
  const isColour = components > 1
  return {
    head: {
      kind: 'JPEG',
      ...frame,
      channels: isColour ? 3 : 1,
      bits: 8,
      white: 255,
      isColour,
      hasPalette: false,
      hasAlpha: false,
      pages: 1,
    },
    decode: () => decodeJpeg(path, bytesAt(0, size)),
  }
}
