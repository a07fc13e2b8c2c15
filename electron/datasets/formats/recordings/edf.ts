// EDF, EDF+ and BDF files, as recordings and as the annotations of others.
import { hasOnlyAnnotations, openEdf } from '../../recordings/edf'
import type { Format } from '../format'

export const edfFormat: Format = {
  name: 'EDF',
  extensions: ['.edf', '.bdf'],
  openRecording: openEdf,
  hasOnlyAnnotations,
  readAnnotations(path, recordingStartsAt) {
    const { annotations, startsAt } = openEdf(path)
    // They are moved by however much later than the recording this file starts.
    const shift = startsAt === undefined || recordingStartsAt === undefined ? 0 : startsAt - recordingStartsAt
    return annotations.map((annotation) => ({ ...annotation, onset: annotation.onset + shift }))
  },
}
