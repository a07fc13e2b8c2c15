// Keeps this process, the database and the disk in step: other processes' stops and deaths, and news for the window.
import { messageOf } from '#shared/errors'
import { endActiveFolds, readFolds } from '../../store/tables/folds'
import { addLogEntry } from '../../store/tables/log'
import { leaveQueue } from '../../store/tables/queue'
import { activeRuns, markEnded, setOwner } from '../../store/tables/runs'
import type { Workspace } from '../../store/workspace'
import { removeUnusedCopies } from '../data/converter'
import { isReadable } from '../results/results'
import { addMissingCaveats } from '../results/totals'
import type { Troubles } from '../troubles'
import { clearUpAfterTheDead } from '../workspace/leftovers'
import { catchUpWithFolders } from '../workspace/restoring'
import { copyChangedRuns } from '../workspace/run-copies'
import { settleResults } from './settling'
import type { Supervisor } from './supervisor'

const TICK_MS = 100
const FORECAST_EVERY_MS = 1000
/** A queue of very many folds is slow to play forward, and must not take more than this share of the time. */
const FORECAST_TIME_SHARE = 0.02
const ORPHANS_EVERY_MS = 1000
const CLEAR_UP_EVERY_MS = 60_000
/** Copying runs into their folders takes a slice at a time, and a little longer on closing. */
const COPYING = { everyMs: 500, sliceMs: 20, timeShare: 0.05, closingMs: 3000 }
const RESUME = 'Resume the run to go on from its last checkpoints.'

export class Watch {
  private readonly listeners = new Set<() => void>()
  private readonly timer: NodeJS.Timeout
  private revision: string
  private toldTroubles = ''
  private forecastAt = 0
  private orphansAt = 0
  private clearUpAt = 0
  private copyAt = 0

  constructor(
    private readonly workspace: Workspace,
    private readonly supervisor: Supervisor,
    private readonly troubles: Troubles,
  ) {
    catchUpWithFolders(workspace)
    this.interruptOrphans()
    this.clearUp()
    this.addCaveats(COPYING.closingMs)
    this.revision = workspace.db.revision
    this.timer = setInterval(() => this.tick(), TICK_MS)
  }

  /** Returns a function that ends the subscription. */
  onChange(listener: () => void): () => void {
    this.listeners.add(listener)
    return () => void this.listeners.delete(listener)
  }

  close(): void {
    clearInterval(this.timer)
    if (this.supervisor.lostRuns.size > 0) this.lookForOrphans()
    this.copyRuns(COPYING.closingMs)
  }

  /** Removes what killed processes have left, and the converted copies that nothing needs. */
  clearUp(): void {
    this.clearUpAt = performance.now() + CLEAR_UP_EVERY_MS
    this.troubles.attempt('remove what a killed command left', () => clearUpAfterTheDead(this.workspace))
    this.troubles.attempt('remove unused copies of datasets', () => removeUnusedCopies(this.workspace))
  }

  /** Those on Slurm go on, so they are taken over instead. */
  interruptOrphans(): void {
    const { db, owners } = this.workspace
    const orphans = (): ReturnType<typeof activeRuns> => {
      const active = activeRuns(db)
      const own = new Set(this.supervisor.ids)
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
    this.supervisor.lostRuns.clear()
    const stopping = adopted.flatMap(({ id, status }) => (status === 'stopping' ? id : []))
    if (adopted.length > 0) this.supervisor.take(adopted, stopping)
  }

  private tick(): void {
    const { troubles, supervisor } = this
    const now = performance.now()
    troubles.attempt('follow its database', () => this.followChanges())
    troubles.attempt('look after its runs', () => supervisor.tick())
    if (now >= this.orphansAt) {
      this.orphansAt = now + ORPHANS_EVERY_MS
      this.lookForOrphans()
    }
    if (now >= this.forecastAt) {
      supervisor.saveForecast()
      this.forecastAt = now + Math.max(FORECAST_EVERY_MS, (performance.now() - now) / FORECAST_TIME_SHARE)
    }
    if (now >= this.clearUpAt) this.clearUp()
    if (now >= this.copyAt) {
      const start = performance.now()
      this.copyRuns(COPYING.sliceMs)
      this.addCaveats(COPYING.sliceMs)
      this.copyAt = now + Math.max(COPYING.everyMs, (performance.now() - start) / COPYING.timeShare)
    }
    const told = troubles.messages.join('\n')
    if (told !== this.toldTroubles) troubles.attempt('tell of its troubles', () => this.tellListeners())
    this.toldTroubles = told
  }

  private followChanges(): void {
    const { db } = this.workspace
    const { revision } = db
    if (revision === this.revision) return
    this.supervisor.stop(activeRuns(db).flatMap(({ id, status }) => (status === 'stopping' ? id : [])))
    this.supervisor.advance()
    this.revision = revision
    this.tellListeners()
  }

  private tellListeners(): void {
    for (const listener of this.listeners) listener()
  }

  private lookForOrphans(): void {
    this.troubles.attempt('mark the runs that were interrupted', () => this.interruptOrphans())
  }

  private copyRuns(milliseconds: number): void {
    this.troubles.attempt('copy its runs into their folders', () => copyChangedRuns(this.workspace, milliseconds))
  }

  private addCaveats(milliseconds: number): void {
    this.troubles.attempt('compare earlier runs with chance', () => addMissingCaveats(this.workspace, milliseconds))
  }

  private interrupt(id: string): void {
    const { db } = this.workspace
    const { lostRuns } = this.supervisor
    // To settle its results may be the very thing that could not be done.
    if (!lostRuns.has(id) && isReadable(db, id)) {
      settleResults(this.workspace, id)
      if (readFolds(db, id).every(({ status }) => status === 'finished')) {
        // Only the last word was missing.
        markEnded(db, id, 'finished', null)
        return leaveQueue(db, id)
      }
    }
    const reason = lostRuns.has(id)
      ? `Its progress could not be recorded: ${messageOf(lostRuns.get(id))}. ${RESUME}`
      : `The process that ran it ended before the run did. ${RESUME}`
    endActiveFolds(db, id, 'interrupted')
    markEnded(db, id, 'interrupted', reason)
    addLogEntry(db, id, null, 'error', reason)
  }
}
