// A run's predictions scored another way, without training again: with classes merged, or another positive class.
import { InputError } from '#shared/errors'
import type { ScoredRun } from '#shared/runs/run'
import type { Rescoring } from '#shared/scores/calls'
import { summarise } from '#shared/scores/metrics'
import { poolRows, positiveClassOf, scoreRows } from '#shared/scores/scoring'
import { mergeAnswers, mergeClasses } from '#shared/tasks/classify/analysis'
import { hasClasses } from '#shared/tasks/index'
import { readSummary } from '../../store/tables/runs'
import type { Workspace } from '../../store/workspace'
import { judge } from './judgement'
import { openHeldOut, tableOf, type FoldAnswers, type HeldOut } from './predictions'

export const isRescored = ({ merge = {}, positive }: Rescoring): boolean =>
  Object.keys(merge).length > 0 || positive !== undefined

export function refuseWithoutClasses(id: string, { record: { settings } }: HeldOut): void {
  if (!hasClasses(settings)) {
    throw new InputError(`Run ${id} is of the task ${settings.task}, so it predicts no classes.`)
  }
}

/** Its record, labels and answers are as if the run had had these classes. */
export function openRescored(workspace: Workspace, id: string, rescoring: Rescoring): HeldOut {
  const heldOut = openHeldOut(workspace, readSummary(workspace.db, id).id)
  if (!isRescored(rescoring)) return heldOut
  refuseWithoutClasses(id, heldOut)
  const { record, labelling } = heldOut
  const merged = mergeClasses(record.classes, rescoring.merge ?? {})
  const named = record.settings.score?.positive && positiveClassOf(record.settings, record.classes)
  const own = typeof named === 'number' ? merged.names[merged.codes[named]] : undefined
  const settings = { ...record.settings, score: { ...record.settings.score, positive: rescoring.positive ?? own } }
  const positive = positiveClassOf(settings, merged.names)

  function* folds(): Generator<FoldAnswers> {
    for (const fold of heldOut.folds()) yield { ...fold, answers: { ...mergeAnswers(fold.answers, merged), positive } }
  }
  return {
    ...heldOut,
    record: { ...record, settings, classes: merged.names } as HeldOut['record'],
    labelling: { ...labelling, labels: labelling.labels.map((label) => merged.codes[label]) },
    folds,
  }
}

/** With every score worked out afresh from these predictions. */
export function describeRescored<Own extends ScoredRun>(run: Own, heldOut: HeldOut): Own {
  const { settings, classes } = heldOut.record
  const table = tableOf(heldOut)
  const byFold = table.byFold.map((rows) => scoreRows(settings, rows))
  const finished = run.folds.filter(({ metrics }) => metrics)
  return {
    ...run,
    ...judge(heldOut, table, finished.length === run.folds.length),
    settings: { ...run.settings, score: settings.score },
    classes,
    summary: summarise(byFold),
    folds: run.folds.map((fold) => ({ ...fold, metrics: byFold[finished.indexOf(fold)] ?? null })),
    pooled: poolRows(settings, { rows: table.rows, weights: undefined }, classes, run.pooled?.timesScored ?? null),
  }
}
