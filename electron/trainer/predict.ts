// Applies a run's models, or an exported folder, to new data.
import { argMax, range, sum, tally } from '#shared/arrays'
import { csvLine, shortestFloat32, type Cell } from '#shared/csv'
import type { Warning } from '#shared/dataset'
import { InputError, messageOf } from '#shared/errors'
import type { Prediction, PredictJob } from '#shared/export'
import { formatCount, listSome, plural } from '#shared/format'
import { countOf, lossOf, metricsOf, ScoreSheet } from '#shared/metrics'
import { Signals, signalsPath } from '../datasets/cache'
import { convertNewData, type NewData } from '../datasets/new-data'
import { readNpy } from '../files/npy'
import type { Arrays } from './engine/learner'
import type { Predictor } from './export/format'
import { loadExport } from './export/formats'
import { averageOver, inBatches, traceOf } from './export/members'
import { predictVolumes } from './predict-volumes'
import { predictTurns } from './text/predict'

const [MOST_IN_A_BATCH, VALUES_IN_A_BATCH] = [64, 2 ** 16]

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

function* warningsFor({ target, trainedOn }: PredictJob, { labels, hashes, warnings }: NewData): Generator<Warning> {
  yield* warnings
  const foreign = [...new Set(labels)].filter(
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

function rowOf(all: Float32Array, sample: number, { path, labels }: NewData): Float32Array {
  const width = all.length / labels.length
  const row = all.subarray(sample * width, (sample + 1) * width)
  if (row.every(Number.isFinite)) return row
  throw new InputError(
    `${path}, sample ${sample}: its values are too far from the training data's for the model to give a finite answer.`,
  )
}

type Table = Pick<Prediction, 'counts' | 'labelled' | 'metrics'> & {
  header: string[]
  cellsOf: (sample: number) => Cell[]
}

async function classify(job: PredictJob, data: NewData): Promise<Table> {
  const [{ classes }, { probabilities }] = [job.target, await outputsFor(job, ['probabilities'])]
  if (probabilities.length !== data.labels.length * classes.length) {
    throw new InputError("The model's output does not fit the classes in its manifest.")
  }
  const [sheet, codes] = [
    new ScoreSheet(classes.length),
    new Map<string | null, number>(classes.map((name, code) => [name, code])),
  ]
  const predicted = data.labels.map((label, sample) => {
    const [row, truth] = [rowOf(probabilities, sample, data), codes.get(label)]
    if (truth !== undefined) sheet.add(truth, argMax(row), lossOf(row[truth]))
    return argMax(row)
  })
  const labelled = countOf(sheet.scores)
  return {
    header: ['predicted', ...classes.map((name) => `p_${name}`)],
    cellsOf: (sample) => [
      classes[predicted[sample]],
      ...Array.from(rowOf(probabilities, sample, data), shortestFloat32),
    ],
    counts: tally(predicted, classes.length).map((count, code) => ({ name: classes[code], count })),
    labelled,
    metrics: labelled > 0 ? metricsOf(sheet.scores) : null,
  }
}

async function encode(job: PredictJob, data: NewData): Promise<Table> {
  const { code, mse } = await outputsFor(job, ['code', 'mse'])
  return {
    header: ['mse', ...range(code.length / mse.length).map((index) => `code_${index}`)],
    cellsOf: (sample) => [...rowOf(mse, sample, data), ...rowOf(code, sample, data)].map(shortestFloat32),
    counts: [],
    labelled: 0,
    metrics: metricsOf({ loss: sum(mse) / mse.length, confusion: [] }),
  }
}

export async function predict(job: PredictJob): Promise<Prediction> {
  if (job.target.settings.task === 'suggest') return predictTurns(job)
  if (job.out) return predictVolumes(job, job.out)
  const data = convertNewData(job.source, job.target, job.scratch)
  const { header, cellsOf, ...figures } = await (job.target.settings.task === 'autoencode' ? encode : classify)(
    job,
    data,
  )
  const { labels, origins, notes } = data
  const lines = labels.map((_, sample) =>
    csvLine([sample, ...cellsOf(sample), ...((origins.at(sample) ?? []) as Cell[])]),
  )
  const csv =
    csvLine(['sample', ...header, ...['file', 'seconds'].slice(0, origins.at(0)?.length ?? 0)]) + lines.join('')
  return { csv, samples: labels.length, ...figures, notes, warnings: [...warningsFor(job, data)] }
}
