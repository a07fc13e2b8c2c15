// How the service starts workers, whichever host it lives in.
import type { CallContext } from '#shared/api/transport'
import { failed, Fault, unwrap, type Outcome } from '#shared/errors'
import { Witness, type Exit } from './exit'
import { isProgressMessage } from './progress'

export type WorkerKind = 'service' | 'call-worker' | 'trainer' | 'reader' | 'importer'

export interface Launch {
  kind: WorkerKind
  /** For process lists. */
  title: string
  env: NodeJS.ProcessEnv
  onMessage: (message: unknown) => void
  onOutput: (text: string) => void
  /** Called exactly once, also if the worker never started. */
  onExit: (exit: Exit) => void
}

export interface Worker {
  send(message: unknown): void
  kill(): void
}

export type Launcher = (launch: Launch) => Worker

/** Its workers' progress is the call's, and they end when the call is cancelled. */
export const launcherForCall =
  (launcher: Launcher, { signal, report }: CallContext): Launcher =>
  (launch) => {
    signal.throwIfAborted()
    const end = (): void => worker.kill()
    const worker = launcher({
      ...launch,
      onMessage: (message) => (isProgressMessage(message) ? report(message.progress) : launch.onMessage(message)),
      onExit(exit) {
        signal.removeEventListener('abort', end)
        launch.onExit(exit)
      },
    })
    signal.addEventListener('abort', end)
    return worker
  }

/** Starts a worker for one question, which it answers with an `Outcome`. Settles when the worker is gone. */
export function ask<Answer>(
  launcher: Launcher,
  launch: Pick<Launch, 'kind' | 'title' | 'env'>,
  question: unknown,
  signal: AbortSignal,
): Promise<Answer> {
  return new Promise<Outcome<Answer>>((resolve) => {
    signal.throwIfAborted()
    const witness = new Witness()
    let answer: Outcome<Answer> | undefined
    const end = (): void => worker.kill()
    const worker = launcher({
      ...launch,
      onOutput: (text) => witness.hear(text),
      onMessage(message) {
        if (isProgressMessage(message)) return
        answer = message as Outcome<Answer>
        end()
      },
      onExit(exit) {
        signal.removeEventListener('abort', end)
        const cause = signal.aborted ? 'it was cancelled or took too long.' : witness.describe(exit)
        const code = signal.aborted ? 'cancelled' : 'process-died'
        resolve(answer ?? failed(new Fault(`The ${launch.kind} process gave no answer: ${cause}`, { code })))
      },
    })
    signal.addEventListener('abort', end)
    worker.send(question)
  }).then(unwrap)
}
