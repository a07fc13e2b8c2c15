// Keeps this process, the database and the disk in step: other processes' stops and deaths, and news for the window.
import { endActiveFolds, readFolds } from '../../store/tables/folds'
import { addLogEntry } from '../../store/tables/log'
import { leaveQueue } from '../../store/tables/queue'
import { activeRuns, markEnded, setOwner } from '../../store/tables/runs'
import type { Workspace } from '../../store/workspace'
import type { Cluster } from './slurm/slurm-launcher'
import { clearUpAfterTheDead } from '../workspace/leftovers'
import type { Library } from '../data/library'
import { catchUpWithFolders } from '../workspace/restoring'
import { isReadable } from '../results/results'
import { copyChangedRuns } from '../workspace/run-copies'
import { settleResults } from './settling'
import type { Supervisor } from './supervisor'
import { survive } from './survive'
import { addMissingCaveats } from '../results/totals'

const TICK_MS = 100
const FORECAST_EVERY_MS = 1000
/** A queue of very many folds is slow to play forward, and must not take more than this share of the time. */
const FORECAST_TIME_SHARE = 0.02
const ORPHANS_EVERY_MS = 1000
const CLEAR_UP_EVERY_MS = 60_000
/** Copying runs into their folders takes a slice at a time, and a little longer on closing. */
const COPYING = { everyMs: 500, sliceMs: 20, timeShare: 0.05, closingMs: 3000 }
const INTERRUPTED =
  'The process that ran it ended before the run did. Resume the run to go on from its last checkpoints.'

export class Watch {
  private readonly listeners = new Set<() => void>()
  private readonly timer: NodeJS.Timeout
  private revision: string
  private forecastAt = 0
  private orphansAt = 0
  private clearUpAt = 0
  private copyAt = 0

  constructor(
    private readonly workspace: Workspace,
    private readonly supervisor: Supervisor,
    private readonly cluster: Cluster,
    private readonly library: Library,
  ) {
    catchUpWithFolders(workspace)
    this.interruptOrphans()
    this.clearUp()
    survive(() => addMissingCaveats(workspace, COPYING.closingMs))
    this.revision = workspace.db.revision
    this.timer = setInterval(() => survive(() => this.tick()), TICK_MS)
  }

  /** Returns a function that ends the subscription. */
  onChange(listener: () => void): () => void {
    this.listeners.add(listener)
    return () => void this.listeners.delete(listener)
  }

  close(): void {
    clearInterval(this.timer)
    survive(() => copyChangedRuns(this.workspace, COPYING.closingMs))
  }

  private clearUp(): void {
    this.clearUpAt = performance.now() + CLEAR_UP_EVERY_MS
    survive(() => {
      clearUpAfterTheDead(this.workspace)
      this.library.removeUnused()
    })
  }

  private tick(): void {
    const { db } = this.workspace
    const now = performance.now()
    if (db.revision !== this.revision) {
      this.revision = db.revision
      const stopping = activeRuns(db).flatMap(({ id, status }) => (status === 'stopping' ? id : []))
      for (const keeper of [this.supervisor, this.cluster]) keeper.stop(stopping)
      this.supervisor.obeyQueue()
      for (const listener of this.listeners) listener()
    }
    this.cluster.tick()
    if (now >= this.orphansAt) {
      this.orphansAt = now + ORPHANS_EVERY_MS
      this.interruptOrphans()
    }
    if (now >= this.forecastAt) {
      this.supervisor.saveForecast()
      this.forecastAt = now + Math.max(FORECAST_EVERY_MS, (performance.now() - now) / FORECAST_TIME_SHARE)
    }
    if (now >= this.clearUpAt) this.clearUp()
    if (now >= this.copyAt) {
      const start = performance.now()
      survive(() => copyChangedRuns(this.workspace, COPYING.sliceMs))
      survive(() => addMissingCaveats(this.workspace, COPYING.sliceMs))
      this.copyAt = now + Math.max(COPYING.everyMs, (performance.now() - start) / COPYING.timeShare)
    }
  }

  /** Those on Slurm go on, so they are taken over instead. */
  interruptOrphans(): void {
    const { db, owners } = this.workspace
    const orphans = (): ReturnType<typeof activeRuns> => {
      const active = activeRuns(db)
      const own = new Set([...this.supervisor.ids, ...this.cluster.ids])
      const living = new Set([...new Set(active.map(({ owner }) => owner))].filter((owner) => owners.isAlive(owner)))
      return active.filter(({ id, owner }) => (owner === owners.self ? !own.has(id) : !living.has(owner)))
    }
    if (orphans().length === 0) return
    const adopted = this.workspace.mustWrite(() => {
      // Looked for again under the lock: the owner may have ended the run properly just before it left.
      const all = orphans()
      const onSlurm = all.filter(({ id, place }) => place === 'slurm' && isReadable(db, id))
      for (const { id } of onSlurm) setOwner(db, id, owners.self)
      for (const { id } of all.filter((run) => !onSlurm.includes(run))) this.interrupt(id)
      return onSlurm
    })
    for (const { id, status } of adopted) this.cluster.take(id, undefined, status === 'stopping')
  }

  private interrupt(id: string): void {
    const { db } = this.workspace
    if (isReadable(db, id)) {
      settleResults(this.workspace, id)
      if (readFolds(db, id).every(({ status }) => status === 'finished')) {
        // Only the last word was missing.
        markEnded(db, id, 'finished', null)
        return leaveQueue(db, id)
      }
    }
    endActiveFolds(db, id, 'interrupted')
    markEnded(db, id, 'interrupted', INTERRUPTED)
    addLogEntry(db, id, null, 'error', INTERRUPTED)
  }
}
