// One fold from its job to its result.
import { range } from '#shared/arrays'
import { messageOf } from '#shared/errors'
import { FOLD_FILES, type Ending, type FoldJob, type FoldResult } from '#shared/api/trainer'
import { isDiskFull, sha256Of, writeWhole } from '../files/disk'
import { encodeSafetensors } from '../files/safetensors'
import { tensorsOf } from './fitters/gradient/checkpoint'
import { isOutOfMemory, outOfMemoryMessage } from './engine/out-of-memory'
import type { Reporter } from './reporter'
import { loadOwnCode } from './own/load'
import { resultPath } from './result-path'
import { openTask } from './tasks'
import { Training } from './fitters/gradient/training'

/** Gives no result if it is stopped. */
async function runFold(job: FoldJob, reporter: Reporter, stop: AbortSignal): Promise<FoldResult | undefined> {
  const own = await loadOwnCode(job.code)
  const task = openTask(job, own)
  const training = await Training.open(job, task, own, reporter, stop)
  const { reason, steps } = await training.run()
  if (reason === 'stop request' || stop.aborted) return undefined

  const { learner, best, judge, evaluate } = training
  let selectedStep = steps
  if (job.settings.train.select !== 'last') {
    if (best) learner.write(best)
    else {
      reporter.send({
        kind: 'log',
        level: 'warning',
        text: 'The watched score was never finite, so the last weights are used.',
      })
    }
    selectedStep = judge.bestStep ?? steps
  }

  // Weights that validation chose were measured for it.
  if (job.settings.train.select !== 'validation' || !best) training.remeasure()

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
  const weights = encodeSafetensors(tensorsOf(task.trace, learner.read()))
  writeWhole(resultPath(job, FOLD_FILES.weights), weights)
  writeWhole(resultPath(job, FOLD_FILES.preprocess), [JSON.stringify(task.preprocessing)])
  return { scores, endedBy: reason, selectedStep, weightsSha256: sha256Of(weights) }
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
