// What one run brings to a comparison by subject.
import type { SubjectTable } from '#shared/scores/compare/by-subject'
import type { Standing } from '#shared/scores/compare/comparison'
import { inflationOf, intervalOf } from '#shared/scores/intervals'
import { finiteOrNull } from '#shared/scores/metric'
import type { MetricName, Metrics } from '#shared/scores/metrics'
import { joinRows } from '#shared/scores/predictions'
import { tabulate } from '#shared/scores/scoring'
import { liesBeyond } from '#shared/scores/unit-scores'
import { averageByUnit, unitsOfKind, type Answered } from '#shared/scores/units'
import { specOf } from '#shared/tasks/index'
import type { HeldOut } from './predictions'

export interface SubjectEvidence extends SubjectTable {
  /** Its rows are subjects. */
  isAveraged: boolean
  standing: Pick<Standing, 'mean' | 'sd' | 'interval'> & Partial<Standing>
}

/** Undefined without subjects, or without that metric. */
export function gatherBySubject(heldOut: HeldOut, name: MetricName): SubjectEvidence | undefined {
  const {
    record: { settings },
    labelling,
    groupNames,
  } = heldOut
  const { groups } = labelling
  const { metrics, chance } = specOf(settings)
  if (!groups || !(name in metrics)) return undefined
  const metric = metrics[name]
  const isAveraged = unitsOfKind(settings, 'subject', labelling) !== undefined
  const tableOf = (parts: Iterable<Answered>): Pick<SubjectTable, 'rows'> & { samples: readonly number[] } => {
    const own = Array.from(isAveraged ? [averageByUnit(parts, groups)] : parts, ({ samples, answers }) => ({
      samples,
      rows: tabulate(settings, answers),
    }))
    return { rows: joinRows(own.map(({ rows }) => rows)), samples: own.flatMap(({ samples }) => samples) }
  }

  const { rows, samples } = tableOf(heldOut.folds())
  const subjects = samples.map((sample) => groups[sample])
  const parts = Array.from(heldOut.folds(), ({ fold, samples: own }) => ({ fold, samples: own }))
  const scored = new Set(parts.flatMap((part) => part.samples)).size
  const hasAll = (part: Pick<Answered, 'samples'>): boolean => part.samples.length === scored
  const modelScores: number[] = []
  for (const part of parts.some(hasAll) ? heldOut.folds() : []) {
    if (hasAll(part)) modelScores.push(metric.compute(tableOf([part]).rows))
  }
  const foldOf = new Map<string, number>()
  let isInSeveralFolds = false
  for (const part of parts) {
    for (const subject of new Set(part.samples.map((sample) => groupNames[groups[sample]]))) {
      if (!foldOf.has(subject)) foldOf.set(subject, part.fold.index)
      else if (part.fold.repeat === 0) isInSeveralFolds = true
    }
  }

  const score = metric.compute(rows)
  const interval = intervalOf(settings, name, rows, subjects)
  const levels: Metrics = chance?.levels({ rows, weights: undefined }) ?? {}
  const level = levels[name]
  return {
    rows,
    subjectOfRow: subjects.map((subject) => groupNames[subject]),
    foldOf: !isInSeveralFolds && new Set(foldOf.values()).size > 1 ? foldOf : undefined,
    modelScores: modelScores.filter(Number.isFinite),
    inflation: inflationOf(settings, name, rows, score),
    isAveraged,
    standing: {
      mean: finiteOrNull(score),
      sd: null,
      interval,
      // The first of the levels is the one that `beatsChance` is about.
      ...(chance && { chance: { [name]: level }, beatsChance: liesBeyond(name, interval, level) }),
    },
  }
}
