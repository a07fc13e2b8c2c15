// What every decoder of pictures gives, and the limits that all of them keep.
import { InputError, messageOf } from '#shared/errors'
import { formatBytes, formatCount } from '#shared/format'
import { LIMITS } from '#shared/limits'
import type { Voxels } from '../volumes/formats/format'

export const PICTURE_LIMITS = {
  pixels: LIMITS.planeVoxels,
  side: 2 ** 16,
  /** Of a PNG or JPEG file, and of any picture once it is decoded. */
  bytes: 2 ** 29,
  channels: 16,
  /** Each scan of a progressive JPEG goes over the whole picture. Encoders write about ten. */
  scans: 100,
} as const

/** What a file's header says. */
export interface PictureHead {
  kind: 'PNG' | 'JPEG' | 'TIFF'
  height: number
  width: number
  /** As EXIF numbers them, from 1 for upright to 8. */
  orientation: number
  /** Without alpha. A palette counts as three. */
  channels: number
  bits: number
  /** The value of full brightness. Null for floats, signed numbers and 32 bits, which are measurements. */
  white: number | null
  /** Whether the channels are red, green and blue. */
  isColour: boolean
  hasPalette: boolean
  hasAlpha: boolean
  /** Over 1 where a TIFF's pages are the channels. */
  pages: number
}

/** All that is needed to bring pictures to one form. A format without a notion of the rest leaves it out. */
export type PictureFacts = Pick<PictureHead, 'height' | 'width' | 'channels' | 'white'> &
  Partial<Pick<PictureHead, 'kind' | 'orientation' | 'isColour' | 'hasAlpha' | 'pages'>>

export const isColour = (facts: PictureFacts): boolean => facts.isColour ?? facts.channels === 3

/** Row by row as stored, with `step` values for each pixel: the channels, then alpha, then perhaps some without a meaning. */
export interface Pixels {
  values: Voxels
  step: number
  /** Red, green and blue for each index, if the values are indices. */
  palette?: Uint8Array
  /** The alpha of the first indices. The others are opaque. */
  paletteAlpha?: Uint8Array
  /** Whether 0 is white. */
  isInverted?: boolean
}

/** `head` has the size as stored. */
export interface OpenPicture {
  head: PictureHead
  decode: () => Pixels
}

export function checkPictureSize(place: string, height: number, width: number, bytesPerPixel: number): void {
  if (height < 1 || width < 1) throw damaged(place, `its size is given as ${height} × ${width}`)
  if (height * width > PICTURE_LIMITS.pixels || Math.max(height, width) > PICTURE_LIMITS.side) {
    throw new InputError(
      `${place}: it has ${height} × ${width} pixels, and the most is ${formatCount(PICTURE_LIMITS.pixels)}, or ${formatCount(PICTURE_LIMITS.side)} on a side. Scale it down, or cut it into tiles.`,
    )
  }
  if (height * width * bytesPerPixel > PICTURE_LIMITS.bytes) {
    throw new InputError(
      `${place}: its pixels take over ${formatBytes(PICTURE_LIMITS.bytes)}. Scale it down, or cut it into tiles.`,
    )
  }
}

export const damaged = (place: string, why: string, options?: ErrorOptions): InputError =>
  new InputError(`${place}: this picture is damaged: ${why}. Replace or remove it.`, options)

export const undecodable = (place: string, error: unknown): InputError =>
  damaged(place, `its data cannot be decoded (${messageOf(error)})`, { cause: error })

/** A new array of the same type. */
export const arrayLike = (values: Voxels, length: number): Voxels =>
  new (values.constructor as new (length: number) => Voxels)(length)
