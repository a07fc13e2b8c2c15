// Puts a run's unfinished folds back in the queue, after checking that it is still the same experiment.
import { isSameAdapter } from '#shared/api/adapters'
import type { Parsed } from '#shared/api/contract'
import type { SavedCheckpoint } from '#shared/api/trainer'
import { keysOf, pick } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { isOnSlurm, movedBy } from '#shared/experiment/machine'
import type { Runtime } from '#shared/runs/record'
import { isActive } from '#shared/runs/run'
import type { Warning } from '#shared/samples/dataset'
import { totalStepsOf } from '#shared/scheduling/work'
import { flagCheckpoint } from '../../store/tables/checkpoints'
import { readFolds, requeueFold, type StoredFold } from '../../store/tables/folds'
import { addLogEntry } from '../../store/tables/log'
import { joinQueue, leaveQueue } from '../../store/tables/queue'
import { addWarning, readRecord, saveRecord, saveRuntime } from '../../store/tables/records'
import * as runs from '../../store/tables/runs'
import type { ServiceContext } from '../context'
import { findDataAgain } from '../data/find-data'
import { placeAgain, withThreadsOf } from '../planning/backend'
import { withSettings } from '../planning/choices'
import { checkStepLimit, largestPartOf } from '../planning/folds'
import { codeOfRun, refuseUntrusted } from '../planning/own-code'
import { planRuntime } from '../planning/resources'
import { LIMIT_WARNINGS } from '../planning/setting-warnings'
import { modelOf } from '../results/diagnostics'
import { refreshTotals } from '../results/totals'
import { checkRunFiles } from './check-run'
import { listCheckpoints } from './checkpoints'
import { chooseFolds, LIMITS, limitsDiffer, withLimits } from './resume-choices'

type Request = Parsed<'resumeRun'>

/** `verb` and `other` complete the warning. */
export function differences(before: Runtime, now: Runtime, verb = 'Resumed', other = "an unbroken run's"): Warning[] {
  const isSameBackend = before.backend === now.backend
  // On Slurm, only a trainer learns the adapter.
  const hasAdapters = Boolean(before.adapter && now.adapter)
  const matters = {
    backend: true,
    device: hasAdapters || !isSameBackend || now.backend !== 'webgpu',
    mode: true,
    version: hasAdapters || (isSameBackend && now.backend === 'tensorflow'),
    adapter: hasAdapters && !isSameAdapter(before.adapter, now.adapter),
    threads: before.backend !== 'webgpu' && now.backend !== 'webgpu',
  }
  const changed = keysOf(matters)
    .filter((key) => matters[key] && before[key] !== now[key])
    .map((key) => `${key} ${now[key]} instead of ${before[key]}`)
  if (isSameBackend && now.forms !== undefined && now.forms !== before.forms) {
    changed.push('the tuned forms of another release of Foldwise')
  }
  if (changed.length === 0) return []
  const list = changed.join(', ')
  return [
    {
      code: 'resumed-differently',
      message: `${verb} with ${list}, so the last bits of the weights may differ from ${other}.`,
    },
  ]
}

const EXTENDED: Warning = {
  code: 'extended',
  message:
    "This run's limit was changed after held-out scores were known. If they prompted that, the new score is a little optimistic.",
}

const STRETCHED: Warning = {
  code: 'schedule-stretched',
  message:
    'The limit was changed under a cosine schedule, so the learning rate jumps to the new curve, and the run differs from one that had this limit from the start.',
}

/** Pins the last checkpoint of each finished fold, so that the score which is about to be replaced can be had again. */
function pinFinished({ workspace }: ServiceContext, id: string, folds: readonly StoredFold[]): void {
  const finished = new Set(folds.filter(({ status }) => status === 'finished').map(({ index }) => index))
  for (const checkpoint of listCheckpoints(workspace, id)) {
    if (checkpoint.isLast && finished.has(checkpoint.fold)) flagCheckpoint(workspace.db, id, checkpoint, 'pinned', true)
  }
}

/**
 * Checks the data and the cards, which takes time. The function that it gives then makes this process the run's owner
 * at one stroke, and returns, by fold, the checkpoints to go on from.
 */
export async function prepareResume(
  context: ServiceContext,
  request: Request,
): Promise<() => Map<number, SavedCheckpoint[]>> {
  const { workspace, devices, cores } = context
  const { db } = workspace
  const { id } = request
  const refuseIfActive = (): void => {
    const { status } = runs.readSummary(db, id)
    if (isActive(status)) throw new InputError(`Run ${id} is already ${status}.`)
  }
  refuseIfActive()
  const earlier = readRecord(db, id)
  refuseUntrusted(codeOfRun(workspace, id, earlier))
  const { found, notes, warnings: ofData } = await findDataAgain(context, earlier, request)
  checkRunFiles(workspace, id)
  const gpus = request.gpus ?? movedBy(earlier.settings, request).runtime.gpus
  const placement = await placeAgain(context, movedBy(earlier.settings, request), earlier.runtime, request)

  return () =>
    db.write(() => {
      // Asked again under the lock, so that of two processes that resume at once only one does.
      refuseIfActive()
      const { runtime: before, ...record } = readRecord(db, id)
      const train = withLimits(record.settings.train, request)
      const isChanged = limitsDiffer(train, record.settings.train)
      const chosen = chooseFolds(workspace, request, record.settings.train, { ...record.settings, train })
      const folds = [...chosen.keys()]
      const moved = movedBy(record.settings, request)
      const settings = {
        ...moved,
        ...found,
        train,
        runtime: { ...moved.runtime, gpus, timeout: request.timeout ?? record.settings.runtime.timeout },
      }

      const sameThreads = withThreadsOf(before, settings)
      const runtime = planRuntime(
        { settings: sameThreads, cost: modelOf(record), folds: folds.length, largestPart: largestPartOf(folds) },
        cores,
        placement,
        devices.native,
      )
      const warnings = [
        ...ofData,
        ...differences(before, runtime),
        ...(isChanged && readFolds(db, id).some(({ result }) => result) ? [EXTENDED] : []),
        ...(isChanged && settings.schedule.name === 'cosine' ? [STRETCHED] : []),
      ]
      if (isChanged) pinFinished(context, id, folds)
      // Those about the old limits no longer hold.
      const kept = record.warnings.filter(({ code }) => !isChanged || !LIMIT_WARNINGS.includes(code))
      const replacesScores = isChanged && folds.some(({ result }) => result)
      const scoredLimits = record.scoredLimits ?? (replacesScores ? pick(record.settings.train, LIMITS) : undefined)
      saveRecord(db, id, { ...withSettings(record, settings), warnings: kept, scoredLimits })
      saveRuntime(db, id, runtime.backend === before.backend ? { ...runtime, forms: before.forms } : runtime)
      for (const fold of folds) requeueFold(db, id, fold.index, checkStepLimit(totalStepsOf(fold.sizes, settings)))
      runs.claimRun(db, id, workspace.owners.self)
      ;(isOnSlurm(settings) ? leaveQueue : joinQueue)(db, id)
      refreshTotals(workspace, id)
      addLogEntry(db, id, null, 'info', `Resumed${isChanged ? ', with a new limit' : ''}.`)
      for (const note of notes) addLogEntry(db, id, null, 'warning', note)
      for (const warning of warnings) {
        addWarning(db, id, warning)
      }
      return new Map([...chosen].map(([{ index }, checkpoints]) => [index, checkpoints]))
    })
}
