// A run's progress and score, which follow from its folds.
import { sum } from '#shared/arrays'
import type { Settings } from '#shared/experiment/schema'
import { leaksIn } from '#shared/samples/leaks'
import { metricsOf, summarise } from '#shared/scores/metrics'
import { progressOf } from '#shared/runs/run'
import { readFolds, type StoredFold } from '../../store/tables/folds'
import { readAnyRecord } from '../../store/tables/records'
import { runsWithoutCaveats, saveCaveats, saveProgress, saveSummary } from '../../store/tables/runs'
import type { Workspace } from '../../store/workspace'
import { judgeChance } from './chance'
import { isReadable, reportedScores } from './results'

export const progressOfAll = (all: readonly StoredFold[], { train }: Settings): number =>
  sum(all.map((fold) => fold.totalSteps * progressOf(fold, train))) / sum(all.map(({ totalSteps }) => totalSteps))

function refreshCaveats(workspace: Workspace, run: string): void {
  const stored = readAnyRecord(workspace.db, run)
  const all = readFolds(workspace.db, run)
  const parts = all.flatMap(({ result }) => reportedScores(result) ?? [])
  const ofChance =
    stored.kind !== 'logs' && judgeChance(workspace, run, stored.record, parts, parts.length === all.length)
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
  saveSummary(
    db,
    run,
    scored.length,
    summarise(scored.flatMap(({ result }) => reportedScores(result) ?? []).map(metricsOf)),
  )
  const stored = readAnyRecord(db, run)
  const progress = stored.kind === 'trained' ? progressOfAll(all, stored.record.settings) : scored.length / all.length
  saveProgress(db, run, progress, 0)
  refreshCaveats(workspace, run)
}
