// The calls that stop and order work.
import type { Handlers } from '#shared/api/transport'
import type { RunSummary } from '#shared/runs/run'
import type { Queue } from '#shared/scheduling/queue'
import type { Db } from '../../store/database'
import { isPaused, leaveQueue, moveInQueue, queuedRuns, setPaused } from '../../store/tables/queue'
import { readSummary, requestStop } from '../../store/tables/runs'
import { findSweep, readSweep, trialsOf } from '../../store/tables/sweeps'
import type { Workspace } from '../../store/workspace'
import type { Supervisor } from './supervisor'

type Controls = Pick<Handlers, 'stopRun' | 'stopSweep' | 'readQueue' | 'pauseQueue' | 'moveInQueue'>

export function readQueue(db: Db): Queue {
  const runs = queuedRuns(db)
  const sweeps = [...new Set(runs.flatMap(({ sweep }) => sweep ?? []))]
  return {
    isPaused: isPaused(db),
    runs,
    sweepNames: Object.fromEntries(sweeps.map((id) => [id, readSweep(db, id).name])),
  }
}

export function controlHandlers(workspace: Workspace, supervisor: Supervisor): Controls {
  const { db } = workspace

  function stop(runs: readonly RunSummary[]): null {
    workspace.mustWrite(() => {
      for (const { id } of runs) {
        requestStop(db, id)
        leaveQueue(db, id)
      }
    })
    supervisor.stop(runs.map(({ id }) => id))
    return null
  }

  function changeQueue(work: () => void): Queue {
    workspace.mustWrite(work)
    supervisor.advance()
    return readQueue(db)
  }

  return {
    stopRun: ({ id }) => stop([readSummary(db, id)]),
    stopSweep: ({ id }) => stop(trialsOf(db, readSweep(db, id).id)),
    readQueue: () => readQueue(db),
    pauseQueue: () => changeQueue(() => setPaused(db, true)),
    moveInQueue({ id, to }) {
      const ids = (findSweep(db, id) ? trialsOf(db, id) : [readSummary(db, id)]).map((run) => run.id)
      return changeQueue(() => moveInQueue(db, ids, to))
    },
  }
}
