// A run's progress and score, which follow from its folds.
import { sum } from '#shared/arrays'
import type { Settings } from '#shared/experiment/schema'
import { metricsOf, summarise } from '#shared/metrics'
import { progressOf } from '#shared/run'
import type { Db } from '../store/database'
import { readFolds, type StoredFold } from '../store/folds'
import { readAnyRecord } from '../store/records'
import { saveProgress, saveSummary } from '../store/runs'
import { reportedScores } from './results'

export const progressOfAll = (all: readonly StoredFold[], { train }: Settings): number =>
  sum(all.map((fold) => fold.totalSteps * progressOf(fold, train))) / sum(all.map(({ totalSteps }) => totalSteps))

export function refreshTotals(db: Db, run: string): void {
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
}
