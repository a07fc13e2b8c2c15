// The folds that imported predictions were made on: a run's, or those that a run of an experiment would have.
import { copyFileSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { FOLD_FILES } from '#shared/api/trainer'
import { InputError } from '#shared/errors'
import type { Experiment, Settings } from '#shared/experiment/schema'
import type { PredictionsRecord, RunRecord } from '#shared/runs/record'
import { isUnscored, type PlannedFold } from '#shared/runs/run'
import { taskReports } from '#shared/tasks/reports'
import { readLabelling, writeLabelling } from '../../datasets/cache'
import type { Like } from '../../exchange/predictions'
import { Layout } from '../../store/layout'
import { readFolds } from '../../store/tables/folds'
import { readScoredRecord } from '../../store/tables/records'
import { readSummary } from '../../store/tables/runs'
import type { Workspace } from '../../store/workspace'
import type { ServiceContext } from '../context'
import { recordOf, writeRunFiles } from '../planning/create-run'
import { prepare } from '../planning/planner'
import { planOf } from '../planning/rerun'
import { describeAnyRun } from '../results/results'

export interface ImportFolds {
  /** The run that has them, if one does. */
  id?: string
  /** To name them in a message. */
  title: string
  record: RunRecord | PredictionsRecord
  plans: PlannedFold[]
  /** Where their labels and roles are, as a run's. */
  files: { layout: Layout; run: string }
}

const UNTRAINED = 'untrained'

export function foldsOfRun(workspace: Workspace, asked: string): ImportFolds {
  const { db } = workspace
  const { id } = readSummary(db, asked)
  const record = readScoredRecord(db, id)
  if (isUnscored(describeAnyRun(db, id))) {
    throw new InputError(`Run ${id} is a refit on all the data, so it holds nothing out.`)
  }
  return { id, title: `run ${id}`, record, plans: readFolds(db, id).map(planOf), files: { layout: workspace, run: id } }
}

/** Their files go into `scratch`, an empty folder. */
export async function foldsOfExperiment(
  context: ServiceContext,
  experiment: Experiment,
  scratch: string,
): Promise<ImportFolds> {
  const prepared = await prepare(experiment, context)
  const { settings, folds } = prepared.plan
  if (settings.split.by === 'none' && !prepared.test) {
    throw new InputError('With split.by: none the experiment holds nothing out, so there is nothing to score.')
  }
  const layout = new Layout(scratch)
  writeRunFiles(layout, UNTRAINED, prepared)
  return { title: 'the experiment', record: recordOf(prepared), plans: folds, files: { layout, run: UNTRAINED } }
}

/** Not the threshold, which only a fold's inner data could choose. */
export const importedScoring = ({ score }: Pick<Settings, 'score'>): Settings['score'] =>
  score && { positive: score.positive, unit: score.unit }

/** What the importer's process needs of them. */
export function likeOf({ id, title, record, plans, files: { layout, run } }: ImportFolds): Like {
  const { classes, test, settings } = record
  if (!taskReports[settings.task].csv.reader) {
    throw new InputError(`The task of ${title} is ${settings.task}, whose predictions cannot be imported.`)
  }
  return {
    title,
    splits: id === undefined ? 'its splits' : `"splits ${id}"`,
    classes,
    task: settings.task,
    score: importedScoring(settings),
    labelling: layout.labellingFolder(run, test ? 'test' : 'data'),
    part: test ? 'test' : 'heldOut',
    folds: plans.map(({ repeat, fold }, index) => ({
      repeat,
      fold,
      roles: join(layout.foldFolder(run, index), FOLD_FILES.roles),
    })),
  }
}

/** The labels and the first `count` folds' roles, into the new run `id`. Any code did not make these predictions. */
export function copyImportFolds({ record, files }: ImportFolds, workspace: Workspace, id: string, count: number): void {
  const { layout, run } = files
  for (const part of record.test ? (['data', 'test'] as const) : (['data'] as const)) {
    mkdirSync(workspace.labellingFolder(id, part), { recursive: true })
    writeLabelling(workspace.labellingFolder(id, part), readLabelling(layout.labellingFolder(run, part)))
  }
  for (let index = 0; index < count; index++) {
    const folder = workspace.foldFolder(id, index)
    mkdirSync(folder, { recursive: true })
    copyFileSync(join(layout.foldFolder(run, index), FOLD_FILES.roles), join(folder, FOLD_FILES.roles))
  }
}
