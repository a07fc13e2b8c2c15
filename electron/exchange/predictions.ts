// Another program's held-out predictions, checked against the folds of a run and written as that run's are.
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { FOLD_FILES } from '#shared/api/trainer'
import { InputError } from '#shared/errors'
import type { Settings } from '#shared/experiment/schema'
import { formatCount, listSome, plural } from '#shared/format'
import type { Warning } from '#shared/samples/dataset'
import { samplesIn } from '#shared/samples/splits/roles'
import { rowOf } from '#shared/scores/predictions'
import type { Scores } from '#shared/scores/scores'
import { scoresOf } from '#shared/scores/scoring'
import type { AnswerReader } from '#shared/tasks/csv'
import { hasClasses, type TaskName } from '#shared/tasks/index'
import { reportOf } from '#shared/tasks/reports'
import { truthOfSamples } from '../datasets/answers'
import { readLabelling, type Labelling } from '../datasets/cache'
import { readNpy, writeNpy } from '../files/npy'
import type { Row } from '../files/table'
import { PredictionColumns, type RowKey } from './prediction-columns'

/** The run, or the experiment, whose folds the predictions are of. */
export interface Like {
  /** For messages: what to call it, and where its folds are listed. */
  title: string
  splits: string
  task: TaskName
  score?: Settings['score']
  classes: string[]
  /** The folder with the labels of what is scored. */
  labelling: string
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
  filled: { predicted: Int32Array; outputs: Float32Array } | undefined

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

  fill(sample: number, { predicted = 0, outputs }: ReturnType<AnswerReader['read']>, place: string): void {
    const row = this.rowOf(sample)
    const { length } = this.samples
    this.filled ??= {
      predicted: new Int32Array(length).fill(NOT_GIVEN),
      outputs: new Float32Array(length * outputs.length),
    }
    if (this.filled.predicted[row] !== NOT_GIVEN) {
      throw new InputError(`${place}: sample ${sample} already has a prediction in ${this.title}.`)
    }
    this.filled.predicted[row] = predicted
    this.filled.outputs.set(outputs, row * outputs.length)
  }
}

function sheetFor(
  sheets: readonly FoldSheet[],
  { sample, repeat, fold }: RowKey,
  like: Like,
  place: string,
): FoldSheet {
  const named = sheets.filter(
    (sheet) => sheet.fold.repeat === (repeat ?? sheet.fold.repeat) && sheet.fold.fold === (fold ?? sheet.fold.fold),
  )
  if (named.length === 0) {
    throw new InputError(
      `${place}: ${like.title} has no repeat ${repeat ?? 0}, fold ${fold ?? 0}. Both count from 0, as in ${like.splits}.`,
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
    `${place}: ${like.title} does not hold sample ${sample} out in ${where}. Give only the rows whose role is test in ${like.splits}, counting from 0.`,
  )
}

function scoreAndSave(path: string, sheet: FoldSheet, labelling: Labelling, like: Like, folder: string): Scores | null {
  if (!sheet.filled) return null
  const { predicted, outputs } = sheet.filled
  const missing = sheet.samples.filter((_, row) => predicted[row] === NOT_GIVEN)
  if (missing.length > 0) {
    throw new InputError(
      `${path}: ${sheet.title} lacks ${plural(missing.length, 'sample')} (${listSome(Array.from(missing.slice(0, 5), String), 5, missing.length)}). A fold's score must be of all that it holds out.`,
    )
  }
  mkdirSync(folder, { recursive: true })
  if (hasClasses(like)) writeNpy(join(folder, FOLD_FILES.predicted), predicted)
  if (outputs.length > 0) {
    writeNpy(join(folder, FOLD_FILES[like.part]), outputs, [predicted.length, outputs.length / predicted.length])
  }
  return scoresOf(like, { ...truthOfSamples(labelling, [...sheet.samples], like.classes), outputs, predicted })
}

/** Writes each fold's files under `folder`, laid out as a run's. */
export function readPredictions(
  path: string,
  header: Row,
  rows: Iterable<Row>,
  like: Like,
  folder: string,
): ImportedPredictions {
  const columns = new PredictionColumns(path, header, like)
  const reader = reportOf(like).csv.reader?.(columns, like.classes)
  if (!reader) throw new InputError(`The task of ${like.title} is ${like.task}, whose predictions cannot be imported.`)
  const labelling = readLabelling(like.labelling)
  const { labels, targets } = labelling
  const everySample = like.part === 'test' ? Int32Array.from(labels.keys()) : undefined
  const isOneModel = like.part === 'test' && !columns.has('fold') && !columns.has('repeat')
  const sheets = like.folds.slice(0, isOneModel ? 1 : undefined).map((fold) => new FoldSheet(fold, everySample))

  for (const row of rows) {
    const key = columns.keyOf(row)
    const place = `${path}, line ${row.line}`
    const { sample } = key
    if (sample >= labels.length) {
      const scored = like.part === 'test' ? 'fixed test set' : 'dataset'
      throw new InputError(
        `${place}: there is no sample ${sample}. The ${scored}'s ${formatCount(labels.length)} samples are numbered from 0.`,
      )
    }
    const answer = reader.read(columns.open(row, sample), rowOf(targets ?? labels, labels.length, sample))
    sheetFor(sheets, key, like, place).fill(sample, answer, place)
  }
  if (sheets.every(({ filled }) => !filled)) throw new InputError(`${path}: there are no rows below the header.`)
  const scores = sheets.map((sheet, index) =>
    scoreAndSave(path, sheet, labelling, like, join(folder, 'folds', String(index))),
  )
  const { unread } = columns
  const warnings = [
    ...(unread.length > 0
      ? [{ code: 'columns-unread', message: `These columns are not read: ${listSome(unread)}. ${reader.naming}` }]
      : []),
    ...(reader.warnings?.() ?? []),
  ]
  return { hasProbabilities: sheets.some(({ filled }) => filled?.outputs.length), isOneModel, scores, warnings }
}
