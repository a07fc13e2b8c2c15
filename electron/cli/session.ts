// What every command shares: a service for its duration, and the rules of output.
import { fstatSync } from 'node:fs'
import type { Command } from 'commander'
import type { Api } from '#shared/api/contract'
import { clientFor } from '#shared/api/transport'
import { isDecimal } from '#shared/csv'
import { childLauncher } from '../process/child-launcher'
import type { Host } from '../service/host'
import { hostWith, openService, type Service } from '../service/service'
import { printable, printableJson } from './printable'

export const EXIT = { done: 0, failed: 1, badInput: 2, stopped: 130 } as const

export const cliHost = (): Host => hostWith(childLauncher(import.meta.dirname))

export async function withLab<Value>(work: (api: Api, service: Service) => Promise<Value>): Promise<Value> {
  const service = openService(cliHost())
  try {
    await service.askSlurm()
    return await work(clientFor(service.call), service)
  } finally {
    await service.close()
  }
}

export const OVERWRITE_HELP =
  'with --out: also replace a file that Foldwise did not save there, or that has been changed'

/** For options. What is not a number stays text, for the API to take or refuse. */
export const numberOrText = (text: string): number | string => (isDecimal(text) ? Number(text) : text)

/** For options that may be repeated. */
export const collect = (item: string, earlier: readonly string[] = []): string[] => [...earlier, item]

/** For people: progress, warnings and errors. */
export function tell(text: string): void {
  process.stderr.write(`${printable(text)}\n`)
}

/** For CSV. A pipe may well end in a terminal, so only a file gets the user's text as it is. */
export function printText(text: string): void {
  process.stdout.write(fstatSync(process.stdout.fd).isFile() ? text : printable(text))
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

/** Ctrl-C ends the call's worker and clears up after it. Gives undefined if it did. */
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
