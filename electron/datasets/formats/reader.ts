import { InputError } from '#shared/errors'
import type { Filter } from '#shared/experiment/catalogue'
import type { DataSource } from '#shared/experiment/schema'
import { formatCount } from '#shared/format'
import { LIMITS } from '#shared/limits'
import type { Band, Conventions, DatasetInfo, SampleShape } from '#shared/samples/dataset'
import type { RoleEntry } from '#shared/samples/roles'
import type { Sound } from '#shared/samples/sound'
import type { Cell } from '../attributes/cell'
import type { WindowUse } from '../recordings/course'

export interface RawSample {
  /** One channel after the other, with NaN for what is missing. */
  values: Float32Array
  channels: number
  image?: SampleShape['image']
  /** Of several columns, as `joinCells` joins them. */
  label: string | null
  group: string | null
  id?: string
  session?: string
  /** The take that it is part of. */
  recording?: string
  /** What else the table, the manifest or the path says of it. */
  cells?: readonly Cell[]
  /** In that recording, in seconds. */
  span?: [start: number, end: number]
  /** Of a sample that has even times of its own, in points a unit of those. */
  rate?: number
  /** Where it stands, to start a message with. */
  place: string
  /** For data of many files or of windows: the file's name, and the window's start in seconds. */
  origin?: [file: string, seconds?: number]
  /** Of new data: the cells that say which sample it is, by the names of their columns. */
  ids?: [name: string, cell: string][]
  /** Of new data: why it cannot be predicted. Its values then mean nothing. */
  problem?: string
  /** Of new data that is cut from a recording. */
  use?: WindowUse
}

/** What a reader learns besides the samples. */
export type Findings = Pick<DatasetInfo, 'notes' | 'warnings' | 'cuts' | 'columns' | 'channelNames' | 'rate'> &
  Partial<Pick<DatasetInfo, 'format' | 'lengthRule' | 'areGroupsFiles'>> &
  Omit<Conventions, 'orientation' | 'setSeparators'> & {
    /** Of the columns that hold the labels, known before the first sample. */
    labelNames?: string[]
    /** Where the format declares it. */
    labelKind?: 'classes' | 'measurements'
    /** Why the labels, if they are measurements, cannot be read safely. */
    labelDoubt?: string
  }

export const noFindings = (): Findings => ({ notes: [], warnings: [], cuts: null, columns: null, roles: [] })

export type FilteredSource = DataSource & {
  /** For whole recordings, before they are cut. */
  filter?: Filter
  /** Those of the training data, which nothing is inferred against. */
  like?: Conventions
  /** The training data, whose patients are to have the same pseudonyms here. */
  patientsOf?: DataSource
  /** Has met those already. */
  pseudonymOf?: (patient: string, study: string) => string
}

/** The kinds of label that decide whether one such as bad_posture marks a bad stretch. */
export interface LabelKinds {
  hasGood: boolean
  hasOthers: boolean
}

/** What only shows once all the data has been seen. */
export interface FromEarlierPass {
  /** Channels that are no signal. */
  dropped?: RoleEntry[]
  band?: Band
  /** What looked like persons in the paths are the classes. */
  pathsNameClasses?: boolean
  labelKinds?: LabelKinds
}

/** Thrown at the end of the data, to read it again with this. */
export class Reread extends Error {
  constructor(readonly changes: Pick<Source, 'length'> & FromEarlierPass) {
    super('The data has to be read again.')
  }
}

export interface Source extends FilteredSource, FromEarlierPass {
  /** An empty folder that goes away afterwards. */
  scratch: string
  /** The options that named columns of a manifest, which the listed files need not have. */
  inManifest?: readonly ('label' | 'group')[]
  /** What WAV files are brought to, and the points that clips are then padded or cut to. */
  sound?: Sound
  clipLength?: number
  /** Makes it new data for a trained model. */
  forModel?: ForModel
}

export interface ForModel extends SampleShape, Pick<DatasetInfo, 'columns'> {
  classes: readonly string[]
  /** The options that were not taken over from the training data. */
  given: readonly string[]
  /** Whether the model can be scored on an annotation with this label. */
  knows?: (label: string) => boolean
}

export const mayLackLabels = ({ forModel, unlabelled }: Source): boolean => Boolean(forModel ?? unlabelled)

/** The format of a folder whose paths have been searched for subjects already. */
export const FILE_FOR_EACH_SAMPLE = 'a file for each sample'

export const NO_LABELS_ADVICE = 'If the data has no labels, set data.unlabelled.'

export function checkSampleSize(values: number, place: string): void {
  if (values > LIMITS.valuesPerSample) {
    throw new InputError(`${place}: a sample may have up to ${formatCount(LIMITS.valuesPerSample)} values.`)
  }
}

/** Shorter rows end in NaN. */
export function joinRows(
  rows: readonly ArrayLike<number>[],
  place: string,
): Pick<RawSample, 'values' | 'channels' | 'place'> {
  const length = rows.reduce((most, row) => Math.max(most, row.length), 0)
  checkSampleSize(rows.length * length, place)
  const values = new Float32Array(rows.length * length).fill(NaN)
  rows.forEach((row, channel) => values.set(row, channel * length))
  return { values, channels: rows.length, place }
}
