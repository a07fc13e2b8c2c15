// Puts new data through a run's models or an exported folder, and scores what has a label.
import { range } from '#shared/arrays'
import { InputError, messageOf } from '#shared/errors'
import type { Prediction, PredictJob, Target } from '#shared/runs/export'
import { rowOf, selectFrom, selectRows, sideBySide } from '#shared/scores/predictions'
import { decided, scoreRows, tabulate } from '#shared/scores/scoring'
import { specOf } from '#shared/tasks/index'
import type { Answers } from '#shared/tasks/spec'
import { Signals, signalsPath } from '../../datasets/cache'
import type { NewData, NewRow } from '../../datasets/new-data'
import { reportProgress } from '../../process/progress'
import type { Arrays } from '../engine/learner'
import type { Predictor } from '../export/format'
import { loadExport, predictionBatchOf } from '../export/formats'
import { averageOver, inBatches, openModels } from '../export/members'

const UNKNOWN_CLASS = -1

export type Truth = Pick<NewRow, 'label' | 'targets'>

export interface Answered {
  rows: NewRow[]
  /** For each of them, its place in the converted signals. */
  samples: number[]
  answers: Answers
}

async function outputsFor({ model, target, scratch }: PredictJob, names: readonly string[]): Promise<Arrays> {
  const signals = new Signals(signalsPath(scratch))
  const { input } = target
  const batch = predictionBatchOf(target, 'folder' in model)
  const all = signals.samples * ('members' in model ? model.members.length : 1)
  let done = 0
  const apply = (predict: Predictor): Promise<Arrays> =>
    inBatches(signals.samples, batch, (first, size) => {
      reportProgress('Predicting', done / all)
      done += size
      return predict(signals.readMany(first, size), size, names)
    })
  try {
    if ('members' in model) return await averageOver(await openModels(model.members), apply)
    return await loadExport(model.folder, model.format, input, model.native)
      .then(({ predict }) => apply(predict))
      .catch((error: unknown) => {
        throw new InputError(`${model.folder}: its model could not be run. ${messageOf(error)}`, { cause: error })
      })
  } finally {
    signals.close()
  }
}

/** The rows that have an answer. One that is not finite gives its row a problem instead. */
export async function answersFor(job: PredictJob, { rows, hashes }: NewData): Promise<Answered> {
  const { settings, classes, decision } = job.target
  const spec = specOf(settings)
  const { savedOutputs = [] } = spec
  const found = await outputsFor(job, savedOutputs)
  const all = sideBySide(
    savedOutputs.map((name) => found[name]),
    hashes.length,
  )
  if (!spec.savesWidth(all.length / hashes.length, classes.length)) {
    throw new InputError("The model's output does not fit the classes in its manifest.")
  }

  const readable = rows.filter(({ problem }) => !problem)
  const finite = range(readable.length).filter((sample) => {
    const isFinite = rowOf(all, hashes.length, sample).every(Number.isFinite)
    const row = readable[sample]
    if (!isFinite) {
      row.problem = `${row.place}: its values are too far from the training data's for the model to give a finite answer.`
    }
    return isFinite
  })
  const answered = finite.map((sample) => readable[sample])
  const answers = {
    ...truthOf(job.target, answered),
    outputs: selectFrom(all, hashes.length, finite),
  }
  const scoring = { ...settings, score: { positive: decision?.positive, thresholdFor: decision?.thresholdFor } }
  return { rows: answered, samples: finite, answers: decided(scoring, answers, decision?.threshold) }
}

export function truthOf({ settings, classes }: Target, rows: readonly Truth[]): Omit<Answers, 'outputs'> {
  const codes = new Map<string | null, number>(classes.map((name, code) => [name, code]))
  return {
    count: rows.length,
    names: classes,
    labels: Int32Array.from(rows, ({ label }) => codes.get(label) ?? UNKNOWN_CLASS),
    targets:
      specOf(settings).learns === 'targets'
        ? Float64Array.from(rows.flatMap(({ targets }) => targets ?? classes.map(() => NaN)))
        : undefined,
  }
}

/** Whether a row has a label that the model knows. */
export function hasTruth({ settings }: Target, { labels, targets, names }: Answers, row: number): boolean {
  const byLearning = {
    classes: labels[row] !== UNKNOWN_CLASS,
    targets: Number.isFinite(targets?.[row * names.length]),
    nothing: false,
  }
  return byLearning[specOf(settings).learns]
}

/** Over the rows whose labels the model knows. A task that learns none is scored on all. */
export function scoreAnswers(target: Target, answers: Answers): Pick<Prediction, 'labelled' | 'metrics'> {
  const { settings } = target
  const labelled = range(answers.count).filter((row) => hasTruth(target, answers, row))
  const scored = specOf(settings).learns === 'nothing' ? range(answers.count) : labelled
  return {
    labelled: labelled.length,
    metrics: scored.length > 0 ? scoreRows(settings, selectRows(tabulate(settings, answers), scored)) : null,
  }
}
