// What has to stay together when samples are divided, by default.
import { range, sum } from '../../arrays'
import type { Random } from '../../random'
import type { SampleIndex, Timeline } from '../dataset'
import { episodesOf, inBlocks, mostBlocksOf } from './blocks'
import { byGroup, countOf, gatherBy, stratified, type Parts } from './partition'
import { DisjointSets } from './sets'

export interface Samples extends Pick<SampleIndex, 'labels' | 'groups' | 'relations' | 'targets' | 'attributes'> {
  /** The labels only balance the folds, as quantiles of a target do. No fold needs all of them, and time is not cut by them. */
  areStrata?: boolean
  /** The task learns none, so samples of one label are enough to train on. */
  ignoresLabels?: boolean
  /** No subjects are named, and each file is a group. */
  areGroupsFiles?: boolean
}

/** The classes that every training part should have. */
export const classesOf = ({ labels, areStrata }: Samples): Int32Array =>
  areStrata ? new Int32Array(labels.length) : labels

export type Layout =
  | { by: 'stratified'; most: number }
  | { by: 'group' | 'related'; most: number; units: Int32Array }
  | { by: 'blocks'; most: number; timeline: Timeline }

export const HOLD_OUT_SHARE = 0.2

/** Of the parts of so many folds. One fold is a hold-out, and the rest. */
export const sharesOf = (folds: number): number[] =>
  folds === 1 ? [HOLD_OUT_SHARE, 1 - HOLD_OUT_SHARE] : range(folds).map(() => 1 / folds)

export function divide(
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

/** Each sample's set of those that are of one recording, or copies, or linked by such. */
export function relatedSets({ labels, relations = {} }: Samples): Int32Array {
  const sets = new DisjointSets(labels.length)
  for (const keys of [relations.stated?.lines, relations.found?.lines, relations.copies]) if (keys) sets.joinBy(keys)
  return sets.roots()
}

export const inFileOrder = (lines: Int32Array, gap = 0): Timeline => {
  const starts = Float64Array.from(lines, (_, sample) => sample)
  return { lines, starts, ends: starts.map((start) => start + 1), gap }
}

export const timelineOf = ({ relations }: Samples): Timeline | undefined => relations?.stated ?? relations?.found

/** Of the samples: those of classes that lie in one set, and those of the largest set. */
const MOST_CONFINED = 0.25
const LARGEST_SET = 0.7

/** The samples of each class that lies in one unit. A fold that holds that unit out cannot learn the class. */
export const confinedClasses = (samples: readonly number[], labels: Int32Array, units: Int32Array): Parts =>
  gatherBy(samples, labels).filter((own) => own.every((sample) => units[sample] === units[own[0]]))

export function areEnough(samples: readonly number[], labels: Int32Array, sets: Int32Array): boolean {
  const confined = confinedClasses(samples, labels, sets)
  const largest = gatherBy(samples, sets).reduce((most, { length }) => Math.max(most, length), 0)
  return (
    sum(confined.map(({ length }) => length)) <= MOST_CONFINED * samples.length &&
    largest <= LARGEST_SET * samples.length
  )
}

/** The files are the sections of one block or the frames of one film, so they are not independent groups. */
const isOneSequence = ({ areGroupsFiles, relations }: Samples): boolean =>
  Boolean(areGroupsFiles && relations?.stated?.lines.every((line) => line === 0))

/** `most` is the number of parts that these samples can be divided into. */
export function layoutOf(index: Samples, samples: readonly number[]): Layout {
  const { groups, relations = {} } = index
  const subjects = groups ? countOf(samples, groups) : 0
  if (groups && subjects > 1 && !isOneSequence(index)) return { by: 'group', most: subjects, units: groups }
  const timeline = timelineOf(index)
  if (!timeline && !relations.copies) return { by: 'stratified', most: samples.length }
  const sets = relatedSets(index)
  const most = countOf(samples, sets)
  const labels = classesOf(index)
  if (!timeline || areEnough(samples, labels, sets)) {
    return most > 1 ? { by: 'related', most, units: sets } : { by: 'stratified', most: samples.length }
  }
  return { by: 'blocks', most: Math.max(2, mostBlocksOf(episodesOf(samples, labels, timeline))), timeline }
}

/** For the inner split, which divides groups only where each is the last of some class. */
export function innerLayoutOf(index: Samples, training: readonly number[]): Layout {
  const layout = layoutOf(index, training)
  if (layout.by !== 'group') return layout
  const needed = confinedClasses(training, classesOf(index), layout.units).map(([first]) => first)
  return countOf(needed, layout.units) < layout.most ? layout : layoutOf({ ...index, groups: null }, training)
}

const RESAMPLED_BLOCKS = 20

/** Where there are no subjects to resample, and samples are not independent: what is. */
export function independentUnits(index: Samples): Int32Array | undefined {
  const all = range(index.labels.length)
  const layout = layoutOf(index, all)
  if (layout.by !== 'blocks') return layout.by === 'related' ? layout.units : undefined
  const count = Math.min(RESAMPLED_BLOCKS, layout.most)
  const units = new Int32Array(all.length)
  inBlocks(
    all,
    classesOf(index),
    layout.timeline,
    range(count).map(() => 1 / count),
  ).forEach((part, unit) => part.forEach((sample) => (units[sample] = unit)))
  return units
}
