// Settles the method and the number of folds for a dataset, and refuses what cannot be done.
import { keysOf, range, sum } from '../../arrays'
import { InputError } from '../../errors'
import type { Experiment, Settings } from '../../experiment/schema'
import { formatCount, listSome, plural, quoterFor } from '../../format'
import { LIMITS } from '../../limits'
import { datasetKindOf, type DatasetInfo } from '../dataset'
import { designOf } from '../designs'
import { plain } from '../designs/design'
import type { DatasetKind } from '../kinds'
import { subjectNoun } from '../nouns'
import { isDesign, isPerSubject, SPLIT_OPTIONS, takesOption, type DesignName } from './designs'
import { confinedClasses, layoutOf, relatedSets, type Layout, type Samples } from './layout'
import { countOf } from './partition'
import type { FoldSplit } from './roles'

type Asked = Experiment['split']
type Facts = Pick<
  DatasetInfo,
  'samples' | 'classes' | 'areGroupsFiles' | 'cuts' | 'volumes' | 'conversations' | 'conventions'
> & {
  index: Samples
  /** By default all. */
  usable?: readonly number[]
  /** Whether the task is to tell the samples' classes apart. */
  isClassified?: boolean
  hasFixedTest?: boolean
}

export const DEFAULT_FOLDS = 5

function foldsOfUnits({ by, folds }: Asked, units: Int32Array | null, usable: readonly number[], noun: string): number {
  const count = units ? countOf(usable, units) : 0
  if (count < 2) {
    throw new InputError(
      `This split needs two ${noun} or more, and this dataset has ${count === 0 ? 'none' : 'one'}. ` +
        'Name the subjects with data.group or data.subject, or leave split.by out.',
    )
  }
  if (by === 'leave-one-group-out') return count
  if (folds !== undefined && folds > count) {
    throw new InputError(`split.folds is ${folds}, but there are only ${count} ${noun}. Use ${count} folds or fewer.`)
  }
  return folds ?? Math.min(DEFAULT_FOLDS, count)
}

function resolveCuts(
  { cuts: typed, folds }: Asked,
  { cuts: stored, samples }: Facts,
): { cuts: number[]; folds: number } {
  const source = typed ? 'split.cuts' : 'index.npy'
  const cuts = (typed ?? stored ?? []).filter((cut) => cut !== 0 && cut !== samples)
  if (cuts.length === 0) {
    throw new InputError('split.by: cuts needs positions inside the dataset, in split.cuts or index.npy.')
  }
  const wrong = cuts.find((cut, index) => cut > samples || cut <= (cuts[index - 1] ?? 0))
  if (wrong !== undefined) {
    throw new InputError(
      `${source}: ${wrong} is out of place. Cuts must rise, and lie between 0 and ${formatCount(samples)}.`,
    )
  }
  if (folds !== undefined && folds !== cuts.length + 1 && !(folds === 1 && cuts.length === 1)) {
    throw new InputError(
      `${source} makes ${cuts.length + 1} blocks, but split.folds is ${folds}. Leave split.folds out, or change the cuts.`,
    )
  }
  return { cuts, folds: folds ?? cuts.length + 1 }
}

function resolveFile(
  { folds, repeats }: Asked,
  fromFile: readonly FoldSplit[] | undefined,
): { folds: number; repeats: number } {
  if (!fromFile) throw new InputError('split.by: file needs split.file, a CSV of sample, repeat, fold and role.')
  const inFile = {
    folds: fromFile.filter(({ repeat }) => repeat === 0).length,
    repeats: new Set(fromFile.map(({ repeat }) => repeat)).size,
  }
  if (folds !== undefined && folds !== inFile.folds) {
    throw new InputError(
      `split.file has ${plural(inFile.folds, 'fold')}, but split.folds is ${folds}. Leave split.folds out.`,
    )
  }
  if (repeats > 1 && inFile.repeats > 1 && repeats !== inFile.repeats) {
    throw new InputError(
      `split.file has ${inFile.repeats} repeats, but split.repeats is ${repeats}. Leave split.repeats out.`,
    )
  }
  return { folds: inFile.folds, repeats: Math.max(repeats, inFile.repeats) }
}

interface SplitHabits {
  /** Where nothing ties samples together. */
  method(samples: number): Settings['split']['by']
  /** Datasets of fewer samples than the usual folds are normal, and get one fold for each. */
  mayBeFew: boolean
}

export const HABITS: Record<DatasetKind, SplitHabits> = {
  signals: { method: () => 'stratified', mayBeFew: false },
  // The patches of one volume are never divided between training and scoring.
  volumes: { method: (samples) => (samples === 1 ? 'none' : 'stratified'), mayBeFew: true },
  conversations: { method: () => 'random', mayBeFew: false },
}

function usualMethod({ file, cuts, column }: Asked, facts: Facts, { by }: Layout): Settings['split']['by'] {
  if (file) return 'file'
  if (cuts) return 'cuts'
  if (column !== undefined) return 'column'
  return by === 'stratified' ? HABITS[datasetKindOf(facts)].method(facts.samples) : by
}

/** Past this share, a score would say more about which classes were held out than about the model. */
const MOST_UNLEARNABLE = 0.5

/** Classes that folds by group would score without having learnt, if they are most of the data. */
function unlearnableClasses({ index, classes }: Facts, layout: Layout, usable: readonly number[]): string[] {
  const confined = layout.by === 'group' ? confinedClasses(usable, index.labels, layout.units) : []
  if (sum(confined.map(({ length }) => length)) <= MOST_UNLEARNABLE * usable.length) return []
  const names = confined.map(([first]) => classes[index.labels[first]].name)
  return names.map(quoterFor(names))
}

function confounded(classes: readonly string[], { areGroupsFiles, hasFixedTest }: Facts): InputError {
  const unit = areGroupsFiles ? 'file' : 'subject'
  const remedy = hasFixedTest
    ? 'Leave split.folds out: the test set gives the score.'
    : `Add a second ${unit} of each class, or name new ones in data.test. To train without a score, set split.by: none.`
  return new InputError(
    `${classes.length > 1 ? 'Each of the classes' : 'The class'} ${listSome(classes)} occurs in one ${unit} only, so no fold can both learn and score it. ${remedy}`,
  )
}

/** With the number of folds in one repeat, which a design does not take from `split.folds` alone. */
type Resolved = Settings['split'] & { count?: number }

function resolveDesign(by: DesignName, asked: Asked, facts: Facts, usable: readonly number[]): Resolved {
  if (facts.hasFixedTest && isPerSubject(asked)) {
    throw new InputError(
      'A fixed test set is scored by every model, so it does not go with a model for each subject. Put its samples into the data as another session, and name that in split.holdOut.',
    )
  }
  if (asked.holdOut && (asked.folds ?? 1) > 1) {
    throw new InputError(`split.holdOut makes one fold, but split.folds is ${asked.folds}. Leave one of them out.`)
  }
  const design = designOf(by, { ...asked, by }, facts.index, usable)
  const count = sum(Array.from(design.parts(), () => 1))
  return { ...asked, by, folds: design.folds, count }
}

/** Without a column of persons, a site may well have been taken for the subject. */
const namesSubjects = ({ column = '' }: Asked, { conventions }: Facts): boolean =>
  plain(column) === 'subject' ||
  (conventions?.roles.some(({ name, role }) => role === 'subject' && plain(name) === plain(column)) ?? false)

function resolveMethod(asked: Asked, facts: Facts, fromFile?: readonly FoldSplit[]): Resolved {
  const { index, usable = range(facts.samples) } = facts
  const layout = layoutOf(index, usable)
  const by = asked.by ?? usualMethod(asked, facts, layout)
  const idle = keysOf(SPLIT_OPTIONS).find((key) => asked[key] && !takesOption(by, key))
  if (idle) {
    throw new InputError(
      `split.${idle} is only used with split.by: ${SPLIT_OPTIONS[idle].join(' or ')}, but split.by is ${by}.`,
    )
  }
  if (by === 'column' && !asked.holdOut && namesSubjects(asked, facts)) {
    const { column, ...rest } = asked
    return resolveMethod({ ...rest, by: asked.folds === undefined ? 'leave-one-group-out' : 'group' }, facts)
  }
  if (isDesign(by)) return resolveDesign(by, asked, facts, usable)
  const unlearnable = facts.isClassified && by === 'group' && !asked.by ? unlearnableClasses(facts, layout, usable) : []
  if (unlearnable.length > 0) {
    if (!facts.hasFixedTest || (asked.folds ?? 1) > 1) throw confounded(unlearnable, facts)
    return { ...asked, by, folds: 1 }
  }
  switch (by) {
    case 'group':
    case 'leave-one-group-out':
      return { ...asked, by, folds: foldsOfUnits(asked, index.groups, usable, `${subjectNoun(facts)}s`) }
    case 'related':
      return { ...asked, by, folds: foldsOfUnits(asked, relatedSets(index), usable, 'sets of related samples') }
    case 'blocks':
      return {
        ...asked,
        by,
        folds: asked.folds ?? Math.min(DEFAULT_FOLDS, layout.by === 'blocks' ? layout.most : Infinity),
      }
    case 'none':
      if ((asked.folds ?? 1) > 1) {
        throw new InputError(
          `split.folds is ${asked.folds}, but ${asked.by ? 'split.by is none' : 'one volume cannot be divided'}.`,
        )
      }
      return { ...asked, by, folds: 1 }
    case 'cuts':
      return { ...asked, by, ...resolveCuts(asked, facts) }
    case 'file':
      return { ...asked, by, ...resolveFile(asked, fromFile) }
    default:
      return {
        ...asked,
        by,
        folds: asked.folds ?? Math.min(DEFAULT_FOLDS, HABITS[datasetKindOf(facts)].mayBeFew ? facts.samples : Infinity),
      }
  }
}

export function resolveSplit(asked: Asked, facts: Facts, fromFile?: readonly FoldSplit[]): Settings['split'] {
  const { count, ...split } = resolveMethod(asked, facts, fromFile)
  if (split.folds > facts.samples) {
    throw new InputError(
      `${split.folds} folds need as many samples, and there are ${facts.samples}. Lower split.folds.`,
    )
  }
  const total = (count ?? split.folds) * split.repeats
  const most = Math.min(LIMITS.folds, Math.floor(LIMITS.assignments / facts.samples))
  if (total > most) {
    throw new InputError(
      `This split makes ${formatCount(total)} folds; a run on this dataset may have ${formatCount(most)}. Use fewer folds or repeats.`,
    )
  }
  return split
}
