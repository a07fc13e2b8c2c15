// The processes that answer long calls beside the service: one call each, and one more kept ready.
import { asCancelled, type CallOptions, type Transport } from '#shared/api/transport'
import { failed, type Outcome } from '#shared/errors'
import { offering, remote } from '../../process/channel'
import { LinkedChild } from '../../process/link'
import type { Central } from '../central'
import { factsOf, type Host, type HostFacts } from '../host'

/** What a call worker offers the service. */
export interface CallWorker {
  open(facts: HostFacts): void
  call(request: { name: string; input: unknown }, options: CallOptions): Promise<Outcome<unknown>>
}

interface Member {
  process: LinkedChild
  state: 'starting' | 'idle' | 'busy' | 'ending'
  /** The last call that it took. A plan is quicker where the one before it was made. */
  lastCall?: string
  idleSince: number
}

interface Waiting {
  name: string
  take: (member: Member) => void
  fail: (error: unknown) => void
}

const MOST_WORKERS = 8
/** Always there, so that a comparison and a plan leave one for a third call. */
const KEPT_WORKERS = 3
const IDLE_LIFETIME_MS = 120_000
/** Most calls are over sooner than another worker could start. */
const GROW_AFTER_MS = 40
/** Work that computes without a pause cannot hear that it is cancelled, so then its worker is ended. */
const KILL_AFTER_MS = 500

export class WorkerPool {
  private readonly members = new Set<Member>()
  private readonly waiting: Waiting[] = []
  private readonly trimming = setInterval(() => this.endSurplus(), IDLE_LIFETIME_MS / 4).unref()
  private growing: NodeJS.Timeout | undefined
  private isClosed = false

  /** `clearUp` removes what a worker has left half written. It is called before that worker's call is answered. */
  constructor(
    private readonly host: Host,
    private readonly central: Central,
    private readonly clearUp: () => void,
    private readonly onFailedStart: (error: unknown) => void,
  ) {
    this.growSoon()
  }

  readonly call: Transport = async (name, input, options = {}) => {
    const { signal } = options
    try {
      return await this.callOn(await this.acquire(name, signal), name, input, options)
    } catch (error) {
      return failed(signal?.aborted ? asCancelled(signal, error) : error)
    }
  }

  /** Cancel its calls first. A worker keeps nothing that needs saving. */
  async close(): Promise<void> {
    this.isClosed = true
    clearInterval(this.trimming)
    clearTimeout(this.growing)
    const members = [...this.members]
    for (const member of members) this.end(member)
    await Promise.all(members.map(({ process }) => process.gone))
  }

  private async callOn(member: Member, name: string, input: unknown, options: CallOptions): Promise<Outcome<unknown>> {
    const { signal } = options
    let killing: NodeJS.Timeout | undefined
    const killSoon = (): void => void (killing = setTimeout(() => this.end(member), KILL_AFTER_MS))
    signal?.addEventListener('abort', killSoon)
    try {
      return await remote<CallWorker>(member.process.call)('call', { name, input }, options)
    } finally {
      clearTimeout(killing)
      signal?.removeEventListener('abort', killSoon)
      this.makeIdle(member)
    }
  }

  private acquire(name: string, signal: AbortSignal | undefined): Promise<Member> {
    signal?.throwIfAborted()
    const leave = (): void => {
      const place = this.waiting.indexOf(entry)
      if (place >= 0) this.waiting.splice(place, 1)[0].fail(signal?.reason)
    }
    let entry: Waiting
    signal?.addEventListener('abort', leave)
    return new Promise<Member>((take, fail) => {
      entry = { name, take, fail }
      this.waiting.push(entry)
      this.handOut()
    }).finally(() => signal?.removeEventListener('abort', leave))
  }

  /** The one that was busy last comes first, so that the others can be ended. */
  private inState(state: Member['state']): Member[] {
    return [...this.members].filter((member) => member.state === state).sort((a, b) => b.idleSince - a.idleSince)
  }

  private handOut(): void {
    const idle = this.inState('idle')
    for (const entry of this.waiting.splice(0, idle.length)) {
      const [member] = idle.splice(
        Math.max(
          0,
          idle.findIndex(({ lastCall }) => lastCall === entry.name),
        ),
        1,
      )
      member.state = 'busy'
      member.lastCall = entry.name
      entry.take(member)
    }
    this.growSoon()
  }

  private makeIdle(member: Member): void {
    if (member.state === 'ending') return
    member.state = 'idle'
    member.idleSince = performance.now()
    this.handOut()
  }

  private growSoon(): void {
    if (this.isClosed) return
    this.growing ??= setTimeout(() => {
      this.growing = undefined
      if (this.inState('starting').length > 0 || this.members.size >= MOST_WORKERS) return
      if (this.inState('idle').length === 0 || this.members.size < KEPT_WORKERS) void this.addWorker()
    }, GROW_AFTER_MS)
  }

  private async addWorker(): Promise<void> {
    const { host } = this
    let member: Member | undefined
    const onGone = (): void => {
      if (!member) return
      const hadStarted = member.state !== 'starting'
      member.state = 'ending'
      this.members.delete(member)
      this.clearUp()
      if (hadStarted || this.waiting.length > 0) this.growSoon()
    }
    try {
      const order = { kind: 'call-worker', title: 'Foldwise worker', env: host.env } as const
      member = {
        process: new LinkedChild(host.launcher, order, offering(this.central), onGone),
        state: 'starting',
        idleSince: 0,
      }
      this.members.add(member)
      await remote<CallWorker>(member.process.call)('open', factsOf(host))
      this.makeIdle(member)
    } catch (error) {
      if (this.isClosed) return
      // It stays as starting until it is gone, so that none is started in its place before a call asks for one.
      member?.process.kill()
      this.onFailedStart(error)
      if (this.inState('busy').length === 0) for (const { fail } of this.waiting.splice(0)) fail(error)
    }
  }

  private end(member: Member): void {
    member.state = 'ending'
    member.process.kill()
  }

  private endSurplus(): void {
    for (const member of this.inState('idle').slice(KEPT_WORKERS)) {
      if (performance.now() - member.idleSince > IDLE_LIFETIME_MS) this.end(member)
    }
  }
}
