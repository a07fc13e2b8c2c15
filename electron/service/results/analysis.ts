// One run's scores by fold, by group and pooled, for any task.
import type { Analysis } from '#shared/scores/analysis'
import { chanceAgainst } from '#shared/scores/baseline'
import { summarise } from '#shared/scores/metrics'
import { poolRows, scoreRows } from '#shared/scores/scoring'
import { specOf } from '#shared/tasks/index'
import { readFolds } from '../../store/tables/folds'
import { readSummary } from '../../store/tables/runs'
import type { Workspace } from '../../store/workspace'
import { rowsOfGroups, tableOf, type HeldOut } from './predictions'
import { reportedScores, timesScoredOf } from './results'

const MOST_GROUPS = 1000

/** `table` and `names` are the run's own, unless its classes have been merged. */
export function analyseTable(
  workspace: Workspace,
  id: string,
  heldOut: HeldOut,
  table = tableOf(heldOut),
  names: string[] = heldOut.record.classes,
): Analysis {
  const { record } = heldOut
  const { settings } = record
  const { chance } = specOf(settings)
  const summary = readSummary(workspace.db, id)
  const parts = readFolds(workspace.db, id).flatMap(({ result }) => reportedScores(result) ?? [])
  const pooled = { rows: table.rows, weights: undefined }

  const groups: Analysis['groups'] = []
  let groupsLeftOut = 0
  for (const [name, rows] of rowsOfGroups(heldOut, table)) {
    if (groups.length < MOST_GROUPS) groups.push({ name, predictions: rows.count, metrics: scoreRows(settings, rows) })
    else groupsLeftOut++
  }
  return {
    classes: names,
    summary: summarise(table.byFold.map((rows) => scoreRows(settings, rows))),
    chance: chance ? chanceAgainst(chance, settings, table).levels : summary.chance,
    leaks: summary.leaks,
    pooled: poolRows(settings, pooled, names, timesScoredOf(record, parts), parts),
    groups,
    groupsLeftOut,
    roc: null,
    calibration: null,
  }
}
