// PNG, JPEG and TIFF files, each one sample.
import { basename } from 'node:path'
import { InputError } from '#shared/errors'
import { PICTURE_EXTENSIONS, readPixels } from '../../pictures/read'
import { Units } from '../../recordings/units'
import type { FileSample, Format, SampleContext } from '../format'
import { mayLackLabels, type Findings, type RawSample, type Source } from '../reader'
import { areaOf } from './form'
import { pictureSample } from './sample'
import { DROP_ADVICE, goesOnAfterDamage, surveyPictures } from './survey'

function readSample(path: string, context: SampleContext): FileSample {
  try {
    return pictureSample(path, readPixels(path), context)
  } catch (error) {
    const form = context.findings.pictures
    if (!(error instanceof InputError) || !form) throw error
    if (!goesOnAfterDamage(context.source)) throw new InputError(`${error.message} ${DROP_ADVICE}`, { cause: error })
    const values = new Float32Array(form.channels * areaOf(form)).fill(NaN)
    return { values, channels: form.channels, image: [form.height, form.width], problem: error.message }
  }
}

function* readAlone(source: Source, findings: Findings): Generator<RawSample> {
  const { path } = source
  const name = basename(path)
  surveyPictures([{ path, name }], source, findings)
  if (!mayLackLabels(source)) {
    throw new InputError(
      `${path}: a picture is one sample. Choose a folder with a folder for each class, or a manifest.`,
    )
  }
  const given = { label: null, group: null }
  const context = { source, findings, notes: new Set<string>(), units: new Units(), given }
  yield { ...pictureSample(path, readPixels(path), context), ...given, place: path, origin: [name] }
  findings.notes.push(...context.notes)
}

const pictureFormat: Format = {
  name: 'pictures',
  extensions: PICTURE_EXTENSIONS,
  family: 'pictures',
  read: readAlone,
  readSample,
  survey: surveyPictures,
}

export const IMAGE_FORMATS: readonly Format[] = [pictureFormat]
