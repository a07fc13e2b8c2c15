// PNG, JPEG and TIFF files, each one sample.
import { InputError } from '#shared/errors'
import { PICTURE_EXTENSIONS, readPixels } from '../../pictures/read'
import type { FileSample, Format, SampleContext } from '../format'
import { pictureSample } from './sample'
import { damagedSample, readAlone } from './single'
import { DROP_ADVICE, goesOnAfterDamage, surveyPictures } from './survey'

const decodeSample = (path: string, context: SampleContext): FileSample =>
  pictureSample(path, readPixels(path), context)

function readSample(path: string, context: SampleContext): FileSample {
  try {
    return decodeSample(path, context)
  } catch (error) {
    const form = context.findings.pictures
    if (!(error instanceof InputError) || !form) throw error
    if (!goesOnAfterDamage(context.source)) throw new InputError(`${error.message} ${DROP_ADVICE}`, { cause: error })
    return damagedSample(form, error.message)
  }
}

const pictureFormat: Format = {
  name: 'pictures',
  extensions: PICTURE_EXTENSIONS,
  family: 'pictures',
  settings: ['imageSize'],
  read: (source, findings) => readAlone(source, findings, decodeSample),
  readSample,
  survey: surveyPictures,
}

export const IMAGE_FORMATS: readonly Format[] = [pictureFormat]
