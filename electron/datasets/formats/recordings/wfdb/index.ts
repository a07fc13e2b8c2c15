// WFDB records, as PhysioNet publishes them: a header, files of signals, and files of annotations.
import { basename, extname } from 'node:path'
import type { Recording } from '../../../recordings/recording'
import { Units } from '../../../recordings/units'
import { refuseWithoutWindow } from '../../files/recording-files'
import type { FileSample, Format, SampleContext } from '../../format'
import type { FilteredSource, Findings, RawSample, Source } from '../../reader'
import { RECORDING_LIMITS } from '../limits'
import { wholeReader } from '../whole'
import { readLabelling, type Labelling } from './annotations'
import { annotatorsOf, DETECTORS, diagnosisOf, REFERENCE_ANNOTATORS, referenceTableOf, siblingOf } from './beside'
import { readHeader, type Header } from './header'
import { openRecord, recordFiles } from './record'

function openRecording(path: string, source: Source): Recording {
  const header = readHeader(path)
  const { seconds, ...record } = openRecord(header, source.path, source.scratch)
  const { reference, other } = annotatorsOf(header)
  const read = (file: string): Labelling => readLabelling(file, { rate: header.rate, seconds }, source)
  return {
    ...record,
    ...(reference ? read(reference) : { annotations: [] }),
    spareEvents: other ? { from: `its ${extname(other)} file`, read: () => read(other).annotations } : undefined,
    label: diagnosisOf(header),
  }
}

function readSample(path: string, context: Omit<SampleContext, 'given'>): FileSample {
  const header = readHeader(path)
  const { channels, stretches, notes } = openRecord(header, context.source.path)
  for (const note of ['Each record is one sample. To cut them into windows, set data.window.', ...notes]) {
    context.notes.add(note)
  }
  return { ...wholeReader(path, channels, context)(stretches[0]), label: diagnosisOf(header) }
}

/** One record is no dataset, but a model that learnt from whole records can predict it. */
function* readAlone(source: Source, findings: Findings): Generator<RawSample> {
  const { path, forModel, like } = source
  const name = basename(path)
  const notes = new Set<string>()
  const sample = forModel && readSample(path, { source, findings, notes, units: new Units(like?.units?.slice()) })
  if (!sample || (source.length === undefined && sample.values.length / sample.channels > forModel.length)) {
    refuseWithoutWindow({ path, name, format: CONTINUOUS }, source)
  }
  findings.format = 'WFDB'
  yield { ...sample, label: sample.label ?? null, group: null, id: name, place: path }
}

function isOneSample(header: Header, { window, annotations }: FilteredSource): boolean {
  const { frames, rate, segments } = header
  if (window !== undefined || annotations !== undefined || segments.length > 0) return false
  return frames > 0 && frames / rate <= RECORDING_LIMITS.sampleSeconds && !annotatorsOf(header).reference
}

const CONTINUOUS: Format = { name: 'WFDB', extensions: ['.hea'], family: 'recordings', openRecording }

export const wfdbFormat: Format = {
  ...CONTINUOUS,
  companionExtensions: ['.dat', '.mat', ...REFERENCE_ANNOTATORS, ...DETECTORS],
  companionsOf(path, source) {
    const header = readHeader(path)
    const beside = [siblingOf(path, '.xws'), referenceTableOf(path)].filter((file) => file !== undefined)
    return [...recordFiles(header, source.path), ...annotatorsOf(header).all, ...beside]
  },
  narrow(path, source) {
    const header = readHeader(path)
    // Some databases have only the annotations of some records.
    if (header.signalCount === 0) return undefined
    if (!isOneSample(header, source)) return CONTINUOUS
    return { ...CONTINUOUS, readSample, read: readAlone, hasLabels: diagnosisOf(header) !== undefined }
  },
}

/** For data.annotations and manifests, to choose another annotator than the usual one. */
export const wfdbAnnotationsFormat: Format = {
  name: 'WFDB annotations',
  extensions: [...REFERENCE_ANNOTATORS, ...DETECTORS],
  description: `WFDB annotations (${[...REFERENCE_ANNOTATORS, ...DETECTORS].join(', ')}) beside their record`,
  readAnnotations(path, _, source) {
    const sibling = siblingOf(path, '.hea')
    const header = sibling === undefined ? undefined : readHeader(sibling)
    const seconds = header?.frames ? header.frames / header.rate : undefined
    return readLabelling(path, { rate: header?.rate, seconds }, source).annotations
  },
}
