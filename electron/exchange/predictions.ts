// Another program's held-out predictions, checked against the folds of a run and written as that run's are.
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import type { Warning } from '#shared/samples/dataset'
import { InputError } from '#shared/errors'
import { formatCount, listSome, plural, quote } from '#shared/format'
import { lossOf, ScoreSheet, type Scores } from '#shared/scores/metrics'
import { samplesIn } from '#shared/samples/splits/roles'
import { FOLD_FILES } from '#shared/api/trainer'
import { readNpy, writeNpy } from '../files/npy'
import type { Row } from '../files/table'
import { PredictionColumns, type PredictionRow } from './prediction-columns'

/** The run whose folds the predictions are of. */
export interface Like {
  id: string
  classes: string[]
  /** The path of the labels of what is scored. */
  labels: string
  part: 'heldOut' | 'test'
  folds: { repeat: number; fold: number; roles: string }[]
}

export interface ImportedPredictions {
  hasProbabilities: boolean
  /** On a fixed test set, with no column of folds: they are of one model. */
  isOneModel: boolean
  /** By fold; null for one that the file has no rows of. */
  scores: (Scores | null)[]
  warnings: Warning[]
}

const NOT_GIVEN = -1

class FoldSheet {
  /** The samples that it scores, rising. */
  readonly samples: Int32Array
  filled: { predicted: Int32Array; probabilities: Float32Array } | undefined

  constructor(
    readonly fold: Like['folds'][number],
    everySample: Int32Array | undefined,
  ) {
    this.samples = everySample ?? Int32Array.from(samplesIn(readNpy(fold.roles, '|u1'), 'test'))
  }

  get title(): string {
    return `repeat ${this.fold.repeat}, fold ${this.fold.fold}`
  }

  /** −1 if the fold does not score the sample. */
  rowOf(sample: number): number {
    let low = 0
    let high = this.samples.length
    while (low < high) {
      const middle = (low + high) >>> 1
      if (this.samples[middle] < sample) low = middle + 1
      else high = middle
    }
    return this.samples[low] === sample ? low : -1
  }

  fill({ sample, predicted, probabilities = [] }: PredictionRow, place: string): void {
    const row = this.rowOf(sample)
    const { length } = this.samples
    this.filled ??= {
      predicted: new Int32Array(length).fill(NOT_GIVEN),
      probabilities: new Float32Array(length * probabilities.length),
    }
    if (this.filled.predicted[row] !== NOT_GIVEN) {
      throw new InputError(`${place}: sample ${sample} already has a prediction in ${this.title}.`)
    }
    this.filled.predicted[row] = predicted
    this.filled.probabilities.set(probabilities, row * probabilities.length)
  }
}

function sheetFor(
  sheets: readonly FoldSheet[],
  { sample, repeat, fold }: PredictionRow,
  like: Like,
  place: string,
): FoldSheet {
  const named = sheets.filter(
    (sheet) => sheet.fold.repeat === (repeat ?? sheet.fold.repeat) && sheet.fold.fold === (fold ?? sheet.fold.fold),
  )
  if (named.length === 0) {
    throw new InputError(
      `${place}: run ${like.id} has no repeat ${repeat ?? 0}, fold ${fold ?? 0}. Both count from 0, as in "splits ${like.id}".`,
    )
  }
  const holding = named.filter((sheet) => sheet.rowOf(sample) >= 0)
  if (holding.length === 1) return holding[0]
  if (holding.length > 1) {
    throw new InputError(
      `${place}: several folds score sample ${sample}, so the file needs the columns repeat and fold.`,
    )
  }
  const where = named.length === 1 ? named[0].title : 'any fold'
  throw new InputError(
    `${place}: run ${like.id} does not hold sample ${sample} out in ${where}. Give only the rows whose role is test in "splits ${like.id}", counting from 0.`,
  )
}

function scoreAndSave(
  path: string,
  sheet: FoldSheet,
  labels: Int32Array,
  { classes, part }: Like,
  folder: string,
): Scores | null {
  if (!sheet.filled) return null
  const { predicted, probabilities } = sheet.filled
  const missing = sheet.samples.filter((_, row) => predicted[row] === NOT_GIVEN)
  if (missing.length > 0) {
    throw new InputError(
      `${path}: ${sheet.title} lacks ${plural(missing.length, 'sample')} (${listSome(Array.from(missing.slice(0, 5), String), 5, missing.length)}). A fold's score must be of all that it holds out.`,
    )
  }
  const scores = new ScoreSheet(classes.length)
  sheet.samples.forEach((sample, row) => {
    const loss = probabilities.length > 0 ? lossOf(probabilities[row * classes.length + labels[sample]]) : NaN
    scores.add(labels[sample], predicted[row], loss)
  })
  mkdirSync(folder, { recursive: true })
  writeNpy(join(folder, FOLD_FILES.predicted), predicted)
  if (probabilities.length > 0) {
    writeNpy(join(folder, FOLD_FILES[part]), probabilities, [predicted.length, classes.length])
  }
  return scores.scores
}

/** Writes each fold's files under `folder`, laid out as a run's. */
export function readPredictions(
  path: string,
  header: Row,
  rows: Iterable<Row>,
  like: Like,
  folder: string,
): ImportedPredictions {
  const columns = new PredictionColumns(path, header, like.classes)
  const labels = readNpy(like.labels, '<i4')
  const everySample = like.part === 'test' ? Int32Array.from(labels.keys()) : undefined
  const isOneModel = like.part === 'test' && !columns.has('fold') && !columns.has('repeat')
  const sheets = like.folds.slice(0, isOneModel ? 1 : undefined).map((fold) => new FoldSheet(fold, everySample))

  let overruled = 0
  for (const row of rows) {
    const prediction = columns.read(row)
    const place = `${path}, line ${row.line}`
    const { sample, truth, predicted, probabilities } = prediction
    if (probabilities?.some((other) => other > probabilities[predicted])) overruled++
    if (sample >= labels.length) {
      const scored = like.part === 'test' ? 'fixed test set' : 'dataset'
      throw new InputError(
        `${place}: there is no sample ${sample}. The ${scored}'s ${formatCount(labels.length)} samples are numbered from 0.`,
      )
    }
    if (truth !== undefined && truth !== labels[sample]) {
      throw new InputError(
        `${place}: sample ${sample} is of class ${quote(like.classes[labels[sample]])} in run ${like.id}, not ${quote(like.classes[truth])}. Are the samples in the same order, and counted from 0?`,
      )
    }
    sheetFor(sheets, prediction, like, place).fill(prediction, place)
  }
  if (sheets.every(({ filled }) => !filled)) throw new InputError(`${path}: there are no rows below the header.`)
  const scores = sheets.map((sheet, index) =>
    scoreAndSave(path, sheet, labels, like, join(folder, 'folds', String(index))),
  )
  const warnings = Object.entries({
    'columns-unread':
      columns.unread.length > 0 &&
      `These columns are not read: ${listSome(columns.unread)}. Probabilities are named p_CLASS, and the labels truth.`,
    'not-likeliest':
      overruled > 0 &&
      `In ${plural(overruled, 'row')}, the predicted class is not the likeliest one. Accuracy goes by the former, and loss and ROC by the probabilities.`,
  }).flatMap(([code, message]) => (message ? { code, message } : []))
  return { hasProbabilities: columns.hasProbabilities, isOneModel, scores, warnings }
}
