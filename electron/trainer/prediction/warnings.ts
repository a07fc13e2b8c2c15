// What the user should know of a prediction's rows.
import { formatCount, listSome, plural } from '#shared/format'
import type { PredictJob } from '#shared/runs/export'
import type { Warning } from '#shared/samples/dataset'
import { hasClasses } from '#shared/tasks/index'
import type { NewData } from '../../datasets/new-data'
import { readNpy } from '../../files/npy'

export function* warningsFor(
  { target, trainedOn }: PredictJob,
  { rows, hashes, warnings }: NewData,
): Generator<Warning> {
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
  const readable = rows.filter(({ problem }) => !problem)
  const seen = hashes.filter((hash, sample) => known.has(hash) || known.has(readable[sample].twinHash ?? NaN)).length
  if (seen > 0) {
    const message = `${formatCount(seen)} of the ${plural(hashes.length, 'sample')} are in the data that the run was trained on, so the model may look better on them than it is.`
    yield { code: 'seen-in-training', message }
  }
}
