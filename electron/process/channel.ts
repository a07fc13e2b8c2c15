// Calls between two processes, in both directions, each with its progress, its text in pieces and its cancellation.
import {
  asCancelled,
  contextOf,
  type CallContext,
  type CallOptions,
  type Progress,
  type Transport,
} from '#shared/api/transport'
import { failed, outcomeOf, unwrap, type Outcome } from '#shared/errors'

type FromCaller =
  | { kind: 'call'; id: number; name: string; input: unknown; takesText: boolean; asJson?: boolean }
  | { kind: 'cancel'; id: number }
  | { kind: 'text-taken'; id: number; outcome: Outcome<void> }

type ToCaller =
  | { kind: 'progress'; id: number; progress: Progress }
  | { kind: 'text'; id: number; text: string }
  | { kind: 'answer'; id: number; outcome: Outcome<unknown> }

export type ChannelMessage = FromCaller | ToCaller

interface Outgoing extends CallOptions {
  settle: (outcome: Outcome<unknown>) => void
}

interface Incoming {
  controller: AbortController
  onTextTaken?: (outcome: Outcome<void>) => void
}

export class Channel {
  private readonly outgoing = new Map<number, Outgoing>()
  private readonly incoming = new Map<number, Incoming>()
  private lastId = 0
  private end: Outcome<never> | undefined

  /** `answer` takes the other side's calls. */
  constructor(
    private readonly send: (message: ChannelMessage) => void,
    private readonly answer: Transport,
  ) {}

  /** A call that is cancelled still waits for its answer, which says that the work has stopped. */
  readonly call: Transport = async (name, input, options = {}) => {
    const { signal } = options
    if (this.end) return this.end
    if (signal?.aborted) return failed(asCancelled(signal))
    const id = ++this.lastId
    const cancel = (): void => this.send({ kind: 'cancel', id })
    signal?.addEventListener('abort', cancel)
    try {
      return await new Promise<Outcome<unknown>>((settle) => {
        this.outgoing.set(id, { ...options, settle })
        this.send({ kind: 'call', id, name, input, takesText: options.onText !== undefined, asJson: options.asJson })
      })
    } finally {
      this.outgoing.delete(id)
      signal?.removeEventListener('abort', cancel)
    }
  }

  receive(message: ChannelMessage): void {
    const { id } = message
    switch (message.kind) {
      case 'call':
        return void this.serve(message)
      case 'cancel':
        return this.cancel(this.incoming.get(id))
      case 'text-taken':
        return this.incoming.get(id)?.onTextTaken?.(message.outcome)
      case 'progress':
        return this.outgoing.get(id)?.onProgress?.(message.progress)
      case 'text':
        return void this.takeText(id, message.text)
      case 'answer':
        return this.outgoing.get(id)?.settle(message.outcome)
    }
  }

  /** For when the other side is gone. Calls to it fail with `error`, and those from it are cancelled. */
  close(error: unknown): void {
    this.end = failed(error)
    for (const { settle } of this.outgoing.values()) settle(this.end)
    for (const call of this.incoming.values()) this.cancel(call)
  }

  private cancel(call: Incoming | undefined): void {
    call?.controller.abort()
    call?.onTextTaken?.(failed(asCancelled(call.controller.signal)))
  }

  private async takeText(id: number, text: string): Promise<void> {
    const outcome = await outcomeOf(() => this.outgoing.get(id)?.onText?.(text))
    if (!this.end) this.send({ kind: 'text-taken', id, outcome: outcome.ok ? { ok: true, value: undefined } : outcome })
  }

  private async serve({ id, name, input, takesText, asJson }: Extract<FromCaller, { kind: 'call' }>): Promise<void> {
    const call: Incoming = { controller: new AbortController() }
    const { signal } = call.controller
    const reply = (message: ToCaller): void => void (this.end ?? this.send(message))
    const onText = (text: string): Promise<void> =>
      new Promise<Outcome<void>>((resolve) => {
        signal.throwIfAborted()
        call.onTextTaken = resolve
        reply({ kind: 'text', id, text })
      }).then(unwrap)
    this.incoming.set(id, call)
    try {
      const onProgress = (progress: Progress): void => reply({ kind: 'progress', id, progress })
      const outcome = await this.answer(name, input, {
        signal,
        onProgress,
        asJson,
        onText: takesText ? onText : undefined,
      })
      reply({ kind: 'answer', id, outcome })
    } catch (error) {
      reply({ kind: 'answer', id, outcome: failed(error) })
    } finally {
      this.incoming.delete(id)
    }
  }
}

/** What one process offers another. Inputs and answers are plain data. */
type Methods<Offered> = { [Name in keyof Offered]: (input: never, call: CallContext & CallOptions) => unknown }

/** The same, as the other process has it. */
export type Remote<Offered extends Methods<Offered>> = <Name extends keyof Offered & string>(
  name: Name,
  input: Parameters<Offered[Name]>[0],
  options?: CallOptions,
) => Promise<Awaited<ReturnType<Offered[Name]>>>

export const offering =
  <Offered extends Methods<Offered>>(methods: Offered): Transport =>
  (name, input, options = {}) =>
    outcomeOf(() => methods[name as keyof Offered](input as never, { ...options, ...contextOf(options) }))

export const remote =
  <Offered extends Methods<Offered>>(transport: Transport): Remote<Offered> =>
  async (name, input, options) =>
    unwrap(await transport(name, input, options)) as never
