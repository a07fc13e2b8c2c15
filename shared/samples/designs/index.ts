// The table of designs.
import { InputError } from '../../errors'
import type { DesignName } from '../splits/designs'
import type { Samples } from '../splits/layout'
import { byColumn, bySession } from './by-value'
import { labelsVary, type Asked, type Design, type DesignedFold, type Designer } from './design'
import { byTime } from './time'
import { withinSubject } from './within'

const DESIGNERS: Record<DesignName, Designer> = {
  'within-subject': withinSubject,
  session: bySession,
  time: byTime,
  column: byColumn,
}

const WHY_NO_FOLDS: Record<DesignName, string> = {
  'within-subject': 'no subject has enough samples of two labels.',
  session: 'what is left to train on has one label, or nothing.',
  time: 'the past never has two labels, or there is no later time. Is the data in the order of its labels?',
  column: 'what is left to train on has one label, or nothing. Does the column give the label away?',
}

/** Without the folds that would have nothing to learn from, or nothing to score. */
export function designOf(by: DesignName, asked: Asked, samples: Samples, usable: readonly number[]): Design {
  const design = DESIGNERS[by](asked, samples, usable)
  function* parts(): Generator<DesignedFold> {
    let count = 0
    for (const part of design.parts()) {
      if (part.heldOut.length === 0 || !labelsVary(samples, part.train)) continue
      count++
      yield part
    }
    if (count === 0) {
      throw new InputError(`split.by: ${by} gives no fold on this data: ${WHY_NO_FOLDS[by]}`)
    }
  }
  return { folds: design.folds, parts }
}
