// Keeps this process and the database in step: other processes' stops and deaths, and news for the window.
import { endActiveFolds, readFolds } from '../store/folds'
import { addLogEntry } from '../store/log'
import { leaveQueue } from '../store/queue'
import { activeRuns, markEnded, setOwner } from '../store/runs'
import type { Workspace } from '../store/workspace'
import type { Cluster } from './cluster/cluster'
import type { Supervisor } from './supervisor'
import { survive } from './survive'

const TICK_MS = 100
const FORECAST_EVERY_MS = 1000
/** A queue of very many folds is slow to play forward, and must not take more than this share of the time. */
const FORECAST_TIME_SHARE = 0.02
const ORPHANS_EVERY_MS = 1000
const INTERRUPTED =
  'The process that ran it ended before the run did. Resume the run to go on from its last checkpoints.'

export class Watch {
  private readonly listeners = new Set<() => void>()
  private readonly timer: NodeJS.Timeout
  private revision: string
  private forecastAt = 0
  private orphansAt = 0

  constructor(
    private readonly workspace: Workspace,
    private readonly supervisor: Supervisor,
    private readonly cluster: Cluster,
  ) {
    this.interruptOrphans()
    workspace.owners.clearUpAfterTheDead()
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
  }

  /** Those on Slurm go on, so they are taken over instead. */
  interruptOrphans(): void {
    const { db, owners } = this.workspace
    const orphans = (): ReturnType<typeof activeRuns> => {
      const [active, own] = [activeRuns(db), new Set([...this.supervisor.ids, ...this.cluster.ids])]
      const living = new Set([...new Set(active.map(({ owner }) => owner))].filter((owner) => owners.isAlive(owner)))
      return active.filter(({ id, owner }) => (owner === owners.self ? !own.has(id) : !living.has(owner)))
    }
    if (orphans().length === 0) return
    const adopted = this.workspace.mustWrite(() => {
      // Looked for again under the lock: the owner may have ended the run properly just before it left.
      const all = orphans()
      const onSlurm = all.filter(({ place }) => place === 'slurm')
      for (const { id } of onSlurm) setOwner(db, id, owners.self)
      for (const { id } of all.filter((run) => !onSlurm.includes(run))) {
        if (readFolds(db, id).every(({ status }) => status === 'finished')) {
          // Only the last word was missing.
          markEnded(db, id, 'finished', null)
          leaveQueue(db, id)
          continue
        }
        endActiveFolds(db, id, 'interrupted')
        markEnded(db, id, 'interrupted', INTERRUPTED)
        addLogEntry(db, id, null, 'error', INTERRUPTED)
      }
      return onSlurm
    })
    for (const { id, status } of adopted) this.cluster.take(id, undefined, status === 'stopping')
  }
}
