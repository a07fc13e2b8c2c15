// A run's progress and score, which follow from its folds.
import { sum } from '#shared/arrays'
import { InputError } from '#shared/errors'
import type { Settings } from '#shared/experiment/schema'
import type { PredictionsRecord, RunRecord } from '#shared/runs/record'
import { progressOf } from '#shared/runs/run'
import { leaksIn } from '#shared/samples/leaks'
import { summarise } from '#shared/scores/metrics'
import { expandTotals, metricsOf, poolRows } from '#shared/scores/scoring'
import { specOf } from '#shared/tasks/index'
import { readFolds, type StoredFold } from '../../store/tables/folds'
import { readAnyRecord, savePooled } from '../../store/tables/records'
import { runsWithoutCaveats, saveCaveats, saveProgress, saveSummary, type Judgement } from '../../store/tables/runs'
import type { Workspace } from '../../store/workspace'
import { judge } from './judgement'
import { openHeldOut, tableOf, type HeldOut, type HeldOutTable } from './predictions'
import { isReadable, reportedScores, timesScoredOf } from './results'

export const progressOfAll = (all: readonly StoredFold[], { train }: Settings): number =>
  sum(all.map((fold) => fold.totalSteps * progressOf(fold, train))) / sum(all.map(({ totalSteps }) => totalSteps))

/** With more finished folds than this, a run's predictions are only read again once it is whole. */
const MOST_FOLDS_READ_EARLY = 20

/** Predictions that are lost take nothing from the score. */
function readIfThere(workspace: Workspace, run: string): { heldOut: HeldOut; table: HeldOutTable } | undefined {
  try {
    const heldOut = openHeldOut(workspace, run)
    return { heldOut, table: tableOf(heldOut) }
  } catch (error) {
    if (error instanceof InputError) return undefined
    throw error
  }
}

/** Saves what needs the folds' predictions together. Whether the run beats chance waits for all of them. */
function refreshPooled(workspace: Workspace, run: string, record: RunRecord | PredictionsRecord): Partial<Judgement> {
  const { settings, classes } = record
  const { chance, totals } = specOf(settings)
  const all = readFolds(workspace.db, run)
  const parts = all.flatMap(({ result }) => reportedScores(result) ?? [])
  const planned = { chance: ('chance' in record && record.chance) || {} }
  if (parts.length === 0) return planned

  const isWhole = parts.length === all.length
  const needsTable = totals ? isWhole && chance : isWhole || parts.length <= MOST_FOLDS_READ_EARLY
  const read = needsTable ? readIfThere(workspace, run) : undefined
  const rows = read && { rows: read.table.rows, weights: undefined }
  const pooled = rows && poolRows(settings, rows, classes, timesScoredOf(record, parts))
  // Totals give all but a few metrics, and their confusion matrix may be large.
  savePooled(workspace.db, run, (totals && pooled ? { ...pooled, perClass: [], confusion: [] } : pooled) ?? null)
  if (read) return { ...planned, ...judge(read.heldOut, read.table, isWhole) }
  const expanded = expandTotals(settings, parts, classes)
  return chance && expanded ? { chance: chance.levels(expanded) } : planned
}

function refreshCaveats(workspace: Workspace, run: string): void {
  const stored = readAnyRecord(workspace.db, run)
  const ofChance = stored.kind !== 'logs' && refreshPooled(workspace, run, stored.record)
  saveCaveats(workspace.db, run, { ...ofChance, leaks: leaksIn(stored.record.warnings) })
}

/** For the runs of an earlier release, a few at a time, since each has its predictions read. */
export function addMissingCaveats(workspace: Workspace, sliceMs: number): void {
  const { db } = workspace
  const deadline = performance.now() + sliceMs
  for (let [run] = runsWithoutCaveats(db, 1); run && performance.now() < deadline; [run] = runsWithoutCaveats(db, 1)) {
    db.write(() => (isReadable(db, run) ? refreshCaveats(workspace, run) : saveCaveats(db, run, {})))
  }
}

export function refreshTotals(workspace: Workspace, run: string): void {
  const { db } = workspace
  const all = readFolds(db, run)
  const scored = all.filter(({ result }) => result)
  const stored = readAnyRecord(db, run)
  const parts = scored.flatMap(({ result }) => reportedScores(result) ?? [])
  const metrics = stored.kind === 'logs' ? [] : parts.map((part) => metricsOf(stored.record.settings, part))
  saveSummary(db, run, scored.length, summarise(metrics))
  const progress = stored.kind === 'trained' ? progressOfAll(all, stored.record.settings) : scored.length / all.length
  saveProgress(db, run, progress, 0)
  refreshCaveats(workspace, run)
}
