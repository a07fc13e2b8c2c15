// Applies a run's models, or an exported folder, to new data.
import { dirname } from 'node:path'
import { InputError } from '#shared/errors'
import { listSome, quoterFor } from '#shared/format'
import type { Prediction, PredictJob } from '#shared/runs/export'
import { specOf } from '#shared/tasks/index'
import { reportOf } from '#shared/tasks/reports'
import { convertNewData, type NewData } from '../datasets/new-data'
import { withLibraries } from '../files/on-demand'
import { answersFor, scoreAnswers } from './prediction/answers'
import { csvOf } from './prediction/csv'
import { departuresIn, rangeWarnings } from './prediction/out-of-range'
import { timelineOf } from './prediction/timeline'
import { trainingFactsOf } from './prediction/training-facts'
import { verdictsOf } from './prediction/verdicts'
import { warningsFor } from './prediction/warnings'
import { taskTrainers } from './tasks'
import type { Predicted } from './tasks/trainer'

const RANGE_UNKNOWN =
  "The data was not compared with the training data's range, which an older export, or a run without its dataset, does not know."

function notesOnAnnotations({ rows, meaningOf }: NewData): string[] {
  const courses = new Set(rows.flatMap(({ use }) => use?.course ?? []))
  const labels = new Set([...courses].flatMap(({ annotations }) => annotations.map(({ label }) => label)))
  // Those that label a window draw a warning instead.
  const ofWindows = new Set(rows.map(({ label }) => label))
  const others = [...labels].filter((label) => !meaningOf(label).isKnown && !ofWindows.has(meaningOf(label).label))
  return others.length > 0
    ? [`The model did not learn ${listSome(others.map(quoterFor(others)))}, so that is not scored.`]
    : []
}

async function predictSamples(job: PredictJob): Promise<Predicted> {
  const { model, target } = job
  const targetNames = specOf(target.settings).learns === 'targets' ? target.classes : []
  const data = await withLibraries(() => convertNewData(job.source, target, job.scratch, targetNames))
  const { rows, path } = data
  const training = 'members' in model ? trainingFactsOf(model.members[0].job, target) : target.training
  const { range, labelUnit } = training ?? {}
  const readable = rows.filter(({ problem }) => !problem)
  const outOfRange = range && departuresIn(job, readable, range)
  const farOut = range && outOfRange ? rangeWarnings(outOfRange, range) : []

  const answered = await answersFor(job, data)
  const { answers } = answered
  if (answers.count === 0) {
    throw new InputError(['No sample can be predicted.', rows[0].problem, farOut.at(0)?.message].join(' ').trim())
  }
  // The table is passed on, and need not tell where its maker keeps their files.
  for (const row of rows) row.problem &&= row.problem.replace(`${path}, `, '').replace(dirname(path), '…')
  const counts = reportOf(target.settings).counts?.(answers) ?? []
  return {
    csv: csvOf(target, rows, answered),
    samples: answers.count,
    counts: counts.map((count, code) => ({ name: target.classes[code], count })),
    ...scoreAnswers(target, answers),
    decision: target.decision?.threshold === undefined ? undefined : target.decision,
    bySubject: labelUnit && verdictsOf(target, answered, labelUnit, path),
    timeline: timelineOf(job, data, answered),
    outOfRange,
    files: data.files,
    notes: [...data.notes, ...notesOnAnnotations(data), ...(range ? [] : [RANGE_UNKNOWN])],
    warnings: [...farOut, ...warningsFor(job, data)],
  }
}

export async function predict(job: PredictJob): Promise<Prediction> {
  const { task } = job.target.settings
  return { task, ...(await (taskTrainers[task].predict?.(job) ?? predictSamples(job))) }
}
