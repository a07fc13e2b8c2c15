// The kinds of datasets and of labels. Each task takes one kind of dataset.

export type DatasetKind = 'signals' | 'volumes' | 'conversations'

/** What labels look like: one of a few names, measured numbers, or sets of names. It only chooses the default task. */
export type LabelKind = 'classes' | 'measurements' | 'sets'

export interface KindFacts {
  /** What its samples are called, in a heading. */
  noun: string
  /** The heading of its `classes`, where they mean something. */
  classesTitle?: string
  /** All its samples are of one size. */
  hasOneShape: boolean
  /** Its `classes` are those of whole samples. */
  hasLabels: boolean
  /** One sample can be drawn as a curve or a picture. */
  hasPlots: boolean
  /** Batch norm needs two signals, but a volume has many voxels, and a model of conversations has none. */
  fewestInBatch: number
  /** The setting that makes its samples smaller, if there is one. */
  sizeSetting?: string
}

export const DATASET_KINDS: Record<DatasetKind, KindFacts> = {
  signals: {
    noun: 'Samples',
    classesTitle: 'Classes',
    hasOneShape: true,
    hasLabels: true,
    hasPlots: true,
    fewestInBatch: 2,
  },
  volumes: {
    noun: 'Volumes',
    classesTitle: 'Voxels by label',
    hasOneShape: false,
    hasLabels: false,
    hasPlots: false,
    fewestInBatch: 1,
    sizeSetting: 'segment.patch',
  },
  conversations: { noun: 'Conversations', hasOneShape: false, hasLabels: true, hasPlots: false, fewestInBatch: 1 },
}

/** Images with masks are volumes of depth 1. */
export const FLAT_VOLUMES: KindFacts = { ...DATASET_KINDS.volumes, noun: 'Images', classesTitle: 'Pixels by label' }
