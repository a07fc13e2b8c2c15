// What the formats of pictures share: a file that is given alone, and one that cannot be decoded.
import { basename } from 'node:path'
import { InputError } from '#shared/errors'
import type { PictureForm } from '#shared/samples/pictures'
import { Units } from '../../recordings/units'
import type { FileSample, SampleContext } from '../format'
import { mayLackLabels, type Findings, type RawSample, type Source } from '../reader'
import { areaOf } from './form'
import { surveyPictures } from './survey'

type Decode = (path: string, context: SampleContext) => FileSample

export function* readAlone(source: Source, findings: Findings, decode: Decode): Generator<RawSample> {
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
  yield { ...given, ...decode(path, context), place: path, origin: [name] }
  findings.notes.push(...context.notes)
}

export function damagedSample(form: PictureForm, problem: string): FileSample {
  const values = new Float32Array(form.channels * areaOf(form)).fill(NaN)
  return { values, channels: form.channels, image: [form.height, form.width], problem }
}
