// Applies a run's models, or an exported folder, to new data.
import { dirname } from 'node:path'
import { argMax, range, tally } from '#shared/arrays'
import { csvLine, shortestFloat32, type Cell } from '#shared/csv'
import { InputError, messageOf } from '#shared/errors'
import { formatCount, listSome, plural } from '#shared/format'
import type { Prediction, PredictJob } from '#shared/runs/export'
import type { Warning } from '#shared/samples/dataset'
import { scoreRows } from '#shared/scores/scoring'
import { specOf } from '#shared/tasks/index'
import { Signals, signalsPath } from '../datasets/cache'
import { convertNewData, type NewData, type NewRow } from '../datasets/new-data'
import { readNpy } from '../files/npy'
import type { Arrays } from './engine/learner'
import type { Predictor } from './export/format'
import { loadExport } from './export/formats'
import { averageOver, inBatches, traceOf } from './export/members'
import { predictVolumes } from './tasks/segment/predict'
import { predictTurns } from './tasks/suggest/predict'

const MOST_IN_A_BATCH = 64
const VALUES_IN_A_BATCH = 2 ** 16

async function outputsFor(
  { model, target: { input }, scratch }: PredictJob,
  names: readonly string[],
): Promise<Arrays> {
  const signals = new Signals(signalsPath(scratch))
  const batch = Math.max(1, Math.min(MOST_IN_A_BATCH, Math.floor(VALUES_IN_A_BATCH / (input.channels * input.length))))
  const apply = (predict: Predictor): Promise<Arrays> =>
    inBatches(signals.samples, batch, (first, size) => predict(signals.readMany(first, size), size, names))
  try {
    if ('members' in model) return await averageOver(model.members, await traceOf(model.members), apply)
    return await loadExport(model.folder, model.format, input, model.native)
      .then(({ predict }) => apply(predict))
      .catch((error: unknown) => {
        throw new InputError(`${model.folder}: its model could not be run. ${messageOf(error)}`)
      })
  } finally {
    signals.close()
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
  if (foreign.length > 0 && target.settings.task !== 'autoencode') {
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

/** Gives each row its part of the outputs, side by side. One whose answer is not finite gets a problem instead. */
function answersFor({ rows, hashes }: NewData, ...outputs: Float32Array[]): (number[] | undefined)[] {
  let sample = -1
  return rows.map((row) => {
    if (row.problem) return undefined
    sample++
    const answer = outputs.flatMap((all) => {
      const width = all.length / hashes.length
      return [...all.subarray(sample * width, (sample + 1) * width)]
    })
    if (answer.every(Number.isFinite)) return answer
    row.problem = `${row.place}: its values are too far from the training data's for the model to give a finite answer.`
    return undefined
  })
}

type Table = Pick<Prediction, 'counts' | 'labelled' | 'metrics'> & {
  header: string[]
  /** Undefined for a row with a problem. */
  cellsOf: (row: number) => Cell[] | undefined
}

async function classify(job: PredictJob, data: NewData): Promise<Table> {
  const { classes } = job.target
  const { probabilities } = await outputsFor(job, ['probabilities'])
  if (probabilities.length !== data.hashes.length * classes.length) {
    throw new InputError("The model's output does not fit the classes in its manifest.")
  }
  const answers = answersFor(data, probabilities)
  const codes = new Map<string | null, number>(classes.map((name, code) => [name, code]))
  const predicted = answers.flatMap((answer) => (answer ? argMax(answer) : []))
  const known = answers.flatMap((answer, row) => {
    const label = codes.get(data.rows[row].label)
    return answer && label !== undefined ? { answer, label } : []
  })
  const labelled = known.length
  const rows = specOf(job.target.settings).tabulate({
    count: labelled,
    names: classes,
    labels: Int32Array.from(known, ({ label }) => label),
    outputs: Float32Array.from(known.flatMap(({ answer }) => answer)),
  })
  return {
    header: ['predicted', ...classes.map((name) => `p_${name}`)],
    cellsOf: (row) => answers[row] && [classes[argMax(answers[row])], ...answers[row].map(shortestFloat32)],
    counts: tally(predicted, classes.length).map((count, code) => ({ name: classes[code], count })),
    labelled,
    metrics: labelled > 0 ? scoreRows(job.target.settings, rows) : null,
  }
}

async function encode(job: PredictJob, data: NewData): Promise<Table> {
  const { code, mse } = await outputsFor(job, ['code', 'mse'])
  const answers = answersFor(data, mse, code)
  return {
    header: ['mse', ...range(code.length / mse.length).map((index) => `code_${index}`)],
    cellsOf: (row) => answers[row]?.map(shortestFloat32),
    counts: [],
    labelled: 0,
    metrics: scoreRows(job.target.settings, {
      count: mse.length,
      outputs: 1,
      columns: { loss: mse.filter(Number.isFinite) },
    }),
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

function csvOf(rows: readonly NewRow[], { header, cellsOf }: Table): string {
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
      ...(cellsOf(sample) ?? header.map(() => '')),
      ...((row.origin ?? []) as Cell[]),
      ...(row.ids ?? []).map(([, cell]) => cell),
      ...(hasProblems ? [row.problem ?? ''] : []),
    ]),
  )
  return csvLine([...ours, ...idNames, ...(hasProblems ? ['problem'] : [])]) + lines.join('')
}

export const predict = async (job: PredictJob): Promise<Prediction> => ({
  task: job.target.settings.task,
  ...(await predictAny(job)),
})

async function predictAny(job: PredictJob): Promise<Omit<Prediction, 'task'>> {
  if (job.target.settings.task === 'suggest') return predictTurns(job)
  if (job.out) return predictVolumes(job, job.out)
  const data = convertNewData(job.source, job.target, job.scratch)
  const table = await (job.target.settings.task === 'autoencode' ? encode : classify)(job, data)
  const { rows, notes, path } = data
  const samples = rows.filter(({ problem }) => !problem).length
  if (samples === 0) throw new InputError(`No sample can be predicted. ${rows[0].problem}`)
  // The table is passed on, and need not tell where its maker keeps their files.
  for (const row of rows) row.problem &&= row.problem.replace(`${path}, `, '').replace(dirname(path), '…')
  const { counts, labelled, metrics } = table
  return { csv: csvOf(rows, table), samples, counts, labelled, metrics, notes, warnings: [...warningsFor(job, data)] }
}
