import { range } from '../arrays'
import type { SampleIndex } from '../dataset'
import { InputError } from '../errors'
import type { Settings } from '../experiment/schema'
import { randomFor, type Random } from '../random'
import { atRandom, byGroup, stratified, type Parts } from './partition'
import { Role, samplesIn, type FoldSplit } from './roles'

export const HOLD_OUT_SHARE = 0.2

export interface SplitRequest {
  split: Settings['split']
  samples: Pick<SampleIndex, 'labels' | 'groups'>
  hasFixedTest: boolean
  needsValidation: boolean
  /** The folds of `split.file`. */
  fromFile?: readonly FoldSplit[]
}

/** The held-out samples of each fold of one repeat. */
function heldOutParts({ split, samples: { labels, groups }, hasFixedTest }: SplitRequest, random: Random): Parts {
  const all = range(labels.length)
  const isHoldOut = split.folds === 1
  if (split.by === 'cuts') {
    const edges = [0, ...(split.cuts ?? []), all.length]
    const blocks = edges.slice(1).map((end, block) => all.slice(edges[block], end))
    return isHoldOut ? blocks.slice(1) : blocks
  }
  if (split.by === 'none' || (isHoldOut && hasFixedTest)) return [[]]
  if (split.by === 'leave-one-group-out') {
    return range(split.folds).map((group) => all.filter((sample) => groups?.[sample] === group))
  }

  const shares = isHoldOut ? [HOLD_OUT_SHARE, 1 - HOLD_OUT_SHARE] : range(split.folds).map(() => 1 / split.folds)
  if (split.by === 'random') return atRandom(all, shares, random).slice(0, split.folds)
  const parts =
    split.by === 'group' && groups
      ? byGroup(all, { labels, groups }, shares, random)
      : stratified(all, labels, shares, random)
  return parts.slice(0, split.folds)
}

function outerFolds(request: SplitRequest, repeat: number): Uint8Array[] {
  const { split, fromFile, samples } = request
  if (fromFile) {
    const source = fromFile.some((fold) => fold.repeat === repeat) ? repeat : 0
    return fromFile.filter((fold) => fold.repeat === source).map(({ roles }) => roles.slice())
  }
  return heldOutParts(request, randomFor(split.seed, repeat, 'folds')).map((heldOut) => {
    const roles = new Uint8Array(samples.labels.length).fill(Role.train)
    for (const sample of heldOut) roles[sample] = Role.test
    return roles
  })
}

/** Whole groups are set aside wherever the training part has two or more, whatever the outer method. */
function setAsideValidation(
  { split, samples: { labels, groups } }: SplitRequest,
  { repeat, fold, roles }: FoldSplit,
): void {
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
  const hasSeveralGroups = groups && training.some((sample) => groups[sample] !== groups[training[0]])
  const [validation] = hasSeveralGroups
    ? byGroup(training, { labels, groups }, shares, random)
    : stratified(training, labels, shares, random)
  for (const sample of validation) roles[sample] = Role.validation
}

export function makeFolds(request: SplitRequest): FoldSplit[] {
  const folds = range(request.split.repeats).flatMap((repeat) =>
    outerFolds(request, repeat).map((roles, fold) => ({ repeat, fold, roles })),
  )
  for (const split of folds) {
    const { roles, fold } = split
    if (!request.needsValidation) roles.set(roles.map((role) => (role === Role.validation ? Role.train : role)))
    if (!roles.includes(Role.train)) throw new InputError(`Fold ${fold + 1} has no samples to train on.`)
    if (!roles.includes(Role.test) && !request.hasFixedTest && request.split.by !== 'none') {
      throw new InputError(`Fold ${fold + 1} has no samples to score.`)
    }
    if (request.needsValidation && !roles.includes(Role.validation)) setAsideValidation(request, split)
  }
  return folds
}
