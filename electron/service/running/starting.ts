// The calls that make runs or resume them, and then hand them to the supervisor.
import type { Parsed } from '#shared/api/contract'
import type { Handlers } from '#shared/api/transport'
import { InputError } from '#shared/errors'
import { isOnSlurm } from '#shared/experiment/machine'
import { isActive, type Run, type RunSummary } from '#shared/runs/run'
import { setPaused } from '../../store/tables/queue'
import { findRefit, readRecord } from '../../store/tables/records'
import { readSummary } from '../../store/tables/runs'
import { insertSweep, joinSweep, readSweep, trialsOf } from '../../store/tables/sweeps'
import type { Central } from '../central'
import type { ServiceContext } from '../context'
import { createRuns, newId, runFrom, type NewRun } from '../planning/create-run'
import { prepare } from '../planning/planner'
import { prepareRefit, refitStamp } from '../planning/refit'
import { prepareRerun } from '../planning/rerun'
import { describeRun } from '../results/results'
import { describeSweep, prepareSweep } from '../results/sweeps'
import { baselineOf, findBaseline } from '../tasks/adapt/baseline'
import { readQueue } from './control'
import { prepareResume } from './resume'

type Starts = Pick<
  Handlers,
  'startRun' | 'startBaseline' | 'resumeRun' | 'rerunRun' | 'refitRun' | 'startSweep' | 'resumeSweep' | 'continueQueue'
>

/** Rows are inserted under the database's lock, so of two processes that make the same run only one does. */
const unlessFound = (run: NewRun, find: () => string | undefined): NewRun => ({
  ...run,
  insertRows(id) {
    if (find() !== undefined) throw new InputError('That run has been started meanwhile.')
    run.insertRows(id)
  },
})

export function startingHandlers(context: ServiceContext, central: Central, signal: AbortSignal): Starts {
  const { workspace } = context
  const { db } = workspace

  function getReady(): void {
    signal.throwIfAborted()
    workspace.reserve.refill()
  }

  const runsOnSlurm = ({ id }: { id: string }): boolean => isOnSlurm(readRecord(db, id).settings)
  /** To resume such a run, and change nothing, is to follow it again. */
  const goesOnAlone = (run: RunSummary, changes: object): boolean =>
    isActive(run.status) && runsOnSlurm(run) && Object.values(changes).every((value) => value === undefined)

  async function launch(runs: readonly NewRun[], alsoDo?: (ids: string[]) => void): Promise<string[]> {
    getReady()
    let taken: Promise<void> | undefined
    const made = await createRuns(workspace, runs, {
      alsoDo(ids) {
        getReady()
        alsoDo?.(ids)
      },
      afterwards: (ids) => void (taken = central.takeRuns(ids.map((id) => ({ id })))),
    })
    await taken
    return made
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
    await central.takeRuns(claimed)
    if (faults.length === 0) return
    const [{ id, error }] = faults
    if (requests.length === 1 || !(error instanceof InputError)) throw error
    throw error.prefixed(`${faults.length} of ${requests.length} runs could not go on. Run ${id}: `)
  }

  /** For work that is done once: gives the run that `find` names, resumed if it has to be, or else makes it. */
  async function launchOnce(
    find: () => string | undefined,
    make: () => Promise<NewRun>,
    changes: Omit<Parsed<'resumeRun'>, 'id'> = {},
  ): Promise<Run> {
    const isSeenTo = (id: string): boolean => {
      const { status } = readSummary(db, id)
      return status === 'finished' || isActive(status)
    }
    const known = find()
    try {
      if (known === undefined) return await launchOne(unlessFound(await make(), find))
      if (!isSeenTo(known)) await resume([{ ...changes, id: known }])
      return describeRun(db, known)
    } catch (error) {
      // Of two calls at once, the one that was refused gives what the other has started.
      const id = error instanceof InputError ? find() : undefined
      if (id === undefined || !isSeenTo(id)) throw error
      return describeRun(db, id)
    }
  }

  return {
    startRun: async (experiment) => launchOne(runFrom(workspace, await prepare(experiment, context))),
    async startBaseline({ id }) {
      await central.interruptOrphans(null)
      return launchOnce(
        () => findBaseline(workspace, id),
        // Its settings were settled for another run, so they are not the user's choices.
        async () => runFrom(workspace, { ...(await prepare(baselineOf(workspace, id), context)), chosen: undefined }),
      )
    },
    rerunRun: async (request) => launchOne(await prepareRerun(context, request)),
    async refitRun(request) {
      await central.interruptOrphans(null)
      const run = describeRun(db, request.id)
      return launchOnce(
        () => findRefit(db, refitStamp(run)),
        () => prepareRefit(context, run, request),
        request,
      )
    },
    async resumeRun(request) {
      await central.interruptOrphans(null)
      const { id, ...changes } = request
      if (!goesOnAlone(readSummary(db, id), changes)) await resume([request])
      return describeRun(db, id)
    },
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
      await central.interruptOrphans(null)
      const trials = trialsOf(db, readSweep(db, id).id)
      const open = trials.filter(({ status }) => status !== 'finished' && !isActive(status))
      if (open.length === 0 && !trials.some((trial) => goesOnAlone(trial, changes))) {
        throw new InputError(`Sweep ${id} has no trial that is waiting to be resumed.`)
      }
      await resume(open.map((trial) => ({ ...changes, id: trial.id })))
      return describeSweep(db, id)
    },
    async continueQueue() {
      await central.interruptOrphans(null)
      workspace.mustWrite(() => setPaused(db, false))
      const held = readQueue(db).runs.filter(({ isHeld }) => isHeld)
      await resume(held.map(({ id }) => ({ id })))
      return readQueue(db)
    },
  }
}
