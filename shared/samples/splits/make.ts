import { range } from '../../arrays'
import { InputError } from '../../errors'
import type { Settings } from '../../experiment/schema'
import { randomFor, type Random } from '../../random'
import { designOf } from '../designs'
import { validatorFor, type Validator } from '../designs/inner'
import { isDesign, sharesSubjects, type DesignName } from './designs'
import {
  classesOf,
  divide,
  inFileOrder,
  innerLayoutOf,
  relatedSets,
  sharesOf,
  timelineOf,
  type Layout,
  type Samples,
} from './layout'
import { atRandom, countOf, gatherBy, type Parts } from './partition'
import { relativesOf } from './relatives'
import { Role, samplesIn, type FoldSplit, type RoleName } from './roles'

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

  const shares = sharesOf(split.folds)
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

function designedFolds(
  by: DesignName,
  { split, samples, usable = range(samples.labels.length) }: SplitRequest,
): FoldSplit[] {
  const folds = Array.from(designOf(by, split, samples, usable).parts(), ({ train, heldOut, ...names }, fold) => {
    const roles = new Uint8Array(samples.labels.length)
    for (const sample of train) roles[sample] = Role.train
    for (const sample of heldOut) roles[sample] = Role.test
    return { ...names, fold, roles }
  })
  return range(split.repeats).flatMap((repeat) =>
    folds.map((own) => ({ ...own, repeat, roles: repeat === 0 ? own.roles : own.roles.slice() })),
  )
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
function setAsideValidation(
  { split, samples }: SplitRequest,
  { repeat, fold, roles }: FoldSplit,
  index: number,
  within?: Validator,
): void {
  if (split.validation === 0) {
    throw new InputError(
      'These settings choose on an inner validation split, but split.validation is 0. Raise it, or use train.select: last.',
    )
  }
  const training = samplesIn(roles, 'train')
  if (training.length < 2) {
    throw new InputError(`Fold ${index} has too few training samples to set any aside for validation.`)
  }
  const shares = [split.validation, 1 - split.validation]
  const random = randomFor(split.seed, repeat, fold, 'validation')
  const own = split.allowLeaks ? { ...samples, relations: undefined } : samples
  const layout = innerLayoutOf(own, training)
  const aside = within ? within(training, shares, random) : divide(layout, training, samples, shares, random)[0]
  if (aside.length === 0) {
    throw new InputError(`Fold ${index} has too little to train on to set any aside for validation. Use fewer folds.`)
  }
  for (const sample of aside) roles[sample] = Role.validation
  keepApart(own, roles, 'validation', within !== undefined || layout.by === 'blocks')
  if (!roles.includes(Role.train)) {
    throw new InputError(
      `In fold ${index}, every training sample overlaps the inner validation split. Use shorter windows, or train.select: last.`,
    )
  }
}

export function makeFolds(request: SplitRequest): FoldSplit[] {
  const { by, repeats, allowLeaks } = request.split
  const folds =
    isDesign(by) && !request.fromFile
      ? designedFolds(by, request)
      : range(repeats).flatMap((repeat) => outerFolds(request, repeat).map((roles, fold) => ({ repeat, fold, roles })))
  const isWithin = sharesSubjects(request.split)
  const validator = isWithin && request.needsValidation ? validatorFor(request.split, request.samples) : undefined
  for (const [index, split] of folds.entries()) {
    const { roles } = split
    if (!request.needsValidation) roles.set(roles.map((role) => (role === Role.validation ? Role.train : role)))
    if (!roles.includes(Role.train)) throw new InputError(`Fold ${index} has no samples to train on.`)
    if (!allowLeaks && !LITERAL_METHODS.includes(by)) {
      keepApart(request.samples, roles, 'test', by === 'blocks' || isWithin)
    }
    if (!roles.includes(Role.train)) {
      throw new InputError(
        `In fold ${index}, every sample to train on is a copy of a held-out one, or overlaps one. Use shorter windows or more data.`,
      )
    }
    if (!roles.includes(Role.test) && !request.hasFixedTest && by !== 'none') {
      throw new InputError(`Fold ${index} has no samples to score.`)
    }
    if (request.needsValidation && !roles.includes(Role.validation)) {
      setAsideValidation(request, split, index, validator)
    }
  }
  return folds
}
