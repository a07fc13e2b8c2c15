// How the lab starts workers, whichever host it lives in.
import { unwrap, type Outcome } from '#shared/errors'

export type WorkerKind = 'trainer' | 'reader' | 'importer'

export interface Exit {
  code: number | null
  signal: string | null
}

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

const KEPT_OUTPUT = 4000
/** TensorFlow's own notices, which explain nothing. */
const CHATTER = /^(I\d{4} |WARNING: All log messages before|\d{4}-\d\d-\d\d [\d:.]+ I )/

const SIGNAL_CAUSES: Record<string, string> = {
  SIGKILL: 'it was killed, by someone or by the system for lack of memory',
  SIGTERM: 'it was told to end from outside Foldwise',
  SIGSEGV: 'it crashed in native code',
  SIGBUS: 'it crashed in native code',
  SIGABRT: 'native code gave up',
  SIGILL: 'this processor lacks instructions that the TensorFlow build uses',
  SIGTRAP: 'it asked for too much memory at once',
}

export const keepTail = (output: string, more: string): string => (output + more).slice(-KEPT_OUTPUT)

export const lastLinesOf = (output: string): string =>
  keepTail('', output)
    .split('\n')
    .filter((line) => line.trim() !== '' && !CHATTER.test(line))
    .slice(-5)
    .join('\n')

export function describeExit({ code, signal }: Exit, output: string): string {
  const cause = signal
    ? `${SIGNAL_CAUSES[signal] ?? 'it was ended by a signal'} (${signal})`
    : `it exited with status ${code ?? 'unknown'}`
  const lastLines = lastLinesOf(output)
  return lastLines ? `${cause}. Its last output:\n${lastLines}` : `${cause}.`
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
    let output = ''
    let answer: Outcome<Answer> | undefined
    const end = (): void => worker.kill()
    const worker = launcher({
      ...launch,
      onOutput: (text) => (output = keepTail(output, text)),
      onMessage(message) {
        answer = message as Outcome<Answer>
        end()
      },
      onExit(exit) {
        signal.removeEventListener('abort', end)
        const cause = signal.aborted ? 'it was cancelled or took too long.' : describeExit(exit, output)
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
