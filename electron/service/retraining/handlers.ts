import type { HandlersOf } from '#shared/api/transport'
import { InputError } from '#shared/errors'
import type { retrainingCalls, RetrainingState } from '#shared/retraining/calls'
import { readSummary } from '../../store/tables/runs'
import type { ServiceContext } from '../context'
import { readLearningCurve, readPermutation } from './findings'
import { drawLearningCurve } from './learning-curve'
import { realScoreOf } from './metric'
import { secondsOfRun } from './pace'
import { permuteRun } from './permute'
import { finishedRun } from './study'
import { runtimeFor } from './trainers'

function readRetraining(context: ServiceContext, given: string): RetrainingState {
  const { workspace } = context
  const { id } = readSummary(workspace.db, given)
  const found = { permutation: readPermutation(workspace, id), learningCurve: readLearningCurve(workspace, id) }
  try {
    const run = finishedRun(workspace, id)
    const { device, parallel } = run.record.runtime
    const trainers = device === 'cpu' ? runtimeFor(context, run, { cards: [] }).parallel : parallel
    return { ...found, whyNot: null, metric: realScoreOf(workspace, id).metric, seconds: secondsOfRun(run, trainers) }
  } catch (error) {
    if (!(error instanceof InputError)) throw error
    return { ...found, whyNot: error.message, metric: null, seconds: 0 }
  }
}

export const retrainingHandlers = (context: ServiceContext): HandlersOf<typeof retrainingCalls> => ({
  readRetraining: ({ id }) => readRetraining(context, id),
  permuteRun: (request, call) => permuteRun(context, request, call),
  drawLearningCurve: (request, call) => drawLearningCurve(context, request, call),
})
