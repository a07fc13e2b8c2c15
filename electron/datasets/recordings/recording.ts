import { InputError } from '#shared/errors'
import type { Clock } from '#shared/prediction/clock'
import type { RoleEntry } from '#shared/samples/roles'
import type { Cell } from '../attributes/cell'
import type { LabelFindings } from '../formats/tables/label-columns'

/** Times are in seconds from the start of the recording. An event has a duration of 0. */
export interface Annotation {
  onset: number
  duration: number
  label: string | null
  /** It marks a stretch that is not to be used, as a label that starts with BAD does. */
  isBad?: boolean
  /** Its window is centred on it, as on a heartbeat, unless data.offset is set. */
  isCentred?: boolean
}

/** A stretch without a gap. No filter or window reaches across two. */
export interface Stretch {
  start: number
  seconds: number
  /** At the channel's own rate, with NaN for what is missing: all its points, or as many of those asked for as there are. */
  read(channel: number, from?: number, count?: number): Float32Array
  /** It has been read whole, and `read` gives whole channels only. */
  isInMemory?: boolean
  group?: string | null
  session?: string
  /** What a table's other columns say of a window. */
  cellsIn?(start: number, end: number): Cell[]
  /** Of every channel, in a table, whose stretches may differ in it. */
  rate?: number
  /** Counts the times that the clock has gone back, after which spans say nothing of the earlier ones. */
  restarts?: number
  /** From a column of labels. */
  annotations?: Annotation[]
}

export interface Channel {
  name: string
  rate: number
  unit?: string
  /** A sentence, if the format says that this is no signal, as of a channel of triggers. */
  whyIgnored?: string
}

export interface Recording {
  channels: Channel[]
  stretches: Stretch[]
  annotations: Annotation[]
  /** Events that label it only where nothing else does, as trigger codes. `from` ends "Each recording is labelled by". */
  spareEvents?: { from: string; read(): Annotation[] }
  /** The marks in the file that are no labels, counted by their kind. */
  passedOver?: Map<string, number>
  /** What the file says of the whole recording, as a diagnosis. It overrules a folder, but no manifest or annotations. */
  label?: string
  /** In seconds since 1970, where the file says. */
  startsAt?: number
  /** Of a table with a column of times. */
  clock?: Clock
  /** Of a table's columns. */
  roles?: RoleEntry[]
  labelFindings?: LabelFindings
  notes: string[]
}

/** The data is a continuous recording, and data.window is not set. */
export class NeedsWindow extends InputError {}
