// Reads a picture of any kind. The kind is told by the first bytes, since many a .jpg is a PNG.
import { closeSync } from 'node:fs'
import { openFile, readAt } from '#electron/files/disk'
import { InputError } from '#shared/errors'
import type { Voxels } from '../volumes/formats/format'
import type { Source } from '../volumes/formats/tiff/directories'
import { openJpeg } from './jpeg'
import { damaged, type OpenPicture, type PictureHead, type Pixels } from './picture'
import { openPng } from './png'
import { openTiffPicture } from './tiff'
import { turn, turnedSize } from './turning'

export const PICTURE_EXTENSIONS = ['.png', '.jpg', '.jpeg', '.jpe', '.jfif', '.tif', '.tiff']

/** By the first bytes, in hexadecimal. */
const OPENERS: [RegExp, (source: Source) => OpenPicture][] = [
  [/^89504e470d0a1a0a/, openPng],
  [/^ffd8ff/, openJpeg],
  [/^(49492[ab]00|4d4d002[ab])/, openTiffPicture],
]

/** What downloads and phones put under a picture's name. */
const OTHER_KINDS: [RegExp, string][] = [
  [/^RIFF.{4}WEBP/s, 'WebP'],
  [/^GIF8/, 'GIF'],
  [/^BM/, 'BMP'],
  [/^.{4}ftypavi[fs]/s, 'AVIF'],
  [/^.{4}ftyp(hei|hev|m[is]f1)/s, 'HEIC'],
  [/^.{4}jP {2}/s, 'JPEG 2000'],
  [/^.{4}JXL /s, 'JPEG XL'],
]

function open(source: Source): OpenPicture {
  const { path, descriptor, size } = source
  const start = Buffer.alloc(16)
  readAt(descriptor, start, 0)
  const opener = OPENERS.find(([pattern]) => pattern.test(start.toString('hex')))?.[1]
  if (opener) return opener(source)
  const other = OTHER_KINDS.find(([pattern]) => pattern.test(start.toString('latin1')))?.[1]
  if (!other) throw damaged(path, size === 0 ? 'the file is empty' : 'it does not start as a PNG, JPEG or TIFF does')
  throw new InputError(
    `${path}: whatever its name, it is a picture in ${other}, which Foldwise cannot read. Convert it with: magick IN OUT.png`,
  )
}

function withPicture<Value>(path: string, use: (picture: OpenPicture) => Value): Value {
  const file = openFile(path)
  try {
    return use(open({ path, ...file }))
  } finally {
    closeSync(file.descriptor)
  }
}

const upright = (head: PictureHead): PictureHead => ({ ...head, ...turnedSize(head, head.orientation) })

/** Reads only the header. The size is that of the upright picture. */
export const lookAtPicture = (path: string): PictureHead => withPicture(path, ({ head }) => upright(head))

/** An index beyond the palette is black, as in libpng. */
function lookUp(indices: Voxels, palette: Uint8Array, alpha?: Uint8Array): Pixels {
  const step = alpha ? 4 : 3
  const values = new Uint8Array(indices.length * step)
  for (let i = 0; i < indices.length; i++) {
    const index = indices[i]
    for (let colour = 0; colour < 3; colour++) values[i * step + colour] = palette[index * 3 + colour] ?? 0
    if (alpha) values[i * step + 3] = alpha[index] ?? 255
  }
  return { values, step }
}

/** As a viewer shows them: with the palette's colours, and with 0 for black. */
function shown(pixels: Pixels, { channels, white }: PictureHead): Pixels {
  const { values, step, palette, paletteAlpha, isInverted } = pixels
  if (palette) return lookUp(values, palette, paletteAlpha)
  if (isInverted && white !== null) {
    for (let at = 0; at < values.length; at += step) {
      for (let i = at; i < at + channels; i++) values[i] = white - values[i]
    }
  }
  return { values, step }
}

/** Not yet turned, and with the size as stored, for those who make it smaller first. */
export const readPixels = (path: string): PictureHead & Pixels =>
  withPicture(path, ({ head, decode }) => ({ ...head, ...shown(decode(), head) }))

export interface Picture extends PictureHead {
  /** Upright, one for each channel, with the file's own values. */
  planes: Voxels[]
  alpha?: Voxels
  /** Red, green and blue for each index, if the one plane has indices. */
  palette?: Uint8Array
}

/** `indices` is for masks: it leaves a palette's indices as they are, and a TIFF in which 0 is white. */
export function readPicture(path: string, { indices = false } = {}): Picture {
  return withPicture(path, ({ head, decode }) => {
    const { height, width, orientation, channels, hasAlpha } = head
    const { values, step, palette } = indices ? decode() : shown(decode(), head)
    const plane = (offset: number): Voxels => turn({ values, height, width }, orientation, step, offset).values
    if (palette) return { ...upright(head), planes: [plane(0)], palette }
    const planes = Array.from({ length: channels }, (_, channel) => plane(channel))
    return { ...upright(head), planes, ...(hasAlpha && { alpha: plane(channels) }) }
  })
}
