// What the converters to BIDS leave in events.tsv.
import { statOf } from '../../../files/disk'
import type { Annotation } from '../../recordings/recording'
import type { AnnotationFile } from '../files/entry'
import { asMomentsIfShort, listedIn } from '../recordings/events'

/** BrainVision's own marks, as MNE spells them. */
const HOUSEKEEPING = /^(New Segment|SyncStatus|DC Correction)(\/|$)/i
/** Converters give a trigger the length of a point or of its pulse. */
const LONGEST_PULSE = 0.02
const LONGEST_STIMULUS = 1

function tidied(event: Annotation): Annotation {
  // The duration of EEGLAB's boundary is that of the data which was cut out there.
  const isMoment = event.duration <= LONGEST_PULSE || event.label === 'boundary'
  return isMoment ? { ...event, duration: 0 } : event
}

/** Some converters leave such a file beside a recording that has no events. */
export const isEmpty = (path: string): boolean => statOf(path).size === 0

export function studyEvents(file: AnnotationFile): AnnotationFile {
  return {
    ...file,
    read(startsAt, source) {
      const isListed = listedIn(source.labelMap)
      const events = isEmpty(file.path) ? [] : file.read(startsAt, source)
      return events.filter(({ label }) => label === null || !HOUSEKEEPING.test(label) || isListed(label)).map(tidied)
    },
  }
}

/** The duration of a brief event is that of its stimulus, and the response outlasts it. Longer ones are trials or stages. */
export const withStimuliAsMoments = (events: Annotation[], window: number | undefined): Annotation[] =>
  events.every(({ label, duration }) => label === null || duration <= LONGEST_STIMULUS)
    ? asMomentsIfShort(events, window)
    : events
