// The kinds of datasets and of labels. Each task takes one kind of dataset.

export type DatasetKind = 'signals' | 'volumes' | 'conversations'

/** What labels look like: one of a few names, measured numbers, or sets of names. It only chooses the default task. */
export type LabelKind = 'classes' | 'measurements' | 'sets'
