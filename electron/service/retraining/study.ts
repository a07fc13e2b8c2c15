// A finished run, opened to be trained again: its data as its folds saw it, and the way that those were drawn.
import { InputError } from '#shared/errors'
import { shufflingOf } from '#shared/retraining/levels'
import type { Shuffling } from '#shared/retraining/shuffling'
import type { DataRecord, RunRecord, Runtime } from '#shared/runs/record'
import type { Moved } from '#shared/runs/run'
import { stateOf } from '#shared/runs/state'
import type { Samples } from '#shared/samples/splits/layout'
import { makeFolds, type SplitRequest } from '#shared/samples/splits/make'
import type { FoldSplit } from '#shared/samples/splits/roles'
import { leadingUnits } from '#shared/scores/units'
import { specOf } from '#shared/tasks/index'
import { readLabelling, type Labelling } from '../../datasets/cache'
import { readSampleIndex } from '../../datasets/labels/targets'
import { findByFingerprint } from '../../store/tables/datasets'
import { readFolds, type StoredFold } from '../../store/tables/folds'
import { readRecord } from '../../store/tables/records'
import { readSummary } from '../../store/tables/runs'
import type { Workspace } from '../../store/workspace'
import type { ServiceContext } from '../context'
import { findDataAgain } from '../data/find-data'
import { openDataset, type OpenDataset } from '../data/open-data'
import { usableBeside } from '../planning/fixed-test'
import { balancedBy } from '../planning/folds'
import { codeOfRun, refuseUntrusted } from '../planning/own-code'
import { rolesOf } from '../results/predictions'
import { checkRunFiles } from '../running/check-run'
import { taskServices } from '../tasks'

export interface FinishedRun {
  id: string
  record: RunRecord & { runtime: Runtime }
  folds: StoredFold[]
}

/** One of the run's datasets. */
export interface Side {
  /** The run's own. */
  labelling: Labelling
  /** As it is divided: for a task with targets, its labels only balance the folds. */
  index: Samples
}

export interface Study extends FinishedRun {
  data: Side
  test: Side | null
  splits: FoldSplit[]
  /** What its folds were made from. */
  request: SplitRequest
  /** What is not done again, or not in the same way. */
  notes: string[]
}

/** Refuses a run that has no labels to learn, or no held-out score. */
export function finishedRun({ db }: Workspace, given: string): FinishedRun {
  const { id, status, isHeld } = readSummary(db, given)
  const record = readRecord(db, id)
  const folds = readFolds(db, id)
  if (specOf(record.settings).learns === 'nothing') {
    throw new InputError(
      `This needs a run whose samples have labels, and the task of ${id} is ${record.settings.task}.`,
    )
  }
  if (status !== 'finished') throw new InputError(`Run ${id} is ${stateOf({ status, isHeld })}. Let it finish first.`)
  if (!folds.every(({ result }) => result?.scores[record.test ? 'test' : 'heldOut'])) {
    const advice = record.refit ? ` Use run ${record.refit.of}, which it is a refit of.` : ''
    throw new InputError(`Run ${id} has no held-out score.${advice}`)
  }
  return { id, record, folds }
}

/** If the files have gone or changed, the workspace may still know how their samples were related. */
async function reopen(
  context: ServiceContext,
  { settings, data }: RunRecord,
  part: 'data' | 'test',
  known: DataRecord,
): Promise<OpenDataset> {
  const { workspace, library } = context
  const path = (part === 'test' && settings.data.test) || settings.data.path
  const like = part === 'test' ? data.conventions : undefined
  const opened = await openDataset(context, settings, part, path, false, like).catch((error: unknown) => {
    if (!(error instanceof InputError)) throw error
  })
  if (opened?.fingerprint === known.fingerprint) return opened

  const entry = findByFingerprint(workspace.db, known.unfiltered ?? known.fingerprint)
  if (!entry) {
    const fault = `${path} is not as this run read it, and new folds need to know which of its samples are related.`
    throw new InputError(`${fault} Point to the original with --${part}.`, {
      code: 'data-not-found',
      formMessage: `${fault} Choose the original here.`,
    })
  }
  const index = readSampleIndex(workspace.datasetFolder(entry.fingerprint), entry)
  return {
    ...entry,
    index: { ...index, relations: library.relationsOf(entry), attributes: library.attributesOf(entry) },
  }
}

function notesOn({ record, folds }: FinishedRun, isTrial: boolean): string[] {
  const notes = []
  if (isTrial) {
    notes.push(
      'This is one trial of a sweep, and the choice among the trials was not made again. If it was picked for its held-out score, these figures are optimistic.',
    )
  }
  if (record.warmStart) {
    notes.push('Each fold began from the same starting weights as in the run. Those were not trained again.')
  }
  if (record.settings.train.minutes !== undefined) {
    notes.push('Training has a time limit, so these figures depend on the speed of the machine.')
  }
  if (folds.some(({ result }) => result?.endedBy === 'falling behind')) {
    notes.push("Its sweep ended some of the run's folds early, and these were trained to the end.")
  }
  return notes
}

export function foldsOrNone(request: SplitRequest): FoldSplit[] | undefined {
  try {
    return makeFolds(request)
  } catch (error) {
    if (error instanceof InputError) return undefined
    throw error
  }
}

export function shufflingFor({ record }: Study, { labelling, index }: Side): Shuffling {
  const scoresRecordings = leadingUnits(record.settings, labelling)?.unit === 'recording'
  return shufflingOf({ ...labelling, attributes: index.attributes, relations: index.relations }, scoresRecordings)
}

export async function openStudy(context: ServiceContext, run: FinishedRun, told: Moved): Promise<Study> {
  const { workspace, library } = context
  const { id, folds } = run
  refuseUntrusted(codeOfRun(workspace, id, run.record))
  const { found } = await findDataAgain(context, run.record, told)
  checkRunFiles(workspace, id)
  const record = { ...run.record, settings: { ...run.record.settings, ...found } }
  const { settings } = record

  const opened = await reopen(context, record, 'data', record.data)
  const data = balancedBy(opened, opened.index.targets && taskServices[settings.task].strata?.(opened))
  const test = record.test && (await reopen(context, record, 'test', record.test))
  const sideOf = (part: 'data' | 'test', { index, areGroupsFiles }: OpenDataset): Side => ({
    labelling: readLabelling(workspace.labellingFolder(id, part)),
    index: { ...index, areGroupsFiles },
  })
  const own = sideOf('data', data)
  return {
    ...run,
    data: own,
    test: test && sideOf('test', test),
    splits: folds.map((fold) => ({ repeat: fold.repeat, fold: fold.fold, roles: rolesOf(workspace, id, fold) })),
    request: {
      split: settings.split,
      samples: own.index,
      usable: test ? (await usableBeside(library, settings, data, test)).usable : undefined,
      hasFixedTest: test !== null,
      needsValidation: folds.some(({ sizes }) => sizes.validation > 0),
    },
    notes: notesOn(run, readSummary(workspace.db, run.id).sweep !== null),
  }
}
