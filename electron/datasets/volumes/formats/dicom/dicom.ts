// A DICOM series as a volume: a folder of slices, or one file of one or many frames.
import { statSync } from 'node:fs'
import { setImmediate } from 'node:timers/promises'
import { InputError } from '#shared/errors'
import type { Opening, VolumeFile, VolumeFormat, Voxels } from '../format'
import { checkSize } from '../geometry'
import { writeNifti } from '../nifti/nifti'
import { headerFor } from '../nifti/placing'
import { channelOf } from '../raster/raster'
import { channelsOf } from './colour'
import { DICOM_EXTENSIONS, isDicomFile, treeUnder } from './files'
import { isImage, isPlaced, peek, readDicom, readImage, unreadContours, type DicomImage } from './header'
import { checkPixels, isInverted, openFrames, typeFor, type Frames } from './pixels'
import { chooseSeries, sizeOf } from './series'
import { stackOf } from './stack'

const isFolder = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false

export const INVERTED_NOTE = 'Images in MONOCHROME1 are inverted, so that white is the highest value in all.'

function imagesIn(path: string, given: readonly string[] | undefined): DicomImage[] {
  const files = given ?? (isFolder(path) ? treeUnder(path).dicom : undefined)
  if (!files) return [readImage(path)]
  const found = files.map((file) => readDicom(file))
  const images = found.filter(isImage)
  if (images.length > 0) return images
  const contours = found.find((own) => typeof own === 'string')
  if (contours) throw unreadContours(files[found.indexOf(contours)], contours)
  throw new InputError(`${path}: it holds no DICOM image.`)
}

function checkImages(images: readonly DicomImage[]): void {
  for (const image of images) {
    const { path, type } = image
    checkPixels(image)
    if (type.includes('MOSAIC')) {
      throw new InputError(
        `${path}: it is a Siemens mosaic, with all its slices in one picture. Convert it with: dcm2niix FOLDER`,
      )
    }
    if (channelsOf(image) !== channelsOf(images[0])) {
      throw new InputError(`${path}: of it and ${images[0].path}, one is in colour and the other is grey.`)
    }
  }
}

async function open(path: string, opening: Opening): Promise<VolumeFile> {
  const series = await chooseSeries(path, imagesIn(path, opening.files), opening)
  const images = [...new Set(series.slices.map(({ image }) => image))]
  checkImages(images)
  const { slices, spacing, affine, notes } = stackOf(path, series.slices)
  const size = sizeOf(series)
  const channels = channelsOf(images[0])
  checkSize(path, channels, size)
  const Type = typeFor(images)
  const isMask = opening.part === 'mask'
  if (series.note) notes.push(series.note)
  if (!isMask && images.some(isInverted)) notes.push(INVERTED_NOTE)
  if (images.some(({ hasModalityTable }) => hasModalityTable)) notes.push("DICOM's modality LUT is not applied.")

  async function* planes(): AsyncGenerator<Voxels> {
    let current: { image: DicomImage; frames: Frames } | undefined
    try {
      for (let channel = 0; channel < channels; channel++) {
        for (const { image, index } of slices) {
          if (current?.image !== image) {
            const frames = openFrames(image, Type, isMask)
            current?.frames.close()
            current = { image, frames }
          }
          const values = current.frames.read(index)
          yield channels > 1 ? channelOf(values, channel, channels) : values
          await setImmediate()
        }
      }
    } finally {
      current?.frames.close()
    }
  }

  const { patient, study } = images[0]
  return {
    place: path,
    channels,
    size,
    spacing,
    affine,
    notes,
    patient: { key: patient, study },
    planes,
    writeLike: (target, volume) => writeNifti(target, headerFor(size, spacing, affine), size, volume),
    close() {},
  }
}

/** An X-ray or a photograph, which lies nowhere in the patient. */
export function isPlainImage(path: string): boolean {
  const found = isFolder(path) ? undefined : peek(path)
  return isImage(found) && found.frames.length === 1 && !isPlaced(found)
}

export const dicomFormat: VolumeFormat = {
  name: 'DICOM',
  extensions: DICOM_EXTENSIONS,
  writtenAs: '.nii.gz',
  isOwn: (path) => isFolder(path) || isDicomFile(path),
  open,
  companionsOf: (path) => (isFolder(path) ? treeUnder(path).dicom : []),
}
