// A PNG, a JPEG or a TIFF of one page, as a volume of depth 1.
import { setImmediate } from 'node:timers/promises'
import { InputError } from '#shared/errors'
import type { Triple } from '#shared/samples/volumes'
import type { PictureHead } from '../../pictures/picture'
import { lookAtPicture, readPicture, type Picture } from '../../pictures/read'
import { turn, turnedSize } from '../../pictures/turning'
import { coloursOf, holdsColours } from '../pictures/colours'
import { valuesOf } from '../pictures/legend'
import { snapped } from '../pictures/snap'
import { hidesStack } from '../pictures/stacks'
import { writePicture } from '../pictures/write'
import type { Opening, VolumeFile, VolumeFormat, Voxels } from './format'

/** As in ITU-R BT.601. */
const LUMA = [0.299, 0.587, 0.114]

interface Channels {
  count: number
  read(): Voxels[]
}

function greyFrom([red, green, blue]: Voxels[]): Voxels {
  return new Float32Array(red.length).map((_, at) => LUMA[0] * red[at] + LUMA[1] * green[at] + LUMA[2] * blue[at])
}

function ofImage(path: string, head: PictureHead, { pictures }: Opening): Channels {
  const read = (): Voxels[] => readPicture(path).planes
  if (pictures?.isColour === false && head.isColour) return { count: 1, read: () => [greyFrom(read())] }
  if (pictures?.isColour && head.channels === 1) {
    return { count: 3, read: () => read().flatMap((grey) => [grey, grey, grey]) }
  }
  return { count: head.channels, read }
}

function ofMask(path: string, head: PictureHead, { pictures }: Opening): Channels {
  const stored = (): Picture => readPicture(path, { indices: true })
  const masks = pictures?.masks
  if (!masks || !holdsColours(head)) return { count: head.hasPalette ? 1 : head.channels, read: () => stored().planes }
  function read(): Voxels[] {
    const colours = coloursOf(stored())
    return [valuesOf(masks?.classes ? snapped(colours, masks.classes) : colours.pixels, masks?.legend)]
  }
  return { count: 1, read }
}

/** A tool that does not know EXIF draws on the pixels as they are stored. Only the sizes can show that. */
function borrowedTurn(head: PictureHead, image: Opening['image']): number {
  const { height, width } = turnedSize(head, image?.turn ?? 1)
  const fitsOnlyTurned = height !== head.height && image?.size.join() === [1, height, width].join()
  return head.orientation === 1 && fitsOnlyTurned ? (image?.turn ?? 1) : 1
}

function noteOnTurn({ orientation }: PictureHead, borrowed: number, { image, part }: Opening): string[] {
  if (borrowed > 1) return ['Masks that fit their image only as it is stored are turned with it.']
  if (part === 'mask' && orientation === 1 && (image?.turn ?? 1) > 1) {
    return ['The masks of turned images are taken to be drawn on the upright picture. Check one in the preview.']
  }
  return orientation > 1 ? ['Pictures are turned as their EXIF says.'] : []
}

/** From ImageJ's or OME's description. A resolution in dots an inch is a printer's, and says nothing of the subject. */
async function spacingOf(path: string, { kind, orientation }: PictureHead): Promise<Triple | null> {
  if (kind !== 'TIFF') return null
  try {
    const file = (await import('./tiff/tiff')).openTiff(path)
    await file.close()
    if (!file.spacing) return null
    const [depth, height, width] = file.spacing
    const upright = turnedSize({ height, width }, orientation)
    return [depth, upright.height, upright.width]
  } catch (error) {
    // Some pictures are no volumes, such as those in CMYK. A real fault shows when the pixels are read.
    if (error instanceof InputError) return null
    throw error
  }
}

export async function openPicture(path: string, opening: Opening): Promise<VolumeFile> {
  if (hidesStack(path)) return (await import('./tiff/tiff')).openTiff(path)
  const head = lookAtPicture(path)
  const isImage = (opening.part ?? 'image') === 'image'
  const channels = isImage ? ofImage(path, head, opening) : ofMask(path, head, opening.part === 'mask' ? opening : {})
  const borrowed = isImage ? 1 : borrowedTurn(head, opening.image)
  const { height, width } = turnedSize(head, borrowed)
  const size: Triple = [1, height, width]
  const spacing = await spacingOf(path, head)
  const notes = noteOnTurn(head, borrowed, opening)
  if (isImage && head.hasAlpha) notes.push('The transparency of images is not read.')

  async function* planes(): AsyncGenerator<Voxels> {
    // Decoding does not yield, so others get their turn first.
    await setImmediate()
    for (const values of channels.read()) {
      yield turn({ values, height: head.height, width: head.width }, borrowed).values
    }
  }

  const writeLike: VolumeFile['writeLike'] = (target, volume) => writePicture(target, { size, spacing }, volume)
  return {
    ...{ place: path, channels: channels.count, size, spacing, affine: null, turn: head.orientation, notes },
    ...{ planes, writeLike, close() {} },
  }
}

const ofPictures = { open: openPicture, isPicture: () => true, writtenAs: '.png' }

export const PICTURE_FORMATS: readonly VolumeFormat[] = [
  { name: 'PNG', extensions: ['.png'], ...ofPictures },
  { name: 'JPEG', extensions: ['.jpg', '.jpeg', '.jpe', '.jfif'], ...ofPictures },
]
