import { range } from '../../arrays'
import { InputError } from '../../errors'
import type { Settings } from '../../experiment/schema'
import { randomFor, type Random } from '../../random'
import { inBlocks } from './blocks'
import { classesOf, inFileOrder, innerLayoutOf, relatedSets, timelineOf, type Layout, type Samples } from './layout'
import { atRandom, byGroup, countOf, gatherBy, stratified, type Parts } from './partition'
import { relativesOf } from './relatives'
import { Role, samplesIn, type FoldSplit, type RoleName } from './roles'

export const HOLD_OUT_SHARE = 0.2

export interface SplitRequest {
  split: Settings['split']
  samples: Samples
  /** In rising order. By default all; those that the fixed test set has too are not. */
  usable?: readonly number[]
  hasFixedTest: boolean
  needsValidation: boolean
  /** The folds of `split.file`. */
  fromFile?: readonly FoldSplit[]
}

/** These take the samples as they come, as some published protocols do. */
const LITERAL_METHODS: Settings['split']['by'][] = ['stratified', 'random', 'file']

function divide(
  layout: Layout,
  all: readonly number[],
  samples: Samples,
  shares: readonly number[],
  random: Random,
): Parts {
  const { labels } = samples
  if (layout.by === 'stratified') return stratified(all, labels, shares, random)
  if (layout.by === 'blocks') return inBlocks(all, classesOf(samples), layout.timeline, shares)
  return byGroup(all, { labels, groups: layout.units }, shares, random)
}

/** The one that `split.by` names. */
function askedLayout(by: Settings['split']['by'], samples: Samples): Layout {
  const { labels, groups } = samples
  const most = labels.length
  if (by === 'group' && groups) return { by, most, units: groups }
  if (by === 'related') return { by, most, units: relatedSets(samples) }
  return by === 'blocks'
    ? { by, most, timeline: timelineOf(samples) ?? inFileOrder(new Int32Array(most)) }
    : { by: 'stratified', most }
}

/** The held-out samples of each fold of one repeat. */
function heldOutParts({ split, samples, hasFixedTest }: SplitRequest, all: readonly number[], random: Random): Parts {
  const { labels, groups } = samples
  const isHoldOut = split.folds === 1
  if (split.by === 'cuts') {
    const edges = [0, ...(split.cuts ?? []), labels.length]
    const blocks = edges.slice(1).map((end, block) => all.filter((sample) => sample >= edges[block] && sample < end))
    return isHoldOut ? blocks.slice(1) : blocks
  }
  if (split.by === 'none' || (isHoldOut && hasFixedTest)) return [[]]
  if (split.by === 'leave-one-group-out' && groups) {
    return gatherBy(all, groups).sort(([a], [b]) => groups[a] - groups[b])
  }

  const shares = isHoldOut ? [HOLD_OUT_SHARE, 1 - HOLD_OUT_SHARE] : range(split.folds).map(() => 1 / split.folds)
  const parts =
    split.by === 'random'
      ? atRandom(all, shares, random)
      : divide(askedLayout(split.by, samples), all, samples, shares, random)
  return parts.slice(0, split.folds)
}

function outerFolds(request: SplitRequest, repeat: number): Uint8Array[] {
  const { split, fromFile, samples, usable = range(samples.labels.length) } = request
  const all = new Uint8Array(samples.labels.length)
  for (const sample of usable) all[sample] = Role.train
  if (fromFile) {
    const source = fromFile.some((fold) => fold.repeat === repeat) ? repeat : 0
    return fromFile
      .filter((fold) => fold.repeat === source)
      .map(({ roles }) => roles.map((role, sample) => all[sample] && role))
  }
  return heldOutParts(request, usable, randomFor(split.seed, repeat, 'folds')).map((heldOut) => {
    const roles = all.slice()
    for (const sample of heldOut) roles[sample] = Role.test
    return roles
  })
}

const classesIn = (roles: Uint8Array, labels: Int32Array): number => countOf(samplesIn(roles, 'train'), labels)

/** Takes out of the training part what is related to another. A gap is given up before a class is lost to it. */
function keepApart(samples: Samples, roles: Uint8Array, from: RoleName, wantsGap: boolean): void {
  const { relations } = samples
  if (!relations || !(relations.stated ?? relations.found ?? relations.copies)) return
  const without = (keepsGap: boolean): Uint8Array => {
    const relatives = relativesOf(relations, roles.length, (sample) => roles[sample] === Role[from], keepsGap)
    return roles.map((role, sample) => (role === Role.train && relatives[sample] ? Role.unused : role))
  }
  const labels = classesOf(samples)
  const withGap = wantsGap ? without(true) : undefined
  roles.set(withGap && classesIn(withGap, labels) === classesIn(roles, labels) ? withGap : without(false))
}

/** Whole groups, sets of related samples or blocks of time are set aside, whatever the outer method. */
function setAsideValidation({ split, samples }: SplitRequest, { repeat, fold, roles }: FoldSplit): void {
  if (split.validation === 0) {
    throw new InputError(
      'These settings choose on an inner validation split, but split.validation is 0. Raise it, or use train.select: last.',
    )
  }
  const training = samplesIn(roles, 'train')
  if (training.length < 2) {
    throw new InputError(`Fold ${fold + 1} has too few training samples to set any aside for validation.`)
  }
  const shares = [split.validation, 1 - split.validation]
  const random = randomFor(split.seed, repeat, fold, 'validation')
  const own = split.allowLeaks ? { ...samples, relations: undefined } : samples
  const layout = innerLayoutOf(own, training)
  for (const sample of divide(layout, training, samples, shares, random)[0]) roles[sample] = Role.validation
  keepApart(own, roles, 'validation', layout.by === 'blocks')
  if (!roles.includes(Role.train)) {
    throw new InputError(
      `In fold ${fold + 1}, every training sample overlaps the inner validation split. Use shorter windows, or train.select: last.`,
    )
  }
}

export function makeFolds(request: SplitRequest): FoldSplit[] {
  const folds = range(request.split.repeats).flatMap((repeat) =>
    outerFolds(request, repeat).map((roles, fold) => ({ repeat, fold, roles })),
  )
  const { by, allowLeaks } = request.split
  for (const split of folds) {
    const { roles, fold } = split
    if (!request.needsValidation) roles.set(roles.map((role) => (role === Role.validation ? Role.train : role)))
    if (!roles.includes(Role.train)) throw new InputError(`Fold ${fold + 1} has no samples to train on.`)
    if (!allowLeaks && !LITERAL_METHODS.includes(by)) keepApart(request.samples, roles, 'test', by === 'blocks')
    if (!roles.includes(Role.train)) {
      throw new InputError(
        `In fold ${fold + 1}, every sample to train on is a copy of a held-out one, or overlaps one. Use shorter windows or more data.`,
      )
    }
    if (!roles.includes(Role.test) && !request.hasFixedTest && by !== 'none') {
      throw new InputError(`Fold ${fold + 1} has no samples to score.`)
    }
    if (request.needsValidation && !roles.includes(Role.validation)) setAsideValidation(request, split)
  }
  return folds
}
