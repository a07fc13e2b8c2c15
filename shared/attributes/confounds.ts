// Whether a column that is no signal predicts the label by itself. A model may then have learnt the column.
import { argMax, range } from '../arrays'
import { formatP, formatScore, plural, quote } from '../format'
import { occasionsOf } from '../samples/attributes'
import type { Warning } from '../samples/dataset'
import type { Samples } from '../samples/splits/layout'
import { gatherBy } from '../samples/splits/partition'
import { Association, type Outcomes } from './association'
import type { LevelledColumn } from './columns'

export interface Confound {
  /** Of the column alone, cross-validated over the units. With several targets, the best one's. */
  metric: 'balancedAccuracy' | 'r2'
  value: number
  chance: number
  p: number
  unit: 'subject' | 'stretch' | 'sample'
  count: number
  statement: string
}

/** With `targets` only if those are what is learnt. */
export type Judged = Samples & { units?: Int32Array }

/** Of the way from chance to a perfect score. Less is not worth a warning, however sure. */
const LEAST_EFFECT = { balancedAccuracy: 0.2, r2: 0.1 }
/** Shared among the columns. */
const FALSE_ALARMS = 0.02
/** A column with a value for each class can be exploited in these data, whatever brought that about, so less evidence will do. */
const NEARLY_PERFECT = { effect: 0.95, p: 0.01 }
/** Levels times classes or targets. */
const MOST_CELLS = 10_000
/** Fewer cannot give a small p. */
const ENOUGH_SUBJECTS = 8

function outcomesOf({ labels, targets }: Judged): Outcomes {
  if (!targets) {
    return { width: labels.reduce((a, b) => Math.max(a, b)) + 1, each: (sample, add) => add(labels[sample], 1) }
  }
  const width = targets.length / labels.length
  return {
    width,
    each(sample, add) {
      // Less the first sample's, so that a large mean does not drown the variance.
      for (let at = 0; at < width; at++) add(at, targets[sample * width + at] - targets[at])
    },
  }
}

/** Neighbours that agree in all of `keys` are one piece of evidence. */
function stretchesOf(keys: readonly Int32Array[]): Int32Array {
  const stretches = new Int32Array(keys[0].length)
  for (let sample = 1; sample < stretches.length; sample++) {
    stretches[sample] = keys.every((own) => own[sample] === own[sample - 1]) ? stretches[sample - 1] : sample
  }
  return stretches
}

/** Subjects, unless they are few and both the label and the column change within them. */
function unitsFor(judged: Judged, levels: Int32Array): { unit: Confound['unit']; numbers: ArrayLike<number> } {
  const { labels, groups, targets, units } = judged
  const all = range(labels.length)
  const subjects = groups ? gatherBy(all, groups) : []
  if (!groups || subjects.length < 2) {
    const related = units ?? occasionsOf('recording', judged)
    return related ? { unit: 'stretch', numbers: related } : { unit: 'sample', numbers: all }
  }
  const changes = (codes: Int32Array): boolean =>
    subjects.every((own) => own.some((sample) => codes[sample] !== codes[own[0]]))
  if (targets || subjects.length >= ENOUGH_SUBJECTS || !changes(labels) || !changes(levels)) {
    return { unit: 'subject', numbers: groups }
  }
  return { unit: 'stretch', numbers: stretchesOf([groups, labels]) }
}

function statementOf({ name, isMeasured }: LevelledColumn, found: Omit<Confound, 'statement'>, what: string): string {
  const { metric, value, chance, p, unit, count } = found
  const score =
    metric === 'r2'
      ? `it explains ${Math.round(100 * value)}% of the variance`
      : `its balanced accuracy is ${formatScore(value)}, where chance is ${formatScore(chance)}`
  const evidence = `cross-validated over ${plural(count, unit, unit === 'stretch' ? 'stretches' : undefined)}, p ${p < 0.001 ? '' : '= '}${formatP(p)}`
  return `Column ${quote(name)} alone predicts ${what}: ${score} (${evidence}). A model can score well by recognising that in the signal, so look at the scores within each ${isMeasured ? 'range' : 'value'} of it.`
}

/** For each of the columns. `names` are those of the targets. */
export function confoundsAmong(
  columns: readonly LevelledColumn[],
  judged: Judged,
  names: readonly string[] = [],
): (Confound | null)[] {
  const outcomes = outcomesOf(judged)
  const metric = judged.targets ? 'r2' : 'balancedAccuracy'
  return columns.map((column) => {
    if (column.names.length * outcomes.width > MOST_CELLS) return null
    const { unit, numbers } = unitsFor(judged, column.levels)
    const association = new Association(column.levels, column.names.length, outcomes, {
      numbers,
      weighAlike: unit === 'subject',
    })
    const varying = association.varying()
    if (varying.length === 0) return null
    const scores = judged.targets ? varying.map((own) => association.explained(own)) : [association.balancedAccuracy()]
    const best = argMax(scores)
    const chance = judged.targets ? 0 : 1 / varying.length
    const effect = (scores[best] - chance) / (1 - chance)
    if (effect < LEAST_EFFECT[metric]) return null
    const p = association.p()
    const isOneToOne = effect >= NEARLY_PERFECT.effect && column.names.length <= varying.length
    if (p > (isOneToOne ? NEARLY_PERFECT.p : FALSE_ALARMS / columns.length)) return null
    const found = { metric, value: scores[best], chance, p, unit, count: association.units } as const
    const what = judged.targets && names.length > 1 ? quote(names[varying[best]]) : 'the label'
    return { ...found, statement: statementOf(column, found, what) }
  })
}

export const CONFOUND_CODE = 'column-predicts-label'

export const confoundWarnings = (confounds: readonly (Confound | null)[]): Warning[] =>
  confounds.flatMap((confound) => (confound ? { code: CONFOUND_CODE, message: confound.statement } : []))
