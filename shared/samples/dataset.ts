import type { LengthRule } from '../experiment/reading/any-data'
import type { DataSource } from '../experiment/schema'
import type { Attribute, AttributeSummary } from './attributes'
import type { ConversationFacts } from './conversations'
import { DATASET_KINDS, FLAT_VOLUMES, type DatasetKind, type KindFacts, type LabelKind } from './kinds'
import type { Legend } from './legend'
import type { PictureForm } from './pictures'
import type { RoleEntry } from './roles'
import type { Sound } from './sound'
import { isFlat, type VolumeFacts } from './volumes'

export const EXAMPLE_PATH = 'builtin:example'

/** A setting that says how data is read, by its name within `data`. */
export type ReadOption = Exclude<keyof DataSource, 'path'>

/** Something the user should know that does not stand in the way. */
export interface Warning {
  code: string
  message: string
}

export interface Tally {
  name: string
  count: number
}

export interface SampleShape {
  channels: number
  /** The values in a channel; for an image, its height times its width. For a dataset of volumes, the median's. */
  length: number
  image?: [height: number, width: number]
  /** For a segmentation: three sides, or two for a 2D model. */
  patch?: number[]
}

export const axesOf = ({ channels, length, image, patch }: SampleShape): number[] => [
  channels,
  ...(patch ?? image ?? [length]),
]

export const shapeOf = ({ channels, length, image, patch }: SampleShape): SampleShape => ({
  channels,
  length,
  ...(image && { image }),
  ...(patch && { patch }),
})

/** The class of samples that have no label. */
export const UNLABELLED = 'unlabelled'

/** The one class of samples whose labels cannot be classes. */
export const ALL_SAMPLES = 'all samples'

/** A number that each sample has as its label, or as a part of it. */
export interface TargetColumn {
  name: string
  least: number
  most: number
  /** Whether every value is 0 or 1. */
  isBinary: boolean
}

/** What the values, labels and groups alone determine. */
export interface DatasetContents extends SampleShape {
  fingerprint: string
  samples: number
  /** For volumes, the masks' values with their counts of voxels. */
  classes: Tally[]
  volumes?: VolumeFacts
  conversations?: ConversationFacts
  /** Empty when subjects are unknown. */
  groups: Tally[]
}

/** Images are signals with two axes. */
export function datasetKindOf({
  volumes,
  conversations,
}: Pick<DatasetContents, 'volumes' | 'conversations'>): DatasetKind {
  if (volumes) return 'volumes'
  return conversations ? 'conversations' : 'signals'
}

export const kindFactsFor = (dataset: Pick<DatasetContents, 'volumes' | 'conversations'>): KindFacts =>
  isFlat(dataset.volumes) ? FLAT_VOLUMES : DATASET_KINDS[datasetKindOf(dataset)]

/** What is left of recordings that were sampled at several rates. */
export interface Band {
  /** That of the samples. */
  rate: number
  /** For each channel: the lowest of its rates, or 0 if it has one rate throughout. */
  slowest: number[]
  /** The slowest recorder let the noise from above its band in, so the others get as much. */
  foldsNoise: boolean
}

/** Of the slowest recorder's band. Above it, that recorder's filter and ours fall off differently. */
export const KEPT_SHARE = 0.75

/** In Hz. */
export const highestOf = ({ slowest }: Band): number =>
  Number(((KEPT_SHARE / 2) * slowest.reduce((a, b) => Math.max(a, b))).toPrecision(3))

/** What reading a dataset settled. Its test set, and new data for its models, are read the same way. */
export interface Conventions {
  roles: RoleEntry[]
  /** For each channel; empty where the files give none. */
  units?: string[]
  band?: Band
  /** Of WAV files. */
  sound?: Sound
  /** Of pictures that are samples. */
  pictures?: PictureForm
  /** The part of the paths or ids that names the subjects. */
  subjectPart?: string
  /** Of labels that are sets in one column: the signs between their names. */
  setSeparators?: string
  /** Of volumes. */
  orientation?: string
  /** Of pictures that are segmented: whether they are read as red, green and blue, or as grey. */
  isColour?: boolean
  /** Of masks that are pictures, where their values are not taken as they are stored. */
  legend?: Legend
  /** Stray values in the masks were moved to the nearest class. */
  areMasksMended?: boolean
}

export interface DatasetInfo extends DatasetContents {
  name: string
  source: DataSource
  format: string
  /** Absent means classes. */
  labelKind?: LabelKind
  /** The labels as numbers, where they can be read so: one column of numbers, several, or a 0/1 column for each name in sets. */
  targets?: TargetColumn[]
  /** Why the labels cannot be classes, if they cannot. `classes` then has only `ALL_SAMPLES`, and perhaps `UNLABELLED`. */
  whyNoClasses?: string
  /** From index.npy. */
  cuts: number[] | null
  /** Hashes of the signal columns' names, as a set and in the order that they are read. */
  columns: Record<'set' | 'order', string> | null
  /** Where the files give them. */
  channelNames?: string[]
  /** In Hz. */
  rate?: number
  /** How samples of unequal length were given one, if they had to be. */
  lengthRule?: LengthRule
  /** Absent if 0.1.0 read it. */
  conventions?: Conventions
  /** The columns that describe the samples and are no signal. Absent if there are none. */
  attributes?: AttributeSummary[]
  /** No subjects are named, so each file is a group. */
  areGroupsFiles?: boolean
  /** The _TEST file beside a _TRAIN file. */
  testSibling: string | null
  /** How the file was understood. */
  notes: string[]
  warnings: Warning[]
}

export interface DatasetEntry extends DatasetInfo {
  id: number
}

/** Where in continuous recordings samples lie. Those on one line whose spans meet share points. */
export interface Timeline {
  /** −1 for a sample that is on none. */
  lines: Int32Array
  starts: Float64Array
  ends: Float64Array
  /** How far apart two samples must be to say nothing of each other. */
  gap: number
}

/** How samples are related, besides by their subjects. */
export interface Relations {
  /** As the files give it, or as their order suggests. */
  stated?: Timeline
  /** Pieced together from windows that overlap. */
  found?: Timeline
  /** For each sample, the first of those that it is a copy of, or itself. */
  copies?: Int32Array
}

/** Where each sample came from, as it is stored. */
export interface Origins {
  /** Of ids, sessions, recordings and other attributes, as JSON. */
  names: string
  relations: Float64Array
}

/** What splitting needs to know of each sample. */
export interface SampleIndex {
  labels: Int32Array
  groups: Int32Array | null
  /** A row for each sample, with a value for each of the dataset's `targets`. */
  targets?: Float64Array
  /** Equal for samples with equal values. */
  hashes: Float64Array
  relations?: Relations
  /** No part of the fingerprint, so a dataset's entry has them, and a run's folder, but not the converted copy. */
  attributes?: Attribute[]
}

/** Up to a few dozen values each way, row by row from the top. */
export type Picture = number[][]

/** A sample, small enough to draw. */
export interface Sketch {
  /** The first few channels; long ones are reduced to the extremes of each stretch. Empty for an image. */
  channels: number[][]
  /** An image's first channel. */
  picture?: Picture
  /** Where the image has three: `picture` is then its red. */
  colours?: Record<'green' | 'blue', Picture>
}

export interface SamplePlot extends Sketch {
  sample: number
  label: string
  group: string | null
  /** Of sound: the first channel's log-mel spectrum. */
  spectrum?: Picture
}

/** One sample before and after the preprocessing, with one draw of the augmentations. */
export interface Preview {
  before: SamplePlot
  /** Absent for an image. The first channel's amplitudes from 0 to `highest`, in Hz or else in cycles a point. */
  frequencies?: Record<'before' | 'after', number[]> & { highest: number; isInHertz: boolean }
  after: Sketch
  /** What a 2D model gets. */
  spectrum?: Picture
  input: SampleShape
}
