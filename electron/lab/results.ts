// A stored run as the API shows it.
import { sum } from '#shared/arrays'
import type { Warning } from '#shared/dataset'
import { damagedEntry, describeLimits } from '#shared/describe'
import { InputError } from '#shared/errors'
import {
  classFigures,
  countOf,
  finiteOrNull,
  meanOf,
  metricsIn,
  metricsOf,
  pool,
  type Metrics,
  type Scores,
} from '#shared/metrics'
import type { AnyRun, DataRecord, Fold, Pooled, Run, ScoredRun } from '#shared/run'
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

function classMeans(cases: readonly CaseScores[], classes: readonly string[], times: number): Pooled['byClass'] {
  return [...cases[0].byClass.keys()].slice(firstScored(classes)).map((code) => {
    const all = cases.map(({ byClass }) => byClass[code])
    const means = metricsIn(...all).map((name) => [name, finiteOrNull(meanOf(all, name))])
    return {
      name: classes[code],
      cases: all.filter(({ dice }) => dice !== null).length / times,
      metrics: Object.fromEntries(means) as Metrics,
    }
  })
}

/** On a fixed test set every fold scores every sample, and with repeats every repeat does. */
export function timesScoredOf(
  { data, test, settings }: Pick<ScoredRun, 'data' | 'test' | 'settings'>,
  parts: readonly Scores[],
): number | null {
  if (test) return parts.length
  const predictions = sum(parts.map(countOf))
  const { repeats } = settings.split
  if (repeats === 1 && predictions <= data.samples) return 1
  return predictions === repeats * data.samples ? repeats : null
}

export function poolScores(parts: readonly Scores[], classes: readonly string[], timesScored: number | null): Pooled {
  const scores = pool(parts)
  const times = timesScored ?? 1
  const perClass = classFigures(scores.confusion).map(({ support, predicted, ...figures }, label) => ({
    name: classes[label],
    support: support / times,
    predicted: predicted / times,
    ...figures,
  }))
  const confusion = scores.confusion.map((row) => row.map((count) => count / times))
  const byClass = scores.cases && classMeans(scores.cases, classes, times)
  return { metrics: metricsOf(scores), perClass, confusion, timesScored, ...(byClass && { byClass }) }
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
    if (summary.error === damagedEntry(id)) throw new InputError(summary.error)
    if (stored.kind === 'logs') return { ...summary, kind: stored.kind, ...stored.record }

    const folds = readFolds(db, id)
    const parts = folds.flatMap(({ result }) => reportedScores(result) ?? [])
    const scored = {
      folds: folds.map(describeFold),
      pooled: parts.length > 0 ? poolScores(parts, stored.record.classes, timesScoredOf(stored.record, parts)) : null,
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
