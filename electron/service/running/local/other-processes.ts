// What the other Foldwise processes of this machine and workspace do with its cores.
import { range } from '#shared/arrays'
import type { Claim, Placed } from '#shared/scheduling/schedule'
import { cpuRunsOfOthers, type CpuRun } from '../../../store/tables/queue'
import type { Workspace } from '../../../store/workspace'

/** One that gives no sign of life for this many seconds, as after Ctrl-Z, is not waited for. */
const MOST_SILENCE = 10

const claimsOf = ({ id, parallel, threads }: CpuRun, count: number): Claim[] =>
  range(count).map(() => ({ run: id, allowance: { parallel, threads, cards: [] } }))

export class OtherProcesses {
  /** By owner. Silence is counted, not read off a clock, so that a laptop's sleep is not taken for it. */
  private lastSigns = new Map<string, { sign: number; silence: number }>()

  constructor(private readonly workspace: Workspace) {}

  countSecond(): void {
    for (const last of this.lastSigns.values()) last.silence++
  }

  claims(): { running: Placed<Claim>[]; waiting: Claim[] } {
    const { db, owners } = this.workspace
    const all = cpuRunsOfOthers(db, owners.self)
    this.lookAt(new Set(all.map(({ owner }) => owner)))
    const runs = all.filter(({ owner }) => (this.lastSigns.get(owner)?.silence ?? Infinity) < MOST_SILENCE)
    return {
      running: runs.flatMap((run) => claimsOf(run, run.running)).map((fold) => ({ fold, card: null })),
      waiting: runs.flatMap((run) => claimsOf(run, Math.min(run.waiting, run.parallel))),
    }
  }

  private lookAt(owners: ReadonlySet<string>): void {
    const before = this.lastSigns
    this.lastSigns = new Map()
    for (const owner of owners) {
      const sign = this.workspace.owners.signOfLife(owner)
      if (sign === undefined) continue
      const last = before.get(owner)
      this.lastSigns.set(owner, last?.sign === sign ? last : { sign, silence: 0 })
    }
  }
}
