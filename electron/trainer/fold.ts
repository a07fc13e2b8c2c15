// One fold from its job to its result.
import { FOLD_FILES, type Ending, type FoldJob, type FoldResult } from '#shared/api/trainer'
import { messageOf } from '#shared/errors'
import { isDiskFull, sha256Of, writeWhole } from '../files/disk'
import { encodeSafetensors } from '../files/safetensors'
import { isOutOfMemory, outOfMemoryMessage } from './engine/out-of-memory'
import { fitterFor } from './fitters'
import type { Reporter } from './reporter'
import { resultPath } from './result-path'

/** Gives no result if it is stopped. */
async function runFold(job: FoldJob, reporter: Reporter, stop: AbortSignal): Promise<FoldResult | undefined> {
  const fitted = await fitterFor(job.settings).fit(job, { reporter, stop })
  if (!fitted) return undefined
  const { endedBy, selectedStep, members } = fitted
  const scores: FoldResult['scores'] = {}
  for (const part of [...(job.pruning ? ['inner' as const] : []), 'heldOut', 'test'] as const) {
    const own = await fitted.score(part)
    if (own) scores[part] = own
  }
  if (stop.aborted) return undefined
  const weights = encodeSafetensors(await fitted.weights())
  writeWhole(resultPath(job, FOLD_FILES.weights), weights)
  writeWhole(resultPath(job, FOLD_FILES.preprocess), [JSON.stringify(fitted.preprocessing)])
  return { scores, endedBy, selectedStep, weightsSha256: sha256Of(weights), ...(members && { members }) }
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
