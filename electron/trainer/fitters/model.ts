// The task's graph with weights in it, for any fitter to begin from.
import { join } from 'node:path'
import { FOLD_FILES, type FoldJob, type NetworkJob, type ResumePoint } from '#shared/api/trainer'
import type { RandomKey } from '#shared/random'
import { readSafetensors } from '../../files/safetensors'
import { initialValues, type Arrays } from '../engine/learner'
import { openLearner } from '../engine/open'
import { updateRuleFor } from '../nn/optimizers'
import type { Task } from '../tasks/task'

export const keyOf = ({ settings, repeat, fold }: FoldJob): RandomKey => [settings.seed, repeat, fold]

/** Random, or those of a warm start. */
export function startingWeights(job: FoldJob, { trace, fixedValues }: Task): Arrays {
  const warm =
    job.settings.warmStart?.from === undefined ? {} : readSafetensors(join(job.folder, FOLD_FILES.start)).arrays
  return { ...initialValues(trace, keyOf(job)), ...warm, ...fixedValues }
}

/** On the fastest engine that works here. */
export const openModel = (job: NetworkJob, { trace }: Task, weights: Arrays): ReturnType<typeof openLearner> =>
  openLearner(job, job.settings, trace, updateRuleFor(job.settings.train), weights)

/** For `Reporter.begin`, where there is no checkpoint to go on from. */
export const FRESH_START: ResumePoint = { step: 0, seconds: 0, seriesEnds: {}, bestStep: null, damaged: [] }
