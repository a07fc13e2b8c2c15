// Inner splits where the score is for known subjects. They leave out runs or time, as the folds do, and never a whole subject.
import { range } from '../../arrays'
import type { Random } from '../../random'
import { inBlocks } from '../splits/blocks'
import { sharesSubjects } from '../splits/designs'
import { classesOf, divide, sharesOf, type Samples } from '../splits/layout'
import { countOf, gatherBy } from '../splits/partition'
import { columnOf } from './by-value'
import { bySubject, type Asked } from './design'
import { inStretches, seriesOf } from './time'
import { layoutWithin, runsOf } from './within'

/** With fewer, one run would be far more than the usual share of a training part. */
const FEWEST_TO_SPARE_ONE = 4

/** For a network: what is set aside of a training part. `shares` are its share and the rest's. */
export type Validator = (training: readonly number[], shares: readonly number[], random: Random) => number[]

export function validatorFor(split: Asked, samples: Samples): Validator {
  if (split.by === 'time') {
    return (training, shares) =>
      seriesOf(split, samples, training).flatMap((series) => inStretches(series, shares.toReversed())[1])
  }
  const layoutOf = layoutWithin(samples, split.by === 'within-subject' ? split.column : undefined)
  return (training, shares, random) =>
    bySubject(samples, training)
      .filter(({ length }) => length > 1)
      .flatMap((own) => divide(layoutOf(own, FEWEST_TO_SPARE_ONE), own, samples, shares, random)[0])
}

/** So that two are left when one is held out. */
const FEWEST_UNITS = 3
const MOST_BLOCKS = 20

/** For a blend: each sample's session, run or block of time, which is left out as a whole. Undefined for other designs. */
export function innerUnitsFor(split: Asked, samples: Samples): Int32Array | undefined {
  if (!sharesSubjects(split)) return undefined
  const sessions = split.by === 'session' ? runsOf(samples, [columnOf(split, samples)]) : undefined
  const layoutOf = layoutWithin(samples, split.by === 'within-subject' ? split.column : undefined)

  function unitsOf(own: readonly number[]): number[][] {
    if (sessions && countOf(own, sessions) >= FEWEST_UNITS) return gatherBy(own, sessions)
    // The first folds by time have little of the data, so they need the finer division.
    const layout = layoutOf(own, split.by === 'time' ? MOST_BLOCKS : FEWEST_UNITS)
    if (layout.by !== 'blocks') return gatherBy(own, layout.units)
    return inBlocks(own, classesOf(samples), layout.timeline, sharesOf(Math.min(MOST_BLOCKS, layout.most)))
  }
  const units = new Int32Array(samples.labels.length)
  for (const unit of bySubject(samples, range(units.length)).flatMap(unitsOf)) {
    for (const sample of unit) units[sample] = unit[0]
  }
  return units
}
