// What would make a score misleading, found before launch.
import { range } from '../../arrays'
import type { Settings } from '../../experiment/schema'
import { formatCount, listSome, plural, quote, quoterFor } from '../../format'
import type { DatasetInfo, Relations, SampleIndex, Warning } from '../dataset'
import { designWarnings, sharingWarning } from '../designs/warnings'
import { episodesOf } from './blocks'
import { isDesign, sharesSubjects } from './designs'
import { timelineOf } from './layout'
import { relativesOf } from './relatives'
import { Role, type FoldSplit } from './roles'

export type Indexed = Pick<DatasetInfo, 'classes' | 'groups' | 'areGroupsFiles'> & { index: SampleIndex }

type Split = Settings['split']

const TRAIN = 1 << Role.train
const VALIDATION = 1 << Role.validation
const TEST = 1 << Role.test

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

/** Whom the score speaks for, where that is not new people. */
function scopeOf({ groups, areGroupsFiles }: Indexed, split: Split): Warning | undefined {
  if (groups.length > 1 && !areGroupsFiles) return undefined
  if (groups.length === 1 && !areGroupsFiles) {
    return {
      code: 'one-subject',
      message: `All the data is of ${quote(groups[0].name)}, so the score is for that subject.`,
    }
  }
  if (sharesSubjects(split)) {
    return {
      code: 'subjects-unknown',
      message:
        "Subjects unknown: nothing in the data tells people apart, so all of it is taken for one subject's. If there are several, name them with data.group, data.subject or a manifest.",
    }
  }
  const what = groups.length > 1 ? 'files' : 'samples'
  return {
    code: 'subjects-unknown',
    message: `Subjects unknown: nothing in the data tells people apart, so the score is for new ${what}. For one on new people, name them with data.group, data.subject or a manifest.`,
  }
}

function* groupWarnings(folds: readonly FoldSplit[], data: Indexed, split: Split): Generator<Warning> {
  const { groups, index } = data
  const scope = scopeOf(data, split)
  if (scope) yield scope
  if (!index.groups || groups.length < 2) return
  const shared = keysWhere(folds, index.groups, groups.length, isOnBothSides)
  if (sharesSubjects(split)) {
    if (shared.length > 0 && !data.areGroupsFiles) yield sharingWarning(split, index, shared.length)
    return
  }
  if (shared.length > 0) {
    const names = listSome(shared.map((group) => groups[group].name))
    yield {
      code: 'group-on-both-sides',
      message: `${plural(shared.length, 'group')} (${names}) would be both trained on and scored, so the score will be too good for new subjects. Split by group to avoid this.`,
    }
  }
  if (
    keysWhere(folds, index.groups, groups.length, (roles) => (roles & TRAIN) > 0 && (roles & VALIDATION) > 0).length > 0
  ) {
    const message =
      'Some training parts have no group to spare, so their validation curves are of those groups and not of a new one.'
    yield { code: 'validation-shares-group', message }
  }
}

const isTrained = (role: number): boolean => role === Role.train || role === Role.validation

/** The held-out samples, of any fold, with a relative that the fold learns from. */
function exposedBy(relations: Relations, folds: readonly FoldSplit[]): number[] {
  const exposed = new Set<number>()
  for (const { roles } of folds) {
    const relatives = relativesOf(relations, roles.length, (sample) => isTrained(roles[sample]))
    relatives.forEach((mark, sample) => mark && roles[sample] === Role.test && exposed.add(sample))
  }
  return [...exposed].sort((a, b) => a - b)
}

function* relativeWarnings(folds: readonly FoldSplit[], index: SampleIndex, by: Split['by']): Generator<Warning> {
  const { copies, stated, found } = index.relations ?? {}
  const advice = 'Leave split.by and split.allowLeaks out to avoid this.'
  const copied = copies ? exposedBy({ copies }, folds) : []
  if (copied.length > 0) {
    yield {
      code: 'duplicates-across-folds',
      message: `${plural(copied.length, 'held-out sample')} (${listSome(copied.map(String))}) would have copies in training, which flatters the score. ${advice}`,
    }
  }
  const overlapping = (stated ?? found) ? exposedBy({ stated, found }, folds) : []
  if (overlapping.length > 0) {
    yield {
      code: 'overlap-across-folds',
      message: `${plural(overlapping.length, 'held-out sample')} would share points with training samples, which flatters the score. ${advice}`,
    }
  } else if (
    stated &&
    (by === 'stratified' || by === 'random') &&
    folds.some(({ roles }) => roles.includes(Role.test))
  ) {
    yield {
      code: 'neighbours-across-folds',
      message: `Neighbours in one recording would be both trained on and scored, which flatters the score. ${advice}`,
    }
  }
}

const quoterOf = (classes: Indexed['classes']): ((name: string) => string) => quoterFor(classes.map(({ name }) => name))

/** No split can tell such a class from whatever else was so at the time. */
function* episodeWarnings({ classes, index }: Indexed): Generator<Warning> {
  const timeline = timelineOf(index)
  const all = timeline && classes.length > 1 ? episodesOf(range(index.labels.length), index.labels, timeline) : []
  const quoteClass = quoterOf(classes)
  const lone = all.flatMap((episodes) =>
    episodes.length === 1 ? quoteClass(classes[index.labels[episodes[0][0]]].name) : [],
  )
  if (lone.length === 0) return
  yield {
    code: 'one-episode',
    message: `Class ${listSome(lone)} occurs in one stretch of time only, so the score is for other moments of that stretch. For one on new occasions, record each class twice or more.`,
  }
}

function* rareClassWarnings(
  folds: readonly FoldSplit[],
  { classes, index }: Indexed,
  { by }: Split,
): Generator<Warning> {
  // A design takes what there is, so a class may be missing without being rare.
  const [notTrained, notScored] = isDesign(by)
    ? ['Not', 'Not']
    : ['Too rare to be', 'Too rare, or in too few groups, to be']
  const missingFrom = (role: number): number[] =>
    keysWhere(
      folds.filter(({ roles }) => roles.includes(role)),
      index.labels,
      classes.length,
      (roles) => (roles & (1 << role)) === 0,
    )
  const quoteClass = quoterOf(classes)
  const describe = (labels: number[]): string =>
    listSome(labels.map((label) => `${quoteClass(classes[label].name)} (${plural(classes[label].count, 'sample')})`))

  const untrained = missingFrom(Role.train)
  if (untrained.length > 0) {
    yield {
      code: 'rare-class',
      message: `${notTrained} in every training part, so some folds cannot learn it: class ${describe(untrained)}.`,
    }
  }
  const [unscored, unvalidated] = [Role.test, Role.validation].map((role) =>
    missingFrom(role).filter((label) => !untrained.includes(label)),
  )
  if (unscored.length > 0) {
    yield {
      code: 'rare-class',
      message: `${notScored} in every held-out part: class ${describe(unscored)}. Macro scores will vary by fold; read the pooled ones.`,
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
  const often = times.filter((count) => count > 1).length
  const never = times.filter((count) => count === 0).length
  if (often + never === 0) return
  const message = `These folds do not hold out every sample once: ${formatCount(often)} are held out more often, and count that often when pooled; ${formatCount(never)} never are.`
  yield { code: 'uneven-coverage', message }
}

function* unseenClassWarnings(data: Indexed, test: Indexed): Generator<Warning> {
  const known = new Set(data.classes.map(({ name }) => name))
  const quoteClass = quoterOf([...data.classes, ...test.classes])
  const unseen = test.classes.flatMap(({ name }) => (known.has(name) ? [] : quoteClass(name)))
  if (unseen.length > 0) {
    yield { code: 'rare-class', message: `Only the test set has class ${listSome(unseen)}, so no model can learn it.` }
  }
}

export const splitWarnings = (
  folds: readonly FoldSplit[],
  data: Indexed,
  test: Indexed | null,
  split: Split,
): Warning[] => [
  ...groupWarnings(folds, data, split),
  ...relativeWarnings(folds, data.index, split.by),
  ...(split.by === 'blocks' && !test ? episodeWarnings(data) : []),
  ...(isDesign(split.by) ? designWarnings(folds, data, split) : []),
  ...rareClassWarnings(folds, data, split),
  ...(split.by === 'file' ? coverageWarnings(folds) : []),
  ...(test ? unseenClassWarnings(data, test) : []),
]
