// Keeps what a fixed test set has out of training.
import { range } from '#shared/arrays'
import type { Warning } from '#shared/samples/dataset'
import type { Experiment } from '#shared/experiment/schema'
import { listSome, plural } from '#shared/format'
import { keepsNames } from '../../datasets/subjects'
import { Kinship, withItself, type Side } from '../data/kinship'
import type { Library } from '../data/library'
import type { OpenDataset } from '../data/open-data'

export const sideOf = ({ samples, groups, areGroupsFiles, index }: OpenDataset): Side => ({
  samples,
  areGroupsFiles,
  groups: index.groups,
  groupNames: groups.map(({ name }) => name),
})

/** `theirs` need not be open, as long as its converted copy is here. */
export async function kinshipOf(
  library: Library,
  ours: OpenDataset,
  theirs: Side & { fingerprint: string },
): Promise<Kinship> {
  const relations =
    ours.fingerprint === theirs.fingerprint
      ? withItself(ours.index.relations ?? {}, ours.samples)
      : await library.relate(ours.fingerprint, theirs.fingerprint)
  return new Kinship(sideOf(ours), theirs, relations, keepsNames(ours.source))
}

export interface Usable {
  /** Undefined if all are. */
  usable?: number[]
  warnings: Warning[]
}

/** What would leave a class with nothing to learn from stays in, as a leak: the two paths then ask for it. */
export async function usableBeside(
  library: Library,
  { split }: Experiment,
  data: OpenDataset,
  test: OpenDataset,
): Promise<Usable> {
  const kinship = await kinshipOf(library, data, { ...sideOf(test), fingerprint: test.fingerprint })
  const { labels, groups } = data.index
  const warnings: Warning[] = []
  let usable = range(data.samples)
  const classesIn = (samples: readonly number[]): number => new Set(samples.map((sample) => labels[sample])).size

  function leaveOut(marks: Uint8Array, leakCode: string, describe: (samples: number[]) => string): void {
    const [shared, rest] = [1, 0].map((mark) => usable.filter((sample) => marks[sample] === mark))
    if (shared.length === 0) return
    if (split.allowLeaks === true || classesIn(rest) < classesIn(usable)) {
      const cause = split.allowLeaks ? 'Under split.allowLeaks' : 'Too little would be left without them, so'
      warnings.push({
        code: leakCode,
        message: `${describe(shared)}. ${cause} they are trained on, and the score will be too good.`,
      })
      return
    }
    usable = rest
    warnings.push({ code: 'left-out-of-training', message: `${describe(shared)}, and are left out of training.` })
  }

  leaveOut(
    kinship.sharingValues(() => true),
    'duplicates-across-folds',
    (samples) =>
      `Of the training data, ${plural(samples.length, 'sample')} (${listSome(samples.map(String))}) copy or overlap samples of the test set`,
  )
  // One person's other session is a test of that person, and claims no more.
  if (groups && data.groups.length > 1) {
    leaveOut(
      kinship.sharingSubjects(() => true),
      'group-on-both-sides',
      (samples) => {
        const names = [...new Set(samples.map((sample) => data.groups[groups[sample]].name))]
        return `Of the training data, ${plural(samples.length, 'sample')} are of ${plural(names.length, 'subject')} (${listSome(names)}) that the test set has too`
      },
    )
  }
  return { usable: usable.length < data.samples ? usable : undefined, warnings }
}
