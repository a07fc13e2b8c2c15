import { Calibrator, mergeClasses, MOST_CLASSES_DRAWN, rocOf, type Analysis } from '#shared/tasks/classify/analysis'
import type { Parsed } from '#shared/api/contract'
import { sum } from '#shared/arrays'
import { chanceOf } from '#shared/scores/chance'
import { lookUp } from '#shared/errors'
import { lossOf, metricsOf, pool, ScoreSheet, summarise } from '#shared/scores/metrics'
import { readScoredRecord } from '../../../store/tables/records'
import { readSummary } from '../../../store/tables/runs'
import type { Workspace } from '../../../store/workspace'
import { openClassified } from '../../results/predictions'
import { poolScores, timesScoredOf } from '../../results/results'

/** Each group has a confusion matrix, so fewer are scored where there are very many classes. */
const MOST_GROUPS = 1000
const MOST_GROUP_CELLS = 2e7

function sheetFor(sheets: Map<number, ScoreSheet>, key: number, classes: number): ScoreSheet {
  if (!sheets.has(key)) sheets.set(key, new ScoreSheet(classes))
  return lookUp(sheets, key)
}

/** A merge renames the truth and the prediction alike, and adds up the probabilities. */
export function analyseRun(workspace: Workspace, { id, merge }: Parsed<'analyseRun'>): Analysis {
  const { labelling, names, rows, count, hasProbabilities } = openClassified(workspace, id)
  const { names: classes, codes } = mergeClasses(names.classes, merge)
  const groupsScored = Math.min(MOST_GROUPS, MOST_GROUP_CELLS / classes.length ** 2)
  const byFold = new Map<number, ScoreSheet>()
  const byGroup = new Map<number, ScoreSheet>()
  const leftOut = new Set<number>()
  const calibrator = new Calibrator()
  // A class's own samples fill its scores from the front, and the others from the back.
  const ranked = hasProbabilities && classes.length <= MOST_CLASSES_DRAWN ? classes : []
  const scores = ranked.map(() => ({ values: new Float32Array(count), own: 0, others: 0 }))
  const merged = new Float64Array(classes.length)

  for (const row of rows) {
    const truth = codes[labelling.labels[row.sample]]
    const predicted = codes[row.predicted]
    const group = labelling.groups?.[row.sample]
    merged.fill(0)
    row.probabilities?.forEach((probability, label) => (merged[codes[label]] += probability))
    const loss = hasProbabilities ? lossOf(merged[truth]) : NaN
    sheetFor(byFold, row.fold.index, classes.length).add(truth, predicted, loss)
    if (group !== undefined && group < groupsScored) {
      sheetFor(byGroup, group, classes.length).add(truth, predicted, loss)
    } else if (group !== undefined) leftOut.add(group)
    calibrator.add(merged[predicted], truth === predicted)
    scores.forEach((each, label) => (each.values[label === truth ? each.own++ : count - ++each.others] = merged[label]))
  }

  const parts = [...byFold.values()].map((sheet) => sheet.scores)
  return {
    classes,
    summary: summarise(parts.map(metricsOf)),
    chance: chanceOf(pool(parts).confusion),
    leaks: readSummary(workspace.db, id).leaks,
    pooled: poolScores(parts, classes, timesScoredOf(readScoredRecord(workspace.db, id), parts)),
    groups: [...byGroup]
      .sort(([a], [b]) => a - b)
      .map(([group, { scores }]) => ({
        name: names.groups[group],
        predictions: sum(scores.confusion.map(sum)),
        metrics: metricsOf(scores),
      })),
    groupsLeftOut: leftOut.size,
    roc:
      scores.length > 0
        ? scores.map(({ values, own }, label) => ({
            name: classes[label],
            ...rocOf(values.subarray(0, own), values.subarray(own)),
          }))
        : null,
    calibration: hasProbabilities ? calibrator.finish() : null,
  }
}
