// A run's held-out predictions, as one table whatever the task and whoever made them.
import { join } from 'node:path'
import { FOLD_FILES } from '#shared/api/trainer'
import { range } from '#shared/arrays'
import { InputError } from '#shared/errors'
import type { DataRecord, PredictionsRecord, RunRecord } from '#shared/runs/record'
import type { SamplePlot } from '#shared/samples/dataset'
import { samplesIn, type FoldSplit } from '#shared/samples/splits/roles'
import { joinRows, rowsByKey, selectRows, type Predictions } from '#shared/scores/predictions'
import { decided } from '#shared/scores/scoring'
import { impliedThreshold } from '#shared/tasks/classify/threshold'
import { specOf } from '#shared/tasks/index'
import { reportOf } from '#shared/tasks/reports'
import type { Answers } from '#shared/tasks/spec'
import { readSaid, truthOfSamples } from '../../datasets/answers'
import { readLabelling, type Labelling } from '../../datasets/cache'
import { withPlotter } from '../../datasets/signals/plots'
import { splitFileLines } from '../../datasets/split-file'
import { readNpy } from '../../files/npy'
import { readFolds, type StoredFold } from '../../store/tables/folds'
import { readScoredRecord } from '../../store/tables/records'
import { readSummary } from '../../store/tables/runs'
import type { Workspace } from '../../store/workspace'

/** One model's answers. */
export interface FoldAnswers {
  fold: StoredFold
  /** For each row, its sample. */
  samples: number[]
  answers: Answers
}

/** One of a run's datasets, as the run has it. */
export interface RunSamples {
  record: RunRecord | PredictionsRecord
  dataset: DataRecord
  labelling: Labelling
  groupNames: string[]
}

/** Its dataset is the one that was scored: the fixed test set, or the data itself. */
export interface HeldOut extends RunSamples {
  /** Read one at a time, since together their outputs may be large. */
  folds(): Generator<FoldAnswers>
}

/** All the folds' rows, one fold after the other. */
export interface HeldOutTable {
  rows: Predictions
  /** For each row, its sample. */
  samples: Int32Array
  byFold: Predictions[]
}

export const rolesOf = (workspace: Workspace, id: string, { index }: { index: number }): Uint8Array =>
  readNpy(join(workspace.foldFolder(id, index), FOLD_FILES.roles), '|u1')

/** What is independent of each other. Undefined if that is the samples. */
export const unitsOf = ({ units, groups }: Labelling): Int32Array | undefined =>
  units ?? (groups?.some((group) => group !== groups[0]) ? groups : undefined)

export const samplesOfRun = (
  workspace: Workspace,
  id: string,
  record: RunSamples['record'],
  part: 'data' | 'test',
): RunSamples => ({
  record,
  dataset: record[part] ?? record.data,
  labelling: readLabelling(workspace.labellingFolder(id, part)),
  groupNames: record.groupNames[part],
})

/** With a fixed test set, `crossValidation` asks for the folds' own held-out parts instead. */
export function openHeldOut(workspace: Workspace, id: string, crossValidation = false): HeldOut {
  const record = readScoredRecord(workspace.db, id)
  const fixed = crossValidation ? null : record.test

  const part = fixed ? 'test' : 'heldOut'
  const own = samplesOfRun(workspace, id, record, fixed ? 'test' : 'data')
  const scored = readFolds(workspace.db, id).filter(({ result }) => result?.scores[part])
  if (scored.length === 0) throw new InputError(`Run ${id} has no finished fold with held-out predictions.`)

  function* folds(): Generator<FoldAnswers> {
    for (const fold of scored) {
      const samples = fixed ? range(fixed.samples) : samplesIn(rolesOf(workspace, id, fold), 'test')
      const said = readSaid(workspace.foldFolder(id, fold.index), part, record)
      const cases = fold.result?.scores[part]?.cases
      const answers = { ...truthOfSamples(own.labelling, samples, record.classes), ...said, cases }
      const threshold = fold.result?.threshold ?? impliedThreshold(decided(record.settings, answers))
      yield { fold, samples, answers: decided(record.settings, answers, threshold) }
    }
  }
  return { ...own, folds }
}

export function joinFolds(parts: readonly { samples: number[]; rows: Predictions }[]): HeldOutTable {
  const byFold = parts.map(({ rows }) => rows)
  return { rows: joinRows(byFold), samples: Int32Array.from(parts.flatMap(({ samples }) => samples)), byFold }
}

export function tableOf(heldOut: HeldOut): HeldOutTable {
  const spec = specOf(heldOut.record.settings)
  return joinFolds(Array.from(heldOut.folds(), ({ samples, answers }) => ({ samples, rows: spec.tabulate(answers) })))
}

/** Each row's subject, or whatever else is independent of the others. */
export function unitOfEachRow({ labelling }: HeldOut, { samples }: HeldOutTable): Int32Array {
  const units = unitsOf(labelling)
  return units ? samples.map((sample) => units[sample]) : samples
}

/** The rows of each group that has any, in the order of the groups. */
export function* rowsOfGroups(
  { labelling: { groups }, groupNames }: HeldOut,
  { rows, samples }: HeldOutTable,
): Generator<[name: string, rows: Predictions]> {
  if (!groups) return
  for (const [group, own] of rowsByKey(samples.map((sample) => groups[sample]))) {
    yield [groupNames[group], selectRows(rows, own)]
  }
}

/** Draws samples from the workspace's copy of the data, with their labels as a CSV of predictions has them. */
export function plotSamples(
  workspace: Workspace,
  { record, dataset, labelling, groupNames }: RunSamples,
  samples: readonly number[],
): SamplePlot[] {
  const names = { classes: record.classes, groups: groupNames }
  const truth = reportOf(record.settings).csv.truth?.({
    ...truthOfSamples(labelling, samples, record.classes),
    outputs: new Float32Array(),
  })
  return withPlotter(workspace.datasetFolder(dataset.fingerprint), labelling, names, (plot) =>
    samples.map((sample, row) => ({ ...plot(sample), label: truth?.cellsOf(row).join(', ') ?? '' })),
  )
}

export function splitsCsv(workspace: Workspace, id: string): Iterable<string> {
  readScoredRecord(workspace.db, readSummary(workspace.db, id).id)
  const stored = readFolds(workspace.db, id)
  function* folds(): Generator<FoldSplit> {
    for (const fold of stored) yield { ...fold, roles: rolesOf(workspace, id, fold) }
  }
  return splitFileLines(folds())
}
