// How the service starts workers, whichever host it lives in.
import { unwrap, type Outcome } from '#shared/errors'
import { Witness, type Exit } from './exit'

export type WorkerKind = 'trainer' | 'reader' | 'importer'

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
        answer = message as Outcome<Answer>
        end()
      },
      onExit(exit) {
        signal.removeEventListener('abort', end)
        const cause = signal.aborted ? 'it was cancelled or took too long.' : witness.describe(exit)
        resolve(
          answer ?? {
            ok: false,
            error: { kind: 'internal', message: `The ${launch.kind} process gave no answer: ${cause}` },
          },
        )
      },
    })
    signal.addEventListener('abort', end)
    worker.send(question)
  }).then(unwrap)
}
