// One run's scores by fold, by group and pooled, for any task.
import { scoredGroupNoun } from '#shared/runs/describe'
import type { Analysis } from '#shared/scores/analysis'
import { isAboveChance } from '#shared/scores/chance'
import { intervalsOf } from '#shared/scores/intervals'
import { summarise } from '#shared/scores/metrics'
import { poolRows, scoreRows } from '#shared/scores/scoring'
import { readFolds } from '../../store/tables/folds'
import { readSummary } from '../../store/tables/runs'
import type { Workspace } from '../../store/workspace'
import { scoresByColumn } from '../attributes/by-column'
import { chanceOf } from './judgement'
import { rowsOfGroups, tableOf, unitOfEachRow, unitsOf, type HeldOut } from './predictions'
import { reportedScores, timesScoredOf } from './results'
import { analyseUnits } from './units'

const MOST_GROUPS = 1000

function resampledIn({ labelling, record }: HeldOut, unitOfRow: Int32Array): Analysis['resampled'] {
  const count = new Set(unitOfRow).size
  if (labelling.units) return { unit: 'block', noun: 'set of related samples', count }
  if (unitsOf(labelling)) return { unit: 'subject', noun: scoredGroupNoun(record), count }
  return { unit: 'sample', noun: 'sample', count }
}

export function analyseTable(workspace: Workspace, id: string, heldOut: HeldOut, table = tableOf(heldOut)): Analysis {
  const { record } = heldOut
  const { settings, classes } = record
  const summary = readSummary(workspace.db, id)
  const results = readFolds(workspace.db, id).map(({ result }) => result)
  const parts = results.flatMap((result) => reportedScores(result) ?? [])
  const unitOfRow = unitOfEachRow(heldOut, table)
  const { positive } = table.rows
  const pooled = { rows: table.rows, weights: undefined }
  const byFold = table.byFold.map((rows) => scoreRows(settings, rows))
  const chance = chanceOf(heldOut, table)

  const groups: Analysis['groups'] = []
  let groupsLeftOut = 0
  for (const [name, rows] of rowsOfGroups(heldOut, table)) {
    if (groups.length < MOST_GROUPS) groups.push({ name, predictions: rows.count, metrics: scoreRows(settings, rows) })
    else groupsLeftOut++
  }
  return {
    classes,
    positive: positive === undefined ? null : classes[positive],
    thresholds: results.flatMap((result) => result?.threshold ?? []),
    ...analyseUnits(heldOut),
    byFold,
    summary: summarise(byFold),
    chance: chance?.levels ?? summary.chance,
    beatsChance: chance && parts.length === results.length ? isAboveChance(chance.gains, unitOfRow) : null,
    leaks: summary.leaks,
    pooled: poolRows(settings, pooled, classes, timesScoredOf(record, parts), parts),
    intervals: intervalsOf(settings, table.rows, unitOfRow),
    resampled: resampledIn(heldOut, unitOfRow),
    groups,
    groupsLeftOut,
    byColumn: scoresByColumn(heldOut, table),
    roc: null,
    calibration: null,
  }
}
