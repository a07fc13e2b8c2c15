// Which of a run's trained models are meant, and what can be said of them.
import { range } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { isNetwork, networkOf } from '#shared/experiment/network'
import { formatCount, quote } from '#shared/format'
import { checkpointName } from '#shared/runs/checkpoints'
import { describeScore } from '#shared/runs/describe'
import type { ExportFacts, Member } from '#shared/runs/export'
import { foldsToAverage } from '#shared/runs/own-models'
import { asScored, caveatsOf, foldTitle, type Run } from '#shared/runs/run'
import { decisionOf } from '#shared/scores/decision'
import { specOf } from '#shared/tasks/index'
import { readLabelling } from '../../datasets/cache'
import { filterOf, rawShape } from '../../datasets/signals/preprocess'
import type { NativeRecord } from '../../runtime/native'
import { VERSION } from '../../runtime/version'
import { readCheckpoints } from '../../store/tables/checkpoints'
import { readFold, readFolds, type StoredFold } from '../../store/tables/folds'
import { warningsAsTrial } from '../../store/tables/sweeps'
import type { Workspace } from '../../store/workspace'
import { describeRun } from '../results/results'
import { findCheckpoint } from '../running/checkpoints'
import { jobFor } from '../running/jobs'
import { taskServices } from '../tasks'

/** With neither, the average of the folds. A fold's `best` is the weights that were scored. */
export interface Choice {
  fold?: number
  checkpoint?: string | number
  /** In a run with a model for each subject: the one whose folds are averaged. */
  modelOf?: string
}

type Picked = Member & { fold: StoredFold; step: number | null }

function pick(
  workspace: Workspace,
  id: string,
  fold: StoredFold,
  asked: Choice['checkpoint'],
  native: NativeRecord | null,
): Picked {
  const { result } = fold
  const found =
    result && (asked ?? 'best') === 'best' ? undefined : findCheckpoint(workspace, id, fold, asked ?? 'best')
  const checkpoint =
    found && readCheckpoints(workspace.db, id, fold.index).find(({ sha256 }) => sha256 === found.sha256)
  return {
    fold,
    step: checkpoint?.step ?? result?.selectedStep ?? null,
    job: jobFor(workspace, id, fold, [], native),
    checkpoint: checkpoint ?? null,
    weightsSha256: result?.weightsSha256 ?? null,
  }
}

function describeModel(
  { refit, settings, foldCount }: Run,
  picked: readonly Picked[],
): Pick<ExportFacts['model'], 'kind' | 'description'> {
  const [{ fold, step, checkpoint }] = picked
  if (refit) {
    const length = isNetwork(settings) ? ` for ${formatCount(step ?? 0)} steps` : ''
    return { kind: 'refit', description: `One model, refitted on all the data${length}.` }
  }
  const whose = fold.subject === undefined ? '' : ` It is for the subject ${quote(fold.subject)} alone.`
  if (picked.length > 1) {
    const which = picked.length < foldCount ? `${picked.length} of the ${foldCount}` : `all ${foldCount}`
    return { kind: 'average', description: `The average of the predictions of ${which} folds' models.${whose}` }
  }
  const weights = checkpoint
    ? `at its checkpoint ${checkpointName(checkpoint.step)}`
    : `with the weights that were scored, of step ${step}`
  return {
    kind: 'fold',
    description: `The model of ${foldTitle(fold.index).toLowerCase()}${isNetwork(settings) ? `, ${weights}` : ''}.${whose}`,
  }
}

function caveatFor(picked: readonly Picked[], foldCount: number): string {
  if (picked[0].fold.subject !== undefined) {
    return " It is the mean over all subjects' models; this subject's own score may differ."
  }
  if (picked.length > 1) return " It is the mean of the single models' scores; their average was not scored itself."
  if (picked[0].fold.result?.selectedStep !== picked[0].step) return ' These weights are not the ones that were scored.'
  return foldCount > 1
    ? " It is the mean over all the run's folds, which says more about this model than its own fold's score."
    : ''
}

function describeMeasure({ refit, settings, foldCount, finishedFolds }: Run, picked: readonly Picked[]): string {
  if (refit) {
    return `This is the score of run ${refit.of}, whose folds' models each learnt from part of the data. ${refit.measured} The refit has no part in it.`
  }
  if (finishedFolds === 0) return 'No fold had finished, so nothing was scored.'
  const folds = finishedFolds < foldCount ? ` Only ${finishedFolds} of its ${foldCount} folds had finished.` : ''
  return `${describeScore(settings)}${folds}${caveatFor(picked, foldCount)}`
}

export function chooseMembers(
  workspace: Workspace,
  id: string,
  { fold: only, checkpoint, modelOf }: Choice,
  native: NativeRecord | null,
): { members: Member[]; facts: ExportFacts } {
  const { db } = workspace
  const run = asScored(describeRun(db, id))
  if (checkpoint !== undefined && checkpoint !== 'best') networkOf(run.settings, 'checkpoints to choose from')
  if (only === undefined && checkpoint !== undefined && run.foldCount > 1) {
    throw new InputError("A checkpoint is one fold's. Name that fold too.")
  }
  const isOne = only !== undefined || checkpoint !== undefined
  if (isOne && modelOf !== undefined) throw new InputError('Choose a fold or a subject, not both.')
  const allowed = new Set(isOne ? [] : foldsToAverage(run, modelOf).map(({ index }) => index))
  const averaged = specOf(run.settings).canBeAveraged ? Infinity : 1
  const folds = isOne
    ? [readFold(db, id, only ?? 0)]
    : readFolds(db, id)
        .filter(({ result, index }) => result && allowed.has(index))
        .slice(0, averaged)
  if (!isNetwork(run.settings) && !folds.at(0)?.result) {
    throw new InputError(
      `${isOne ? 'That fold' : `No fold of run ${id}`} has ${isOne ? 'not ' : ''}finished. Resume the run, or let it finish.`,
    )
  }
  if (folds.length === 0) {
    throw new InputError(`Run ${id} has no finished fold. Resume it, or choose a fold and its last checkpoint.`)
  }

  const picked = folds.map((fold) => pick(workspace, id, fold, checkpoint, native))
  const {
    name,
    fingerprint,
    samples,
    groups,
    channels,
    channelNames,
    columns = null,
    rate,
    lengthRule,
    alignment,
  } = run.data
  const facts: ExportFacts = {
    foldwise: VERSION,
    name: run.name,
    run: id,
    model: {
      ...describeModel(run, picked),
      folds: folds.map(({ index }) => index),
      steps: picked.map(({ step }) => (isNetwork(run.settings) ? step : null)),
    },
    classes: run.classes,
    input: {
      ...rawShape(run.settings, run.data),
      ...taskServices[run.settings.task].inputFacts?.(run.data),
      channelOrder: channelNames ?? range(channels).map(String),
      areChannelsNamed: channelNames !== undefined,
      samplingRate: rate ?? null,
      lengthRule,
      recordingFilter: run.settings.data.window === undefined ? undefined : filterOf(run.settings.preprocess),
      alignment,
    },
    decision: decisionOf(
      run,
      readLabelling(workspace.labellingFolder(id, 'data')),
      picked.map(({ fold }) => fold.result?.threshold),
    ),
    score: {
      summary: run.refit?.summary ?? run.summary,
      ...caveatsOf(run),
      bySubject: run.bySubject,
      byRecording: run.byRecording,
      measured: describeMeasure(run, picked),
      warnings: [...run.warnings, ...warningsAsTrial(db, id)].map(({ message }) => message),
    },
    data: { name, fingerprint, samples, groups, columns, conventions: run.data.conventions },
    settings: run.settings,
  }
  return { members: picked.map(({ job, checkpoint, weightsSha256 }) => ({ job, checkpoint, weightsSha256 })), facts }
}
