// What labels one recording, of all that could.
import { basename } from 'node:path'
import { badTest } from '../../recordings/bad'
import { fromOwnClock } from '../../recordings/own-clock'
import type { Annotation, Recording } from '../../recordings/recording'
import { withStimuliAsMoments } from '../bids/events'
import type { Source } from '../reader'
import { FROM_FOLDER } from '../tables/point-columns'
import type { Entry } from './entry'

/** The value of data.label that asks for a recording's spare events. */
export const FROM_TRIGGERS = 'triggers'
export const BY_FOLDER = 'its folder'

export interface Labelling {
  /** Ends "Each recording is labelled by". Undefined if nothing does. */
  by?: string
  /** Of the whole recording. */
  label: string | null
  /** Null where one label, or none, covers the whole recording. */
  annotations: Annotation[] | null
  bad: Annotation[]
}

/** Undefined if no file annotates it. */
function annotationsBeside(
  entry: Entry,
  recording: Recording,
  source: Source,
  notes: Set<string>,
): Annotation[] | undefined {
  // Epochs have labels of their own, and events.tsv need not count its onsets as their file does.
  const areEpochs = !entry.format.surveyColumns && recording.stretches.some((stretch) => stretch.annotations)
  if (entry.bids && areEpochs && source.label === undefined && !entry.labelledBy) return undefined
  // A table's data.label names one of its own columns. Under one label, the events only say what is bad.
  const isNeeded = entry.labelledBy === undefined && source.label !== FROM_TRIGGERS
  const options = entry.format.surveyColumns || !isNeeded ? { unlabelled: !isNeeded } : source
  const given = entry.annotations?.read(recording.startsAt, options)
  const moved = given && (!source.literal || source.forModel) ? fromOwnClock(given, recording) : undefined
  if (moved) notes.add("The annotations' onsets are on the clock of the column of times.")
  return moved ?? given
}

/** The folders of new data need not be classes, unless those of the training data were. */
function folderLabelOf({ folder }: Entry, { forModel, like }: Source): string | undefined {
  if (!forModel || folder === undefined || forModel.knows?.(folder)) return folder
  return like?.roles.some(({ name, role }) => role === 'label' && name.startsWith('folder ')) ? folder : undefined
}

function bySpareEvents({ spareEvents }: Recording, { forModel }: Source): Omit<Labelling, 'bad'> | undefined {
  const annotations = spareEvents?.read() ?? []
  const isUseful = annotations.some(({ label }) => label !== null && (forModel?.knows?.(label) ?? true))
  return isUseful ? { by: spareEvents?.from, label: null, annotations } : undefined
}

function choose(entry: Entry, recording: Recording, annotations: Annotation[], source: Source): Omit<Labelling, 'bad'> {
  const whole = (label: string | undefined, by: string): Omit<Labelling, 'bad'> | undefined =>
    label === undefined ? undefined : { by, label, annotations: null }
  const none = { label: null, annotations: null }
  if (entry.label !== undefined || entry.labelledBy) {
    return whole(entry.label, entry.labelledBy ?? 'the manifest') ?? none
  }
  if (source.label === FROM_TRIGGERS) return bySpareEvents(recording, source) ?? none
  const byFolder = whole(folderLabelOf(entry, source), BY_FOLDER)
  if (byFolder && source.label === FROM_FOLDER) return byFolder
  if (annotations.length > 0 || recording.stretches.some((stretch) => stretch.annotations)) {
    return { by: 'its annotations', label: null, annotations }
  }
  const mayBeSpare = !source.unlabelled || source.forModel !== undefined
  return whole(recording.label, 'its header') ?? byFolder ?? ((mayBeSpare && bySpareEvents(recording, source)) || none)
}

export function labellingOf(
  entry: Entry,
  recording: Recording,
  source: Source,
  notes: Set<string>,
  isAlone: boolean,
): Labelling {
  const beside = annotationsBeside(entry, recording, source, notes)
  const all = [...(beside ?? []), ...recording.annotations]
  // Under one label for the whole recording, no annotation is a class.
  const isWhole = entry.label !== undefined || entry.labelledBy !== undefined
  const isBad = badTest(all, isWhole ? { ...source, labelKinds: { hasGood: false, hasOthers: true } } : source)
  const good = (beside ?? recording.annotations).filter((annotation) => !isBad(annotation))
  const usable = entry.bids && beside ? withStimuliAsMoments(good, source.window) : good
  const chosen = choose(entry, recording, usable, source)
  if (entry.annotations && beside && chosen.annotations === usable) {
    notes.add(`Annotations come from ${isAlone ? basename(entry.annotations.path) : 'a file for each recording'}.`)
  }
  if (chosen.annotations === usable && usable !== good && good.some(({ duration }) => duration > 0)) {
    notes.add('Where no event of a recording is as long as the window, each starts one window.')
  }
  // A file of events often repeats the recording's own marks.
  const timeOf = ({ onset }: Annotation): string => onset.toFixed(2)
  const listed = new Map(beside?.filter(isBad).map((mark) => [timeOf(mark), mark.duration]))
  const isRepeated = (mark: Annotation): boolean => Math.abs((listed.get(timeOf(mark)) ?? NaN) - mark.duration) < 0.005
  const bad = [...(beside ?? []), ...recording.annotations.filter((own) => !isRepeated(own))].filter(isBad)
  return { ...chosen, bad }
}
