// A stored run as the API shows it.
import { keysOf, sum } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { summariseMembers } from '#shared/members/results'
import { describeLimits } from '#shared/runs/describe'
import type { DataRecord, PredictionsRecord, RunRecord } from '#shared/runs/record'
import type { AnyRun, Fold, Run, RunSummary, ScoredRun } from '#shared/runs/run'
import type { Warning } from '#shared/samples/dataset'
import { metricsFor, summarise, type Scoring } from '#shared/scores/metrics'
import { countOf, type Pooled, type Scores } from '#shared/scores/scores'
import { expandTotals, metricsOf, poolRows } from '#shared/scores/scoring'
import { codeOf } from '../../files/disk'
import type { Db } from '../../store/database'
import { readCheckpoints } from '../../store/tables/checkpoints'
import { readFolds, type StoredFold, type StoredResult } from '../../store/tables/folds'
import { readAnyRecord, readRecord } from '../../store/tables/records'
import { isTaken, readSoundSummary, readWholeSummary } from '../../store/tables/runs'

/** A fixed test set, where there is one, is what a run is judged on. A refit may have neither. */
export const reportedScores = (result: StoredResult | null): Scores | undefined =>
  result?.scores.test ?? result?.scores.heldOut

export function describeFold({ result, pending, soFar, ...fold }: StoredFold, settings: Scoring): Fold {
  const members = result?.members ?? soFar?.members
  const { heldOut, test, inner } = result?.scores ?? {}
  const reported = reportedScores(result)
  return {
    ...fold,
    metrics: reported ? metricsOf(settings, reported) : null,
    crossValidationMetrics: heldOut && test ? metricsOf(settings, heldOut) : null,
    validationMetrics: inner ? metricsOf(settings, inner) : null,
    endedBy: result?.endedBy ?? null,
    selectedStep: result?.selectedStep ?? null,
    weightsSha256: result?.weightsSha256 ?? null,
    ...(result?.threshold !== undefined && { threshold: result.threshold }),
    ...(members && { members }),
  }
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

/** What totals do not give was worked out from the predictions when the folds ended. */
function pooledOf(record: RunRecord | PredictionsRecord, folds: readonly StoredFold[]): Pooled | null {
  const { settings, classes } = record
  const parts = folds.flatMap(({ result }) => reportedScores(result) ?? [])
  if (parts.length === 0) return null
  const rows = expandTotals(settings, parts, classes)
  if (!rows) return record.pooled ?? null
  const pooled = poolRows(settings, rows, classes, timesScoredOf(record, parts), parts)
  const metrics = Object.entries(pooled.metrics).map(
    ([name, value]) => [name, value ?? record.pooled?.metrics[name] ?? null] as const,
  )
  return { ...pooled, metrics: Object.fromEntries(metrics) }
}

function describeRerun(db: Db, original: string, folds: readonly StoredFold[]): Run['rerunOf'] {
  const theirs = isTaken(db, original) ? readFolds(db, original) : []
  const isSame = (of: (fold: StoredFold) => unknown): boolean => folds.map(of).join() === theirs.map(of).join()
  // Once either has been given another limit, their weights say nothing of the rerun.
  const isKnown =
    [...folds, ...theirs].every(({ status, pending }) => status === 'finished' && !pending) &&
    isSame(({ totalSteps }) => totalSteps)
  return { id: original, isIdentical: isKnown ? isSame(({ result }) => result?.weightsSha256) : null }
}

/** For a run whose finished folds are being done again. */
function standingWarnings({ scoredLimits }: Pick<RunRecord, 'scoredLimits'>, folds: readonly StoredFold[]): Warning[] {
  if (!folds.some(({ result, status }) => result && status !== 'finished')) return []
  const from = scoredLimits ? `of the earlier limit, ${describeLimits(scoredLimits)}` : 'from before a fold went back'
  const message = `The scores and weights are still those ${from}. The new ones take their place once every fold has finished again.`
  return [{ code: 'earlier-result', message }]
}

/** With the members that running folds have finished, so that there is a score as soon as one has. */
function describeBlend(
  { settings }: RunRecord,
  stored: readonly StoredFold[],
  folds: readonly Fold[],
): Pick<Run, 'members' | 'soFar'> {
  const { members: names } = settings.model
  if (!names) return {}
  const members = folds.map((fold) => fold.members ?? []).filter(({ length }) => length > 0)
  const running = stored.flatMap(
    ({ result, status, soFar }) => (!result && status === 'running' && soFar?.metrics) || [],
  )
  return {
    members: summariseMembers(names, members, metricsFor(settings)[0]),
    ...(running.length > 0 && { soFar: summarise([...folds.flatMap(({ metrics }) => metrics ?? []), ...running]) }),
  }
}

function withCheckpoints(db: Db, id: string, folds: readonly Fold[]): Fold[] {
  const saved = readCheckpoints(db, id).filter(({ isAside }) => !isAside)
  const having = {
    last: new Set(saved.map(({ fold }) => fold)),
    best: new Set(saved.filter(({ isBest }) => isBest).map(({ fold }) => fold)),
  }
  return folds.map((fold) => ({ ...fold, checkpoints: keysOf(having).filter((kind) => having[kind].has(fold.index)) }))
}

const withoutNames = ({ groupNames, ...dataset }: NonNullable<RunRecord['target']>): DataRecord => dataset

function describeRows(db: Db, summary: RunSummary): AnyRun {
  const { id } = summary

  const stored = readAnyRecord(db, id)
  if (stored.kind === 'logs') return { ...summary, kind: stored.kind, ...stored.record }

  const folds = readFolds(db, id)
  const scored = {
    folds: folds.map((fold) => describeFold(fold, stored.record.settings)),
    pooled: pooledOf(stored.record, folds),
  }
  if (stored.kind === 'predictions') {
    const { groupNames, ...record } = stored.record
    return { ...summary, kind: stored.kind, ...record, ...scored }
  }
  const { groupNames, origins, rerunOf, refit = null, target, code, words, chance, ...record } = stored.record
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
    folds: withCheckpoints(db, id, scored.folds),
    ...describeBlend(stored.record, folds, scored.folds),
    target: target ? withoutNames(target) : null,
    code: code ? { name: code.name, sha256: code.sha256, defines: code.defines } : null,
  }
}

export const describeAnyRun = (db: Db, id: string): AnyRun => db.read(() => describeRows(db, readSoundSummary(db, id)))

/** In the trash or not. A fault of SQLite or the disk has a code, and says nothing of the run. */
export function isReadable(db: Db, id: string): boolean {
  try {
    db.read(() => describeRows(db, readWholeSummary(db, id)))
    return true
  } catch (error) {
    if (error instanceof InputError || codeOf(error) === undefined) return false
    throw error
  }
}

/** Refuses any imported run. */
export function describeRun(db: Db, id: string): Run {
  readRecord(db, id)
  return describeAnyRun(db, id) as Run
}
