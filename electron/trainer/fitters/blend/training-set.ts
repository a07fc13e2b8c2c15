// A fold's training part as the members of a blend see it, with the one inner split that they share.
import { range } from '#shared/arrays'
import { INNER_PARTS } from '#shared/members/cost'
import { randomFor, type Random, type RandomKey } from '#shared/random'
import { confinedClasses } from '#shared/samples/splits/layout'
import { byGroup, countOf, gatherBy, stratified } from '#shared/samples/splits/partition'
import { selectFrom } from '#shared/scores/predictions'
import type { Truth } from '../../../datasets/answers'
import type { Labelling } from '../../../datasets/cache'
import type { Arrays } from '../../engine/learner'
import type { Link } from '../../tasks/link'
import type { FoldSamples } from '../../tasks/samples'
import type { Part } from '../../tasks/task'
import type { Source, TrainingSet } from '../estimator'

/** Enough inner predictions to calibrate and weigh by: so many samples, or values where there are many outputs. */
const MOST_PROBES = { samples: 20_000, values: 2_000_000 }
/** Into which each class of a single subject is cut. */
const STRETCHES = 10

export interface Lesson extends TrainingSet {
  /** Each row's place in `units`. */
  unitOf: Int32Array
  /** The link's, from this training part. */
  fixedValues: Arrays
  truthOf(rows: readonly number[]): Truth
}

export function sourceOf(samples: FoldSamples, part: Part): Source {
  const { channels, length } = samples.maker.pipeline.output
  return {
    count: samples.sizeOf(part),
    values: channels * length,
    read: (rows) => ({ values: samples.read(part, rows), count: rows.length, channels, length }),
  }
}

/** Neighbours in a file are often neighbours in time, so they stay together. */
function stretchesOf(labels: Int32Array): Int32Array {
  const stretches = new Int32Array(labels.length)
  for (const rows of gatherBy(range(labels.length), labels)) {
    rows.forEach((row, place) => (stretches[row] = Math.floor((place * STRETCHES) / rows.length)))
  }
  return stretches
}

/**
 * What is left out as a whole: subjects, or else related samples. Undefined where the samples are independent. A subject
 * is divided only where there is no other, or where each is the only one of some class, or where the score
 * is for known subjects.
 */
export function innerUnitsOf({
  labels,
  groups,
  units,
  inner,
}: Pick<Labelling, 'labels' | 'groups' | 'units' | 'inner'>): Int32Array | undefined {
  const rows = range(labels.length)
  const canBeLeftOut = (own: Int32Array): boolean =>
    countOf(
      confinedClasses(rows, labels, own).map(([first]) => first),
      own,
    ) < countOf(rows, own)
  const known = (inner ? [inner] : [groups, units]).flatMap((own) => own ?? [])
  return known.length === 0 ? undefined : (known.find(canBeLeftOut) ?? stretchesOf(labels))
}

function probesOf(parts: readonly number[][], share: number, random: Random): number[][] {
  if (share >= 1) return [...parts]
  return parts.map((rows) =>
    random
      .shuffle([...rows])
      .slice(0, Math.ceil(share * rows.length))
      .sort((a, b) => a - b),
  )
}

export function lessonOf(samples: FoldSamples, link: Link, key: RandomKey): Lesson {
  const { samples: own, labels: all, groups, units: related, inner } = samples.parts.train
  const ofRows = (values: Int32Array): Int32Array => selectFrom(values, values.length, own)
  const labels = ofRows(all)
  const rows = range(own.length)
  const random = randomFor(...key, 'inner')
  const found = innerUnitsOf({
    labels,
    groups: groups && ofRows(groups),
    units: related && ofRows(related),
    inner: inner && ofRows(inner),
  })
  const given = found && countOf(rows, found) > 1 ? found : undefined
  const units = given ? gatherBy(rows, given) : rows.map((row) => [row])
  const unitOf = new Int32Array(rows.length)
  units.forEach((members, unit) => members.forEach((row) => (unitOf[row] = unit)))

  const shares = range(Math.min(INNER_PARTS, units.length)).map((_, __, { length }) => 1 / length)
  const dealt = given
    ? byGroup(rows, { labels, groups: unitOf }, shares, random)
    : stratified(rows, labels, shares, random)
  const parts = dealt.filter(({ length }) => length > 0).map((part) => part.toSorted((a, b) => a - b))
  const truthOf = (chosen: readonly number[]): Truth => samples.truthOf('train', chosen)
  const fixedValues = link.fixedValues?.(truthOf(rows)) ?? {}
  const outputs = samples.job.classes.length
  return {
    ...sourceOf(samples, 'train'),
    ...{ outputs, units, unitOf, parts, fixedValues, truthOf },
    classes: link.isExclusive ? labels : undefined,
    probes: probesOf(parts, Math.min(MOST_PROBES.samples, MOST_PROBES.values / outputs) / rows.length, random),
    targetsOf: (chosen) => link.targetsOf(truthOf(chosen), fixedValues),
  }
}
