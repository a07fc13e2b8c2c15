// Files that were cut into epochs before we saw them. Each epoch is a sample, unless data.window cuts it further.
import { basename } from 'node:path'
import { InputError } from '#shared/errors'
import { plural } from '#shared/format'
import type { Annotation, Channel, Recording, Stretch } from '../../recordings/recording'
import { Units } from '../../recordings/units'
import type { Format, SampleContext, Trial } from '../format'
import { mayLackLabels, NO_LABELS_ADVICE, type FilteredSource, type Source } from '../reader'
import { stretchReader, type Fill } from './stretches'
import { wholeReader } from './whole'

export interface Epoch {
  /** The event that it is locked to. */
  label: string | null
  /** In the seconds of the recording that it was cut from, where the file says. */
  start?: number
  isRejected: boolean
}

export interface Epochs {
  channels: Channel[]
  rate: number
  /** Of one epoch. */
  points: number
  /** The seconds from an epoch's start to its event. */
  zero: number
  epochs: Epoch[]
  /** Of the epochs one after the other. */
  fill: Fill
  notes: string[]
  /** Why no epoch has a label, if the file has events. */
  whyUnlabelled?: string
}

export type OpenEpochs = (path: string, source: Source) => Epochs

type Kept = Stretch & Pick<Epoch, 'label'> & { number: number }

const haveTimes = (epochs: readonly Epoch[]): boolean => epochs.every(({ start }) => start !== undefined)

/** Where the file does not say when each began, they lie one after the other. */
function keptOf(path: string, { epochs, rate, points, fill }: Epochs): Kept[] {
  const seconds = points / rate
  const areTimed = haveTimes(epochs)
  const kept = epochs.flatMap(({ label, start = 0, isRejected }, index): Kept | [] => {
    const read = stretchReader(path, fill, [index * points, (index + 1) * points])
    return isRejected ? [] : { label, number: index + 1, start: areTimed ? start : index * seconds, seconds, read }
  })
  if (kept.length === 0) throw new InputError(`${path}: every epoch is marked as rejected.`)
  return kept
}

const rejectedNote = (path: string, count: number): string[] =>
  count > 0 ? [`${basename(path)}: ${plural(count, 'epoch is', 'epochs are')} marked as rejected, and left out.`] : []

function* trialsIn(path: string, file: Epochs, context: SampleContext): Generator<Trial & { place: string }> {
  const { source, notes, given } = context
  const stored = keptOf(path, file)
  const recording = { channels: file.channels, stretches: stored, annotations: [], notes: [] }
  const { channels, stretches } = context.describe?.(recording) ?? recording
  const kept = stored.map((epoch, place) => ({ ...epoch, ...stretches[place] }))
  const read = wholeReader(path, channels, context)
  const needsLabels = given.label === null && !mayLackLabels(source)
  const used = needsLabels ? kept.filter(({ label }) => label !== null) : kept
  if (used.length === 0) {
    if (file.whyUnlabelled) throw new InputError(`${path}: ${file.whyUnlabelled}.`)
    throw new InputError(
      `${path}: no epoch has an event at its time 0. Put the files in a folder for each class, or list them in a manifest. ${NO_LABELS_ADVICE}`,
    )
  }
  if (given.label === null) notes.add('Each epoch is a sample, labelled by the event at its time 0.')
  for (const note of [...file.notes, ...rejectedNote(path, file.epochs.length - kept.length)]) notes.add(note)
  if (used.length < kept.length) {
    const count = plural(kept.length - used.length, 'epoch has', 'epochs have')
    notes.add(`${basename(path)}: ${count} no event at time 0. Those are left out.`)
  }
  const areTimed = haveTimes(file.epochs)
  for (const stretch of used) {
    const { label, number, start, seconds } = stretch
    yield {
      ...read(stretch),
      label,
      span: areTimed ? [start, start + seconds] : undefined,
      place: `${path}, epoch ${number}`,
    }
  }
}

/** Windows run from each epoch's time 0 to its end, or from earlier if one would not fit. With data.offset, it has one. */
function recordingOf(path: string, file: Epochs, { offset, window = 0 }: Source): Recording {
  const kept = keptOf(path, file)
  // Epochs of rest all have one event, and leave the label to a folder or a manifest.
  const hasLabels = new Set(kept.map(({ label }) => label)).size > 1
  function annotationOf({ start, seconds, label }: Kept): Annotation {
    if (offset !== undefined) return { onset: start + file.zero, duration: 0, label }
    const skipped = Math.max(0, Math.min(file.zero, seconds - window))
    return { onset: start + skipped, duration: seconds - skipped, label }
  }
  return {
    channels: file.channels,
    stretches: kept.map((epoch) => ({ ...epoch, ...(hasLabels && { annotations: [annotationOf(epoch)] }) })),
    annotations: [],
    spareEvents: {
      from: 'the events of its epochs',
      read: () => kept.filter(({ label }) => label !== null).map(annotationOf),
    },
    notes: [...file.notes, ...rejectedNote(path, file.epochs.length - kept.length)],
  }
}

/** The ways in which such a file is read. */
export function epochWays(
  open: OpenEpochs,
  { window }: FilteredSource,
): Pick<Format, 'read' | 'readTrials' | 'openRecording'> {
  const openRecording = (path: string, source: Source): Recording => recordingOf(path, open(path, source), source)
  if (window !== undefined) return { openRecording }
  return {
    // With this, a prediction takes over the window that its model was trained with.
    openRecording,
    readTrials: (path, context) => trialsIn(path, open(path, context.source), context),
    *read(source, findings) {
      const { path } = source
      const notes = new Set<string>()
      const units = new Units(source.like?.units?.slice())
      const context = { source, findings, notes, units, given: { label: null, group: null } }
      findings.format = 'epochs'
      for (const trial of trialsIn(path, open(path, source), context)) {
        yield { ...trial, label: trial.label ?? null, group: null, recording: trial.span && basename(path) }
      }
      findings.notes.push(...notes, ...units.notes)
      findings.units = units.settled
    },
  }
}
