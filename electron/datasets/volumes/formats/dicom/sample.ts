// A single DICOM image, such as an X-ray, as a sample to classify.
import { basename } from 'node:path'
import { InputError } from '#shared/errors'
import type { FileSample, Format, SampleContext } from '../../../formats/format'
import { pictureSample } from '../../../formats/images/sample'
import { damagedSample, readAlone } from '../../../formats/images/single'
import { goesOnAfterDamage, surveyPictures } from '../../../formats/images/survey'
import type { Findings } from '../../../formats/reader'
import { INVERTED_NOTE } from './dicom'
import { DICOM_EXTENSIONS, isDicomFile } from './files'
import { holdsNoImage, isImage, peek, type DicomImage } from './header'
import { PATIENT_NOTE, PATIENT_ROLE, pseudonyms } from './patient'
import { factsOf, readOneFrame } from './picture'
import { isInverted, openFrames, typeFor } from './pixels'

/** For each dataset that is being read. */
const namers = new WeakMap<Findings, ReturnType<typeof pseudonyms>>()

/** Where an anonymiser has left no patient, the images of one study still stay together. */
function subjectOf({ patient, study, path }: DicomImage, { source, findings, notes }: SampleContext): string {
  const pseudonymOf = namers.get(findings) ?? source.pseudonymOf ?? pseudonyms()
  if (!namers.has(findings) && !findings.roles.some(({ role }) => role === 'subject')) findings.roles.push(PATIENT_ROLE)
  namers.set(findings, pseudonymOf)
  notes.add(patient ? PATIENT_NOTE : 'Where DICOM names no patient, each study is a subject.')
  return pseudonymOf(patient ?? (study || path), study)
}

function decodeSample(path: string, context: SampleContext): FileSample {
  const image = readOneFrame(path)
  const frames = openFrames(image, typeFor([image]))
  try {
    if (isInverted(image)) context.notes.add(INVERTED_NOTE)
    const sample = pictureSample(path, { ...factsOf(image), values: frames.read(0) }, context)
    return { ...sample, group: context.given.group ?? subjectOf(image, context) }
  } finally {
    frames.close()
  }
}

function readSample(path: string, context: SampleContext): FileSample {
  try {
    return decodeSample(path, context)
  } catch (error) {
    const form = context.findings.pictures
    if (!(error instanceof InputError) || !form || !goesOnAfterDamage(context.source)) throw error
    return { ...damagedSample(form, error.message), group: basename(path) }
  }
}

function namesSubject(path: string): boolean {
  const found = peek(path)
  return isImage(found) && found.patient !== undefined
}

export const dicomPictureFormat: Format = {
  name: 'DICOM images',
  extensions: DICOM_EXTENSIONS,
  family: 'pictures',
  settings: ['imageSize'],
  isOwnFile: isDicomFile,
  namesSubject,
  recognise: ({ path, isFolder }) => (!isFolder && isDicomFile(path) ? { files: [path] } : undefined),
  read: (source, findings) => readAlone(source, findings, decodeSample),
  readSample,
  survey: surveyPictures,
  narrow: (path) => (holdsNoImage(path) ? undefined : dicomPictureFormat),
}
