// Applies a run's models, or an exported folder, to new data.
import { dirname } from 'node:path'
import { range } from '#shared/arrays'
import { csvLine, type Cell } from '#shared/csv'
import { InputError, messageOf } from '#shared/errors'
import { formatCount, listSome, plural } from '#shared/format'
import type { Prediction, PredictJob, Target } from '#shared/runs/export'
import type { Warning } from '#shared/samples/dataset'
import { rowOf, selectFrom, selectRows, sideBySide } from '#shared/scores/predictions'
import { scoreRows } from '#shared/scores/scoring'
import type { CsvColumns } from '#shared/tasks/csv'
import { hasClasses, specOf } from '#shared/tasks/index'
import { reportOf } from '#shared/tasks/reports'
import type { Answers } from '#shared/tasks/spec'
import { Signals, signalsPath } from '../datasets/cache'
import { convertNewData, type NewData, type NewRow } from '../datasets/new-data'
import { readNpy } from '../files/npy'
import { reportProgress } from '../process/progress'
import type { Arrays } from './engine/learner'
import type { Predictor } from './export/format'
import { loadExport, predictionBatchOf } from './export/formats'
import { averageOver, inBatches, openModels } from './export/members'
import { taskTrainers } from './tasks'
import type { Predicted } from './tasks/trainer'

const UNKNOWN_CLASS = -1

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
async function answersFor(
  job: PredictJob,
  { rows, hashes }: NewData,
): Promise<{ answered: NewRow[]; answers: Answers }> {
  const { settings, classes } = job.target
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
  const codes = new Map<string | null, number>(classes.map((name, code) => [name, code]))
  const answers = {
    count: answered.length,
    names: classes,
    labels: Int32Array.from(answered, ({ label }) => codes.get(label) ?? UNKNOWN_CLASS),
    targets:
      spec.learns === 'targets'
        ? Float64Array.from(answered.flatMap(({ targets }) => targets ?? classes.map(() => NaN)))
        : undefined,
    outputs: selectFrom(all, hashes.length, finite),
  }
  return { answered, answers }
}

/** Over the samples whose labels the model knows. A task that learns none is scored on all. */
function scoreAnswers(
  { settings }: Target,
  answered: readonly NewRow[],
  answers: Answers,
): Pick<Prediction, 'labelled' | 'metrics'> {
  const spec = specOf(settings)
  const isScored = {
    classes: (row: number) => answers.labels[row] !== UNKNOWN_CLASS,
    targets: (row: number) => answered[row].targets !== undefined,
    nothing: () => true,
  }[spec.learns]
  const scored = range(answers.count).filter(isScored)
  return {
    labelled: spec.learns === 'nothing' ? 0 : scored.length,
    metrics: scored.length > 0 ? scoreRows(settings, selectRows(spec.tabulate(answers), scored)) : null,
  }
}

function* warningsFor({ target, trainedOn }: PredictJob, { rows, hashes, warnings }: NewData): Generator<Warning> {
  yield* warnings
  const problems = rows.flatMap(({ problem }) => problem ?? [])
  if (problems.length > 0) {
    const message = `${plural(problems.length, 'row has', 'rows have')} no prediction, and the cause in the column "problem". The first is ${problems[0]}`
    yield { code: 'not-predicted', message }
  }
  const foreign = [...new Set(rows.map(({ label }) => label))].filter(
    (label): label is string => label !== null && !target.classes.includes(label),
  )
  if (foreign.length > 0 && hasClasses(target.settings)) {
    yield {
      code: 'unknown-labels',
      message: `The model has no class ${listSome(foreign)}, so those samples are left out of the scores.`,
    }
  }
  const known = new Set(trainedOn === null ? [] : readNpy(trainedOn, '<f8'))
  const seen = hashes.filter((hash) => known.has(hash)).length
  if (seen > 0) {
    const message = `${formatCount(seen)} of the ${plural(hashes.length, 'sample')} are in the data that the run was trained on, so the model may look better on them than it is.`
    yield { code: 'seen-in-training', message }
  }
}

/** A column of ids keeps its name, unless it has none or one of ours. */
function namesForIds(given: readonly string[], ours: readonly string[]): string[] {
  const taken = new Set([...ours, ''])
  return given.map((own) => {
    let name = taken.has(own.toLowerCase()) ? 'id' : own
    for (let number = 2; taken.has(name.toLowerCase()); number++) name = `id_${number}`
    taken.add(name.toLowerCase())
    return name
  })
}

function csvOf(rows: readonly NewRow[], answered: readonly NewRow[], columns: CsvColumns): string {
  const { header } = columns
  const cells = new Map(answered.map((row, place) => [row, columns.cellsOf(place)]))
  const [{ origin = [], ids = [] }] = rows
  const ours = ['sample', ...header, ...['file', 'seconds'].slice(0, origin.length)]
  const idNames = namesForIds(
    ids.map(([name]) => name),
    [...ours, 'problem'].map((name) => name.toLowerCase()),
  )
  const hasProblems = rows.some(({ problem }) => problem)
  const lines = rows.map((row, sample) =>
    csvLine([
      sample,
      ...(cells.get(row) ?? header.map(() => '')),
      ...((row.origin ?? []) as Cell[]),
      ...(row.ids ?? []).map(([, cell]) => cell),
      ...(hasProblems ? [row.problem ?? ''] : []),
    ]),
  )
  return csvLine([...ours, ...idNames, ...(hasProblems ? ['problem'] : [])]) + lines.join('')
}

async function predictSamples(job: PredictJob): Promise<Predicted> {
  const { target } = job
  const data = convertNewData(
    job.source,
    target,
    job.scratch,
    specOf(target.settings).learns === 'targets' ? target.classes : [],
  )
  const { answered, answers } = await answersFor(job, data)
  const { rows, notes, path } = data
  if (answered.length === 0) throw new InputError(`No sample can be predicted. ${rows[0].problem}`)
  // The table is passed on, and need not tell where its maker keeps their files.
  for (const row of rows) row.problem &&= row.problem.replace(`${path}, `, '').replace(dirname(path), '…')
  const report = reportOf(target.settings)
  return {
    csv: csvOf(rows, answered, report.csv.answer(answers)),
    samples: answered.length,
    counts: report.counts?.(answers).map((count, code) => ({ name: target.classes[code], count })) ?? [],
    ...scoreAnswers(target, answered, answers),
    notes,
    warnings: [...warningsFor(job, data)],
  }
}

export async function predict(job: PredictJob): Promise<Prediction> {
  const { task } = job.target.settings
  return { task, ...(await (taskTrainers[task].predict?.(job) ?? predictSamples(job))) }
}
