// A run's progress and score, which follow from its folds.
import { sum } from '#shared/arrays'
import { InputError } from '#shared/errors'
import type { Settings } from '#shared/experiment/schema'
import type { PredictionsRecord, RunRecord } from '#shared/runs/record'
import { progressOf, type Caveats } from '#shared/runs/run'
import { leaksIn } from '#shared/samples/leaks'
import { chanceAgainst } from '#shared/scores/baseline'
import { isAboveChance } from '#shared/scores/chance'
import { summarise } from '#shared/scores/metrics'
import { expandTotals, metricsOf, poolRows } from '#shared/scores/scoring'
import { specOf } from '#shared/tasks/index'
import { readFolds, type StoredFold } from '../../store/tables/folds'
import { readAnyRecord, savePooled } from '../../store/tables/records'
import { runsWithoutCaveats, saveCaveats, saveProgress, saveSummary } from '../../store/tables/runs'
import type { Workspace } from '../../store/workspace'
import { openHeldOut, tableOf, unitsOf, type HeldOutTable } from './predictions'
import { isReadable, reportedScores, timesScoredOf } from './results'

export const progressOfAll = (all: readonly StoredFold[], { train }: Settings): number =>
  sum(all.map((fold) => fold.totalSteps * progressOf(fold, train))) / sum(all.map(({ totalSteps }) => totalSteps))

/** With more finished folds than this, a run's predictions are only read again once it is whole. */
const MOST_FOLDS_READ_EARLY = 20

/** Predictions that are lost take nothing from the score. */
function tableIfThere(workspace: Workspace, run: string): (HeldOutTable & { units?: Int32Array }) | undefined {
  try {
    const heldOut = openHeldOut(workspace, run)
    return { ...tableOf(heldOut), units: unitsOf(heldOut.labelling) }
  } catch (error) {
    if (error instanceof InputError) return undefined
    throw error
  }
}

/** Saves what needs the folds' predictions together. Whether the run beats chance waits for all of them. */
function refreshPooled(
  workspace: Workspace,
  run: string,
  record: RunRecord | PredictionsRecord,
): Pick<Caveats, 'chance' | 'beatsChance'> {
  const { settings, classes } = record
  const { chance, totals } = specOf(settings)
  const all = readFolds(workspace.db, run)
  const parts = all.flatMap(({ result }) => reportedScores(result) ?? [])
  const unjudged = { chance: ('chance' in record && record.chance) || {}, beatsChance: null }
  if (parts.length === 0) return unjudged

  const isWhole = parts.length === all.length
  const needsTable = totals ? isWhole && chance : isWhole || parts.length <= MOST_FOLDS_READ_EARLY
  const table = needsTable ? tableIfThere(workspace, run) : undefined
  const pooled = expandTotals(settings, parts, classes) ?? (table && { rows: table.rows, weights: undefined })
  if (!totals) {
    savePooled(workspace.db, run, pooled ? poolRows(settings, pooled, classes, timesScoredOf(record, parts)) : null)
  }
  if (!chance || !pooled) return unjudged

  if (!table) return { chance: chance.levels(pooled), beatsChance: null }
  const { levels, gains } = chanceAgainst(chance, settings, table)
  const unitOfRow = table.samples.map((sample) => table.units?.[sample] ?? sample)
  return { chance: levels, beatsChance: isWhole ? isAboveChance(gains, unitOfRow) : null }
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
