// What the header of a DICOM image says of it as a picture.
import { InputError } from '#shared/errors'
import type { PictureFacts } from '../../../pictures/picture'
import { channelsOf } from './colour'
import { readImage, type DicomImage } from './header'
import { checkPixels } from './pixels'

export function readOneFrame(path: string): DicomImage {
  const image = readImage(path)
  checkPixels(image)
  if (image.frames.length === 1) return image
  throw new InputError(
    `${path}: it has ${image.frames.length} frames, and a sample is one picture. A volume needs a mask.`,
  )
}

/** Rescaled values are measurements, as CT's are. The others are shades, whose white depends on the bits. */
export function factsOf(image: DicomImage): PictureFacts {
  const { rows, columns, bitsStored, isSigned, samples, frames } = image
  const channels = channelsOf(image)
  const isMeasured = isSigned || bitsStored > 16 || frames[0].slope !== 1 || frames[0].intercept !== 0
  const white = channels > samples ? 255 : 2 ** bitsStored - 1
  return { height: rows, width: columns, channels, white: isMeasured ? null : white }
}
