// A lasting process and its parent. They call each other, and the parent starts the child's workers for it: in Electron
// only the main process can, and so the workers end with the child however it dies.
import type { Transport } from '#shared/api/transport'
import { Fault } from '#shared/errors'
import { Channel, type ChannelMessage } from './channel'
import { Witness, type Exit } from './exit'
import type { Launch, Launcher, Worker } from './launcher'
import { connectToParent } from './port'

type Order = Pick<Launch, 'kind' | 'title' | 'env'>

type ToParent =
  | ChannelMessage
  | { kind: 'launch'; worker: number; order: Order }
  | { kind: 'to-worker'; worker: number; message: unknown }
  | { kind: 'kill'; worker: number }

type ToChild =
  | ChannelMessage
  | { kind: 'from-worker'; worker: number; message: unknown }
  | { kind: 'output'; worker: number; text: string }
  | { kind: 'exit'; worker: number; exit: Exit }

export class LinkedChild {
  readonly call: Transport
  /** Resolves when it and its workers are gone. */
  readonly gone: Promise<void>
  private readonly process: Worker
  private readonly channel: Channel
  private readonly workers = new Map<number, Worker>()
  private death: Fault | undefined
  private resolveGone = (): void => undefined

  /** `onGone` is called when it and its workers are gone, before the calls that it left unanswered fail. */
  constructor(
    private readonly launcher: Launcher,
    order: Order,
    answer: Transport,
    private readonly onGone: (death: Fault) => void,
  ) {
    const witness = new Witness()
    this.gone = new Promise((resolve) => (this.resolveGone = resolve))
    this.channel = new Channel((message) => this.send(message), answer)
    this.call = this.channel.call
    this.process = launcher({
      ...order,
      onMessage: (message) => this.receive(message as ToParent),
      onOutput: (text) => witness.hear(text),
      onExit: (exit) => {
        this.death = new Fault(`The process "${order.title}" ended: ${witness.describe(exit)}`, {
          code: 'process-died',
        })
        for (const worker of this.workers.values()) worker.kill()
        this.finishIfGone()
      },
    })
  }

  kill(): void {
    if (!this.death) this.process.kill()
  }

  private send(message: ToChild): void {
    if (!this.death) this.process.send(message)
  }

  private finishIfGone(): void {
    if (!this.death || this.workers.size > 0) return
    this.onGone(this.death)
    this.channel.close(this.death)
    this.resolveGone()
  }

  private receive(message: ToParent): void {
    if (this.death) return
    if (message.kind === 'launch') this.launch(message.worker, message.order)
    else if (message.kind === 'to-worker') this.workers.get(message.worker)?.send(message.message)
    else if (message.kind === 'kill') this.workers.get(message.worker)?.kill()
    else this.channel.receive(message)
  }

  private launch(worker: number, order: Order): void {
    const onOutput = (text: string): void => this.send({ kind: 'output', worker, text })
    const onExit = (exit: Exit): void => {
      this.workers.delete(worker)
      this.send({ kind: 'exit', worker, exit })
      this.finishIfGone()
    }
    const onMessage = (message: unknown): void => this.send({ kind: 'from-worker', worker, message })
    try {
      this.workers.set(worker, this.launcher({ ...order, onMessage, onOutput, onExit }))
    } catch (error) {
      onOutput(`${String(error)}\n`)
      onExit({ code: null, signal: null })
    }
  }
}

/** The child's end. `answer` takes the parent's calls. */
export function linkToParent(answer: Transport): { call: Transport; launcher: Launcher } {
  const port = connectToParent<ToChild, ToParent>()
  const channel = new Channel((message) => port.send(message), answer)
  const launches = new Map<number, Launch>()
  let lastWorker = 0
  port.onMessage((message) => {
    if (!('worker' in message)) return channel.receive(message)
    const launch = launches.get(message.worker)
    if (message.kind === 'from-worker') return launch?.onMessage(message.message)
    if (message.kind === 'output') return launch?.onOutput(message.text)
    launches.delete(message.worker)
    launch?.onExit(message.exit)
  })

  const launcher: Launcher = (launch) => {
    const worker = ++lastWorker
    launches.set(worker, launch)
    port.send({ kind: 'launch', worker, order: { kind: launch.kind, title: launch.title, env: { ...launch.env } } })
    return {
      send: (message) => port.send({ kind: 'to-worker', worker, message }),
      kill: () => port.send({ kind: 'kill', worker }),
    }
  }
  return { call: channel.call, launcher }
}
