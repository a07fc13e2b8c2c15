// What every command shares: a service for its duration, and the rules of output.
import { fstatSync } from 'node:fs'
import type { Command } from 'commander'
import { clientFor, type CallOptions, type Client, type Progress } from '#shared/api/transport'
import { numberFrom } from '#shared/csv'
import { childLauncher } from '../process/child-launcher'
import { hostWith, type Host } from '../service/host'
import { openService, type Service, type ServiceOptions } from '../service/service'
import { printable, printableJson } from './printable'

export const EXIT = { done: 0, failed: 1, badInput: 2, stopped: 130 } as const

export const cliHost = (): Host => hostWith(childLauncher(import.meta.dirname))

const CLEAR_LINE = '\r\x1b[K'

/** In a terminal, a call's progress has a line until the call ends. `signal` cancels every call. */
export const terminalClient = (service: Service, signal?: AbortSignal): Client =>
  clientFor(async (name, input, options) => {
    const { stderr } = process
    const line = { isShown: false }
    const onProgress = ({ text, share }: Progress): void => {
      const words = `${printable(text)}…${share === undefined ? '' : ` ${Math.floor(100 * share)}%`}`
      stderr.write(CLEAR_LINE + words.slice(0, stderr.columns - 1))
      line.isShown = true
    }
    const outcome = await service.call(name, input, {
      signal,
      onProgress: stderr.isTTY ? onProgress : undefined,
      ...options,
    })
    if (line.isShown) stderr.write(CLEAR_LINE)
    return outcome
  })

export async function withService<Value>(
  work: (api: Client, service: Service) => Promise<Value>,
  options?: ServiceOptions,
): Promise<Value> {
  const service = openService(cliHost(), options)
  try {
    await service.askSlurm()
    return await work(terminalClient(service), service)
  } finally {
    await service.close()
  }
}

export const MARGIN_HELP = 'differences up to this count as practically equal (default: 0.01; with units, 1% of chance)'
export const OVERWRITE_HELP =
  'with --out: also replace a file that Foldwise did not save there, or that has been changed'

/** For options. What is not a number stays text, for the API to take or refuse. */
export const numberOrText = (text: string): number | string => numberFrom(text) ?? text

/** For options that may be repeated. */
export const collect = (item: string, earlier: readonly string[] = []): string[] => [...earlier, item]

/** For people: progress, warnings and errors. */
export function tell(text: string): void {
  process.stderr.write(`${printable(text)}\n`)
}

const forStdout = (text: string): string => (fstatSync(process.stdout.fd).isFile() ? text : printable(text))

/** For CSV. A pipe may well end in a terminal, so only a file gets the user's text as it is. */
export function printText(text: string): void {
  process.stdout.write(forStdout(text))
}

/** Prints a call's CSV as it is made, no faster than it is read. */
export async function printStreamed(call: (options: CallOptions) => Promise<string>): Promise<void> {
  const onText = (text: string): Promise<void> =>
    new Promise((resolve) => process.stdout.write(forStdout(text), () => resolve()))
  await call({ onText })
}

/** The command's one result. */
export function answer<Value>(command: Command, value: Value, asText: (value: Value) => string): void {
  const { json } = command.optsWithGlobals<{ json?: boolean }>()
  process.stdout.write(`${json ? printableJson(value) : printable(asText(value))}\n`)
}

/** The first signal aborts, with its name as the reason, so that the command can end in order. A second Ctrl-C ends the process. */
export function interruption(): AbortSignal {
  const controller = new AbortController()
  let firstAt: number | undefined
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, () => {
      // npm passes on the Ctrl-C that the terminal has already delivered, so one press arrives twice.
      if (Date.now() - (firstAt ??= Date.now()) > 500 && signal === 'SIGINT') process.exit(EXIT.stopped)
      controller.abort(signal)
    })
  }
  return controller.signal
}

/** Ctrl-C closes the service, which cancels the call and clears up after it. Gives undefined if it did. */
export async function unlessInterrupted<Value>(
  service: Service,
  signal: AbortSignal,
  call: () => Promise<Value>,
): Promise<Value | undefined> {
  signal.addEventListener('abort', () => void service.close())
  try {
    signal.throwIfAborted()
    return await call()
  } catch (error) {
    if (!signal.aborted) throw error
    process.exitCode = EXIT.stopped
    return undefined
  }
}

/** For a command of one long call. `work` gets a client whose calls Ctrl-C cancels. */
export const withCancellation = (work: (api: Client) => Promise<void>): Promise<void> =>
  withService((api, service) => unlessInterrupted(service, interruption(), () => work(api)))
