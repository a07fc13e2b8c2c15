// How each kind of label is put into words.
import { plural } from '#shared/format'
import { UNLABELLED, type DatasetInfo } from '#shared/samples/dataset'
import type { LabelKind } from '#shared/samples/kinds'

type Labelled = Pick<DatasetInfo, 'labelKind' | 'classes' | 'targets'>

interface LabelWords {
  /** "3 classes". */
  count(dataset: Labelled): string
  /** Under a sample's plot. Without it, the label is taken for the name of a class. */
  caption?(label: string, dataset: Labelled): string
  /** Of the list of `targets`, where that stands in for the classes. */
  targets?: { title: string; hasRanges: boolean }
}

const LABEL_WORDS: Record<LabelKind, LabelWords> = {
  classes: { count: ({ classes }) => plural(classes.length, 'class', 'classes') },
  measurements: {
    count: ({ targets = [] }) => plural(targets.length, 'target'),
    caption: (label, { targets = [] }) =>
      targets.length === 1 && label !== UNLABELLED ? `${targets[0].name} ${label}` : label,
    targets: { title: 'Targets', hasRanges: true },
  },
  sets: {
    count: ({ targets = [] }) => plural(targets.length, 'label'),
    caption: (label) => label,
    targets: { title: 'Labels, of which a sample may have several', hasRanges: false },
  },
}

export const labelWordsOf = ({ labelKind = 'classes' }: Labelled): LabelWords => LABEL_WORDS[labelKind]
