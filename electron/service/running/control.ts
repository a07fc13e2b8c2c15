// The calls that start, stop and order work.
import type { Parsed } from '#shared/api/contract'
import type { SavedCheckpoint } from '#shared/api/trainer'
import type { Handlers } from '#shared/api/transport'
import { InputError } from '#shared/errors'
import { isOnSlurm } from '#shared/experiment/machine'
import { isActive, type Run, type RunSummary } from '#shared/runs/run'
import type { Queue } from '#shared/scheduling/queue'
import { isPaused, leaveQueue, moveInQueue, queuedRuns, setPaused } from '../../store/tables/queue'
import { findRefit, readRecord } from '../../store/tables/records'
import { readSummary, requestStop } from '../../store/tables/runs'
import { findSweep, insertSweep, joinSweep, readSweep, trialsOf } from '../../store/tables/sweeps'
import type { ServiceContext } from '../context'
import { createRuns, newId, runFrom, type NewRun } from '../planning/create-run'
import { prepare } from '../planning/planner'
import { prepareRefit, refitStamp } from '../planning/refit'
import { prepareRerun } from '../planning/rerun'
import { describeRun } from '../results/results'
import { describeSweep, prepareSweep } from '../results/sweeps'
import { baselineOf } from '../tasks/adapt/adaptation'
import { prepareResume } from './resume'
import type { Cluster } from './slurm/slurm-launcher'
import type { Supervisor } from './supervisor'
import type { Watch } from './watch'

type Controls = Pick<
  Handlers,
  | 'startRun'
  | 'startBaseline'
  | 'resumeRun'
  | 'rerunRun'
  | 'refitRun'
  | 'stopRun'
  | 'startSweep'
  | 'resumeSweep'
  | 'stopSweep'
  | 'readQueue'
  | 'pauseQueue'
  | 'continueQueue'
  | 'moveInQueue'
>

export function controlsFor(
  context: ServiceContext,
  supervisor: Supervisor,
  cluster: Cluster,
  watch: Watch,
  closing: AbortSignal,
): Controls {
  const { workspace, devices } = context
  const { db } = workspace

  function getReady(): void {
    if (closing.aborted) throw new Error('Foldwise is closing, so nothing was started.')
    workspace.reserve.refill()
  }

  const runsOnSlurm = ({ id }: { id: string }): boolean => isOnSlurm(readRecord(db, id).settings)
  /** To resume such a run, and change nothing, is to follow it again. */
  const goesOnAlone = (run: RunSummary, changes: object): boolean =>
    isActive(run.status) && runsOnSlurm(run) && Object.values(changes).every((value) => value === undefined)

  function enqueue(runs: readonly { id: string; from?: ReadonlyMap<number, SavedCheckpoint[]> }[]): void {
    supervisor.enqueue(
      devices.native,
      runs.filter((run) => !runsOnSlurm(run)),
    )
    for (const { id, from } of runs.filter(runsOnSlurm)) cluster.take(id, from)
  }

  function launch(runs: readonly NewRun[], alsoDo?: (ids: string[]) => void): Promise<string[]> {
    getReady()
    return createRuns(workspace, runs, {
      alsoDo(ids) {
        getReady()
        alsoDo?.(ids)
      },
      afterwards: (ids) => enqueue(ids.map((id) => ({ id }))),
    })
  }

  const launchOne = async (run: NewRun): Promise<Run> => describeRun(db, (await launch([run]))[0])

  /** Resumes all that can be, and then fails with the first that could not. */
  async function resume(requests: readonly Parsed<'resumeRun'>[]): Promise<void> {
    const faults: { id: string; error: unknown }[] = []
    const claims = []
    for (const request of requests) {
      try {
        claims.push({ id: request.id, claim: await prepareResume(context, request) })
      } catch (error) {
        faults.push({ id: request.id, error })
      }
    }
    getReady()
    const claimed = claims.flatMap(({ id, claim }) => {
      try {
        return { id, from: claim() }
      } catch (error) {
        faults.push({ id, error })
        return []
      }
    })
    enqueue(claimed)
    if (faults.length === 0) return
    const [{ id, error }] = faults
    if (requests.length === 1 || !(error instanceof InputError)) throw error
    throw error.prefixed(`${faults.length} of ${requests.length} runs could not go on. Run ${id}: `)
  }

  function stop(runs: readonly RunSummary[]): null {
    workspace.mustWrite(() => {
      for (const { id } of runs) {
        requestStop(db, id)
        leaveQueue(db, id)
      }
    })
    for (const keeper of [supervisor, cluster]) keeper.stop(runs.map(({ id }) => id))
    return null
  }

  function changeQueue(work: () => void): Queue {
    workspace.mustWrite(work)
    supervisor.obeyQueue()
    return readQueue()
  }

  function readQueue(): Queue {
    const runs = queuedRuns(db)
    const sweeps = [...new Set(runs.flatMap(({ sweep }) => sweep ?? []))]
    return {
      isPaused: isPaused(db),
      runs: runs.map((run) => ({ ...run, isHeld: !isActive(run.status) })),
      sweepNames: Object.fromEntries(sweeps.map((id) => [id, readSweep(db, id).name])),
    }
  }

  return {
    startRun: async (experiment) => launchOne(runFrom(workspace, await prepare(experiment, context))),
    startBaseline: async ({ id }) => launchOne(runFrom(workspace, await prepare(baselineOf(workspace, id), context))),
    rerunRun: async (request) => launchOne(await prepareRerun(context, request)),
    async refitRun(request) {
      watch.interruptOrphans()
      const run = describeRun(db, request.id)
      const id = findRefit(db, refitStamp(run))
      if (id === undefined) return launchOne(await prepareRefit(context, run, request))
      const { status } = readSummary(db, id)
      if (status !== 'finished' && !isActive(status)) await resume([{ ...request, id }])
      return describeRun(db, id)
    },
    async resumeRun(request) {
      watch.interruptOrphans()
      const { id, ...changes } = request
      if (!goesOnAlone(readSummary(db, id), changes)) await resume([request])
      return describeRun(db, id)
    },
    stopRun: ({ id }) => stop([readSummary(db, id)]),

    async startSweep(request) {
      const { plan, prepared } = await prepareSweep(request, context)
      const id = newId(workspace)
      await launch(
        prepared.map((trial) => runFrom(workspace, trial)),
        (trials) => {
          insertSweep(db, {
            id,
            name: plan.name,
            createdAt: Date.now(),
            design: plan.design,
            madeTrials: trials.length,
          })
          joinSweep(db, id, trials)
        },
      )
      return describeSweep(db, id)
    },
    async resumeSweep({ id, ...changes }) {
      watch.interruptOrphans()
      const trials = trialsOf(db, readSweep(db, id).id)
      const open = trials.filter(({ status }) => status !== 'finished' && !isActive(status))
      if (open.length === 0 && !trials.some((trial) => goesOnAlone(trial, changes))) {
        throw new InputError(`Sweep ${id} has no trial that is waiting to be resumed.`)
      }
      await resume(open.map((trial) => ({ ...changes, id: trial.id })))
      return describeSweep(db, id)
    },
    stopSweep: ({ id }) => stop(trialsOf(db, readSweep(db, id).id)),

    readQueue,
    pauseQueue: () => changeQueue(() => setPaused(db, true)),
    async continueQueue() {
      watch.interruptOrphans()
      const held = changeQueue(() => setPaused(db, false)).runs.filter(({ isHeld }) => isHeld)
      await resume(held.map(({ id }) => ({ id })))
      return readQueue()
    },
    moveInQueue({ id, to }) {
      const runs = findSweep(db, id) ? trialsOf(db, id) : [readSummary(db, id)]
      return changeQueue(() =>
        moveInQueue(
          db,
          runs.map((run) => run.id),
          to,
        ),
      )
    },
  }
}
