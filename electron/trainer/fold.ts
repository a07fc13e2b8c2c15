// One fold from its job to its result.
import { FOLD_FILES, type Ending, type FoldJob, type FoldResult } from '#shared/api/trainer'
import type { Retrained } from '#shared/api/trainer-commands'
import { messageOf } from '#shared/errors'
import { isDiskFull, sha256Of, writeWhole } from '../files/disk'
import { encodeSafetensors } from '../files/safetensors'
import { isOutOfMemory, outOfMemoryMessage } from './engine/out-of-memory'
import { fitterFor } from './fitters'
import { Reporter } from './reporter'
import { resultPath } from './result-path'

/** Gives no result if it is stopped. */
async function runFold(job: FoldJob, reporter: Reporter, stop: AbortSignal): Promise<FoldResult | undefined> {
  const fitted = await fitterFor(job.settings).fit(job, { reporter, stop })
  if (!fitted) return undefined
  const { endedBy, selectedStep, members, threshold } = fitted
  const scores: FoldResult['scores'] = {}
  for (const part of [...(job.pruning ? ['inner' as const] : []), 'heldOut', 'test'] as const) {
    const own = await fitted.score(part)
    if (own) scores[part] = own
  }
  if (stop.aborted) return undefined
  const weights = encodeSafetensors(await fitted.weights())
  writeWhole(resultPath(job, FOLD_FILES.weights), weights)
  writeWhole(resultPath(job, FOLD_FILES.preprocess), [JSON.stringify(fitted.preprocessing)])
  const extras = { ...(members && { members }), ...(threshold !== undefined && { threshold }) }
  return { scores, endedBy, selectedStep, weightsSha256: sha256Of(weights), ...extras }
}

const reasonFor = ({ settings }: FoldJob, error: unknown): string =>
  isOutOfMemory(error) ? outOfMemoryMessage(settings, error) : messageOf(error)

/** For a fold that is part of no run: only the predictions of the reported part are written. */
export async function retrainFold(job: FoldJob, stop: AbortSignal): Promise<Retrained> {
  const reporter = new Reporter(() => undefined)
  try {
    const fitted = await fitterFor(job.settings).fit(job, { reporter, stop })
    const scores = await fitted?.score(job.test ? 'test' : 'heldOut')
    if (!scores) throw new Error('It was told to end from outside Foldwise.')
    return { threshold: fitted?.threshold }
  } catch (error) {
    throw new Error(`Fold ${job.fold} of repeat ${job.repeat} could not be trained again. ${reasonFor(job, error)}`, {
      cause: error,
    })
  }
}

/** The trainer's last word on a fold. */
export async function endingOf(job: FoldJob, reporter: Reporter, stop: AbortSignal): Promise<Ending> {
  try {
    const result = await runFold(job, reporter, stop)
    return result ? { kind: 'finished', result } : { kind: 'stopped' }
  } catch (error) {
    console.error(error)
    return { kind: 'failed', reason: reasonFor(job, error), isDiskFull: isDiskFull(error) }
  }
}
