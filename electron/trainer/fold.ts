// One fold from its job to its result.
import { FOLD_FILES, type Ending, type FoldJob, type FoldResult } from '#shared/api/trainer'
import { range } from '#shared/arrays'
import { messageOf } from '#shared/errors'
import { isDiskFull, sha256Of, writeWhole } from '../files/disk'
import { encodeSafetensors } from '../files/safetensors'
import { isOutOfMemory, outOfMemoryMessage } from './engine/out-of-memory'
import { evaluationOf, evaluatorFor } from './evaluation'
import { fitterFor } from './fitters'
import { tensorsOf } from './fitters/checkpoint'
import { loadOwnCode } from './own/load'
import type { Reporter } from './reporter'
import { resultPath } from './result-path'
import { openTask } from './tasks'

/** Gives no result if it is stopped. */
async function runFold(job: FoldJob, reporter: Reporter, stop: AbortSignal): Promise<FoldResult | undefined> {
  const own = await loadOwnCode(job.code)
  const task = openTask(job, own)
  const context = { reporter, stop }
  const fitted = await fitterFor(job.settings.model.name).fit({ job, task, own }, context)
  if (!fitted) return undefined
  const { predictor, endedBy, selectedStep } = fitted
  const evaluation = evaluationOf(predictor, job.settings.train.batch, context)
  await task.calibrate?.(evaluation)

  const evaluate = evaluatorFor(task, evaluation, stop)
  const scores: FoldResult['scores'] = {}
  if (job.pruning) {
    scores.inner = await evaluate('inner', range(task.sizeOf('inner')))
    if (!scores.inner) return undefined
  }
  // The held-out data is first touched here, after every choice has been made.
  for (const part of (['heldOut', 'test'] as const).filter((name) => task.sizeOf(name) > 0)) {
    scores[part] = await evaluate(part, range(task.sizeOf(part)))
    if (!scores[part]) return undefined
  }
  if (stop.aborted) return undefined
  const weights = encodeSafetensors(tensorsOf(task.trace, await predictor.read()))
  writeWhole(resultPath(job, FOLD_FILES.weights), weights)
  writeWhole(resultPath(job, FOLD_FILES.preprocess), [JSON.stringify(task.preprocessing)])
  return { scores, endedBy, selectedStep, weightsSha256: sha256Of(weights) }
}

/** The trainer's last word on a fold. */
export async function endingOf(job: FoldJob, reporter: Reporter, stop: AbortSignal): Promise<Ending> {
  try {
    const result = await runFold(job, reporter, stop)
    return result ? { kind: 'finished', result } : { kind: 'stopped' }
  } catch (error) {
    console.error(error)
    const reason = isOutOfMemory(error) ? outOfMemoryMessage(job.settings, error) : messageOf(error)
    return { kind: 'failed', reason, isDiskFull: isDiskFull(error) }
  }
}
