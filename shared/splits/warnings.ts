// What would make a score misleading, found before launch.
import type { DatasetContents, SampleIndex, Warning } from '../dataset'
import { formatCount, listSome, plural, quote } from '../format'
import { Role, type FoldSplit } from './roles'

export type Indexed = Pick<DatasetContents, 'classes' | 'groups'> & { index: SampleIndex }

const [TRAIN, VALIDATION, TEST] = [Role.train, Role.validation, Role.test].map((role) => 1 << role)

/** For each of `count` keys, the roles that its samples have in a fold, as bits. */
function rolesByKey({ roles }: FoldSplit, keys: Int32Array, count: number): Uint8Array {
  const found = new Uint8Array(count)
  for (let sample = 0; sample < keys.length; sample++) found[keys[sample]] |= 1 << roles[sample]
  return found
}

/** The keys, in order, whose roles in some fold are as `holds` asks. */
function keysWhere(
  folds: readonly FoldSplit[],
  keys: Int32Array,
  count: number,
  holds: (roles: number) => boolean,
): number[] {
  const found = new Set<number>()
  for (const fold of folds) rolesByKey(fold, keys, count).forEach((roles, key) => holds(roles) && found.add(key))
  return [...found].sort((a, b) => a - b)
}

const isOnBothSides = (roles: number): boolean => (roles & TEST) > 0 && (roles & (TRAIN | VALIDATION)) > 0

function* groupWarnings(folds: readonly FoldSplit[], { groups, index }: Indexed): Generator<Warning> {
  if (!index.groups) {
    const message =
      'Subjects unknown: the data has no groups. If one subject gave several samples, the score will be too good for new subjects.'
    yield { code: 'subjects-unknown', message }
    return
  }
  const shared = keysWhere(folds, index.groups, groups.length, isOnBothSides)
  if (shared.length > 0) {
    const names = listSome(shared.map((group) => groups[group].name))
    const advice = groups.length > 1 ? 'Split by group to avoid this.' : 'The data has no other group to test on.'
    yield {
      code: 'group-on-both-sides',
      message: `${plural(shared.length, 'group')} (${names}) would be both trained on and scored, so the score will be too good for new subjects. ${advice}`,
    }
  }
  if (
    keysWhere(folds, index.groups, groups.length, (roles) => (roles & TRAIN) > 0 && (roles & VALIDATION) > 0).length > 0
  ) {
    const message =
      'The inner validation split shares a group with the training part, so the validation curves will look better than the held-out score.'
    yield { code: 'validation-shares-group', message }
  }
}

function* duplicateWarnings(folds: readonly FoldSplit[], { hashes }: SampleIndex): Generator<Warning> {
  const firstWith = new Map<number, number>()
  const originals = Int32Array.from(
    hashes,
    (hash, sample) => firstWith.get(hash) ?? (firstWith.set(hash, sample), sample),
  )
  const leaked = firstWith.size < hashes.length ? keysWhere(folds, originals, hashes.length, isOnBothSides) : []
  if (leaked.length === 0) return
  yield {
    code: 'duplicates-across-folds',
    message: `${plural(leaked.length, 'sample')} (${listSome(leaked.map(String))}) would have exact duplicates on both sides of a split, which flatters the score. Remove the copies.`,
  }
}

function* rareClassWarnings(folds: readonly FoldSplit[], { classes, index }: Indexed): Generator<Warning> {
  const missingFrom = (role: number): number[] =>
    keysWhere(
      folds.filter(({ roles }) => roles.includes(role)),
      index.labels,
      classes.length,
      (roles) => (roles & (1 << role)) === 0,
    )
  const describe = (labels: number[]): string =>
    listSome(labels.map((label) => `${quote(classes[label].name)} (${plural(classes[label].count, 'sample')})`))

  const untrained = missingFrom(Role.train)
  if (untrained.length > 0) {
    yield {
      code: 'rare-class',
      message: `Too rare to be in every training part, so some folds cannot learn it: class ${describe(untrained)}.`,
    }
  }
  const [unscored, unvalidated] = [Role.test, Role.validation].map((role) =>
    missingFrom(role).filter((label) => !untrained.includes(label)),
  )
  if (unscored.length > 0) {
    yield {
      code: 'rare-class',
      message: `Too rare, or in too few groups, to be in every held-out part: class ${describe(unscored)}. Macro scores will vary by fold; read the pooled ones.`,
    }
  }
  if (unvalidated.length > 0) {
    yield {
      code: 'validation-lacks-class',
      message: `Some inner validation splits have no sample of class ${describe(unvalidated)}, so their choice of weights ignores it. Raise split.validation, or use train.select: last.`,
    }
  }
}

/** Only a split file can get this wrong. */
function* coverageWarnings(all: readonly FoldSplit[]): Generator<Warning> {
  const folds = all.filter(({ repeat }) => repeat === 0)
  if (folds.length < 2) return
  const times = new Uint16Array(folds[0].roles.length)
  for (const { roles } of folds) roles.forEach((role, sample) => (times[sample] += Number(role === Role.test)))
  const [often, never] = [times.filter((count) => count > 1).length, times.filter((count) => count === 0).length]
  if (often + never === 0) return
  const message = `These folds do not hold out every sample once: ${formatCount(often)} are held out more often, and count that often when pooled; ${formatCount(never)} never are.`
  yield { code: 'uneven-coverage', message }
}

function* fixedTestWarnings(data: Indexed, test: Indexed): Generator<Warning> {
  const namesOf = (a: Indexed['classes'], b: Indexed['classes'], inBoth: boolean): string[] => {
    const others = new Set(b.map(({ name }) => name))
    return a.map(({ name }) => name).filter((name) => others.has(name) === inBoth)
  }
  const shared = namesOf(test.groups, data.groups, true)
  if (shared.length > 0) {
    yield {
      code: 'group-on-both-sides',
      message: `${plural(shared.length, 'group')} of the test set (${listSome(shared)}) would also be trained on, so the score will be too good for new subjects.`,
    }
  }
  const trained = new Set(data.index.hashes)
  const copies = test.index.hashes.filter((hash) => trained.has(hash)).length
  if (copies > 0) {
    yield {
      code: 'duplicates-across-folds',
      message: `The training data has an exact duplicate of ${formatCount(copies)} of the test set's samples, which flatters the score.`,
    }
  }
  const unseen = namesOf(test.classes, data.classes, false)
  if (unseen.length > 0) {
    yield {
      code: 'rare-class',
      message: `Only the test set has class ${listSome(unseen.map(quote))}, so no model can learn it.`,
    }
  }
}

export const splitWarnings = (folds: readonly FoldSplit[], data: Indexed, test: Indexed | null): Warning[] => [
  ...groupWarnings(folds, data),
  ...duplicateWarnings(folds, data.index),
  ...rareClassWarnings(folds, data),
  ...coverageWarnings(folds),
  ...(test ? fixedTestWarnings(data, test) : []),
]
