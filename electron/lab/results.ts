// A stored run as the API shows it.
import type { Warning } from '#shared/dataset'
import { describeLimits } from '#shared/describe'
import {
  classFigures,
  finiteOrNull,
  meanOf,
  metricsIn,
  metricsOf,
  pool,
  type Metrics,
  type Scores,
} from '#shared/metrics'
import type { AnyRun, DataRecord, Fold, Pooled, Run } from '#shared/run'
import { firstScored, type CaseScores } from '#shared/volumes'
import type { Db } from '../store/database'
import { readFolds, type StoredFold, type StoredResult } from '../store/folds'
import { readAnyRecord, readRecord, type RunRecord } from '../store/records'
import { isTaken, readSummary } from '../store/runs'

/** A fixed test set, where there is one, is what a run is judged on. A refit may have neither. */
export const reportedScores = (result: StoredResult | null): Scores | undefined =>
  result?.scores.test ?? result?.scores.heldOut

export function describeFold({ result, pending, ...fold }: StoredFold): Fold {
  const { heldOut, test, inner } = result?.scores ?? {}
  const reported = reportedScores(result)
  return {
    ...fold,
    metrics: reported ? metricsOf(reported) : null,
    crossValidationMetrics: heldOut && test ? metricsOf(heldOut) : null,
    validationMetrics: inner ? metricsOf(inner) : null,
    endedBy: result?.endedBy ?? null,
    selectedStep: result?.selectedStep ?? null,
    weightsSha256: result?.weightsSha256 ?? null,
  }
}

function classMeans(cases: readonly CaseScores[], classes: readonly string[]): Pooled['byClass'] {
  return [...cases[0].byClass.keys()].slice(firstScored(classes)).map((code) => {
    const all = cases.map(({ byClass }) => byClass[code])
    const means = metricsIn(...all).map((name) => [name, finiteOrNull(meanOf(all, name))])
    return {
      name: classes[code],
      cases: all.filter(({ dice }) => dice !== null).length,
      metrics: Object.fromEntries(means) as Metrics,
    }
  })
}

export function poolScores(parts: readonly Scores[], classes: readonly string[]): Pooled {
  const scores = pool(parts)
  const perClass = classFigures(scores.confusion).map((figures, label) => ({ name: classes[label], ...figures }))
  const byClass = scores.cases && classMeans(scores.cases, classes)
  return { metrics: metricsOf(scores), perClass, confusion: scores.confusion, ...(byClass && { byClass }) }
}

function describeRerun(db: Db, original: string, folds: readonly StoredFold[]): Run['rerunOf'] {
  const [ours, theirs] = [folds, isTaken(db, original) ? readFolds(db, original) : []].map((all) =>
    all.map(({ result }) => result?.weightsSha256),
  )
  const isKnown = theirs.length > 0 && ![...ours, ...theirs].includes(undefined)
  return { id: original, isIdentical: isKnown ? ours.join() === theirs.join() : null }
}

/** For a run whose finished folds are being done again. */
function standingWarnings({ scoredLimits }: Pick<RunRecord, 'scoredLimits'>, folds: readonly StoredFold[]): Warning[] {
  if (!folds.some(({ result, status }) => result && status !== 'finished')) return []
  const from = scoredLimits ? `of the earlier limit, ${describeLimits(scoredLimits)}` : 'from before a fold went back'
  const message = `The scores and weights are still those ${from}. The new ones take their place once every fold has finished again.`
  return [{ code: 'earlier-result', message }]
}

const withoutNames = ({ groupNames, ...dataset }: NonNullable<RunRecord['target']>): DataRecord => dataset

export function describeAnyRun(db: Db, id: string): AnyRun {
  return db.read(() => {
    const [summary, stored] = [readSummary(db, id), readAnyRecord(db, id)]
    if (stored.kind === 'logs') return { ...summary, kind: stored.kind, ...stored.record }

    const folds = readFolds(db, id)
    const parts = folds.flatMap(({ result }) => reportedScores(result) ?? [])
    const scored = {
      folds: folds.map(describeFold),
      pooled: parts.length > 0 ? poolScores(parts, stored.record.classes) : null,
    }
    if (stored.kind === 'predictions') {
      const { groupNames, ...record } = stored.record
      return { ...summary, kind: stored.kind, ...record, ...scored }
    }
    const { groupNames, origins, rerunOf, refit = null, target, code, words, ...record } = stored.record
    const rerun = rerunOf === undefined ? null : describeRerun(db, rerunOf, folds)
    return {
      ...summary,
      kind: stored.kind,
      ...record,
      warnings: [...record.warnings, ...standingWarnings(record, folds)],
      runtime: stored.runtime,
      rerunOf: rerun,
      refit,
      ...scored,
      target: target ? withoutNames(target) : null,
      code: code ? { name: code.name, sha256: code.sha256, defines: code.defines } : null,
    }
  })
}

/** Refuses any imported run. */
export function describeRun(db: Db, id: string): Run {
  readRecord(db, id)
  return describeAnyRun(db, id) as Run
}
