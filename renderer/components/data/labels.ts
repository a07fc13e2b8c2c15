// How each kind of label is put into words.
import { isDecimal } from '#shared/csv'
import { listSome, plural } from '#shared/format'
import { shortenNames } from '#shared/names'
import { UNLABELLED, type DatasetInfo } from '#shared/samples/dataset'
import type { LabelKind } from '#shared/samples/kinds'

type Labelled = Pick<DatasetInfo, 'labelKind' | 'classes' | 'targets'>

interface LabelWords {
  /** "in 2 classes (rest, task)". */
  describe(dataset: Labelled): string
  /** Under a sample's plot. Without it, the label is taken for the name of a class. */
  caption?(label: string, dataset: Labelled): string
  /** Of the list of `targets`, where that stands in for the classes. */
  targets?: { title: string; hasRanges: boolean }
}

const MOST_NAMED = 5
const NAME_ROOM = 24

function someOf(all: readonly { name: string }[]): string {
  const names = all.slice(0, MOST_NAMED).map(({ name }) => name)
  return listSome(shortenNames(names, NAME_ROOM), MOST_NAMED, all.length)
}

/** A file may hold 0.422 as 0.42200000000000004. */
const rounded = (label: string): string =>
  label.replace(/\d+\.\d{7,}/g, (digits) => String(Number(Number(digits).toPrecision(6))))

function describeClasses({ classes }: Labelled): string {
  const named = classes.filter(({ name }) => name !== UNLABELLED)
  if (named.length === 0) return 'without labels'
  const names = named.every(({ name }) => isDecimal(name)) ? '' : ` (${someOf(named)})`
  return `in ${plural(named.length, 'class', 'classes')}${names}${named.length < classes.length ? ' or without a label' : ''}`
}

const LABEL_WORDS: Record<LabelKind, LabelWords> = {
  classes: { describe: describeClasses },
  measurements: {
    describe: ({ targets = [] }) => `with ${plural(targets.length, 'number')} to predict (${someOf(targets)})`,
    caption: (label, { targets = [] }) =>
      targets.length === 1 && label !== UNLABELLED ? `${targets[0].name} ${rounded(label)}` : rounded(label),
    targets: { title: 'Targets', hasRanges: true },
  },
  sets: {
    describe: ({ targets = [] }) => `with any of ${plural(targets.length, 'label')} (${someOf(targets)})`,
    caption: (label) => label,
    targets: { title: 'Labels, of which a sample may have several', hasRanges: false },
  },
}

export const labelWordsOf = ({ labelKind = 'classes' }: Labelled): LabelWords => LABEL_WORDS[labelKind]
