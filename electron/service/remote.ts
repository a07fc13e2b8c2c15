// The service as a host has it that keeps it in a process of its own. This imports none of the service's code.
import type { Repair } from '#shared/api/system'
import type { CallOptions, Transport } from '#shared/api/transport'
import { failed, Fault, type Outcome } from '#shared/errors'
import type { RunSummary } from '#shared/runs/run'
import { offering, remote, type Remote } from '../process/channel'
import { LinkedChild } from '../process/link'
import { factsOf, type Host, type HostFacts } from './host'

export interface ServiceState {
  /** The active runs that the service trains itself. */
  ownRuns: RunSummary[]
  troubles: string[]
}

/** What the service's process offers its host. */
export interface ServiceProcess {
  open(facts: HostFacts): ServiceState
  repair(workspace: string): Repair
  call(request: { name: string; input: unknown }, options: CallOptions): Promise<Outcome<unknown>>
  close(nothing: null): Promise<void>
}

/** What the host offers the service's process. */
export interface ServiceHost {
  changed(state: ServiceState): void
}

export interface Deaths {
  /** It has died and been started again. Its runs are interrupted. */
  onRestart(death: Fault): void
  /** It cannot be started again, or dies again and again. */
  onLoss(error: unknown): void
}

const MOST_RESTARTS = 3
const RESTARTS_COUNT_FOR_MS = 60_000

export class RemoteService {
  state: ServiceState = { ownRuns: [], troubles: [] }
  private readonly listeners = new Set<() => void>()
  private process: LinkedChild
  /** Calls wait for this during a restart. */
  private ready: Promise<unknown> = Promise.resolve()
  private deathsAt: number[] = []
  private isOpen = false

  constructor(
    private readonly host: Host,
    private readonly deaths: Deaths,
  ) {
    this.process = this.start()
  }

  private get ask(): Remote<ServiceProcess> {
    return remote<ServiceProcess>(this.process.call)
  }

  readonly call: Transport = (name, input, options) =>
    this.ready.then(() => this.ask('call', { name, input }, options)).catch(failed)

  /** May be tried again after `repair`. */
  async open(): Promise<void> {
    const state = await this.ask('open', factsOf(this.host))
    this.isOpen = true
    this.changed(state)
  }

  repair(): Promise<Repair> {
    return this.ask('repair', this.host.workspace)
  }

  /** Returns a function that ends the subscription. */
  onChange(listener: () => void): () => void {
    this.listeners.add(listener)
    return () => void this.listeners.delete(listener)
  }

  /** Saves and stops its runs, and resolves when all its processes are gone. */
  async close(): Promise<void> {
    await Promise.allSettled([this.ready])
    const wasOpen = this.isOpen
    this.isOpen = false
    try {
      if (wasOpen) await this.ask('close', null)
    } finally {
      this.process.kill()
      await this.process.gone
    }
  }

  private start(): LinkedChild {
    const { launcher, env } = this.host
    const answer = offering<ServiceHost>({ changed: (state) => this.changed(state) })
    return new LinkedChild(launcher, { kind: 'service', title: 'Foldwise service', env }, answer, (death) =>
      this.died(death),
    )
  }

  private changed(state: ServiceState): void {
    this.state = state
    for (const listener of this.listeners) listener()
  }

  private died(death: Fault): void {
    if (!this.isOpen) return
    this.isOpen = false
    const now = performance.now()
    this.deathsAt = [...this.deathsAt.filter((at) => now - at < RESTARTS_COUNT_FOR_MS), now]
    if (this.deathsAt.length > MOST_RESTARTS) return this.deaths.onLoss(death)
    this.process = this.start()
    this.ready = this.open()
    this.ready.then(
      () => this.deaths.onRestart(death),
      (error: unknown) => this.deaths.onLoss(error),
    )
  }
}
