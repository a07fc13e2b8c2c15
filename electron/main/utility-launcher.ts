import { constants, setPriority } from 'node:os'
import { join } from 'node:path'
import { utilityProcess } from 'electron'
import type { Exit } from '../process/exit'
import type { Launcher } from '../process/launcher'

/** Outside Windows, this is a raw wait status: a signal's number, or 256 times an exit status. Node itself ends with 1. */
function exitOf(code: number): Exit {
  if (process.platform === 'win32' || code <= 1) return { code, signal: null }
  if (code >= 256) return { code: code >> 8, signal: null }
  const signal = Object.entries(constants.signals).find(([, number]) => number === (code & 0x7f))?.[0]
  return signal ? { code: null, signal } : { code, signal: null }
}

/** Workers fill every core, and the window should not have to queue behind them. */
function yieldToWindow(pid: number | undefined): void {
  try {
    if (pid !== undefined) setPriority(pid, constants.priority.PRIORITY_BELOW_NORMAL)
  } catch {
    // It has gone already, or its priority is lower still.
  }
}

/** `folder` holds the built workers. */
export const utilityLauncher =
  (folder: string): Launcher =>
  ({ kind, title, env, onMessage, onOutput, onExit }) => {
    const child = utilityProcess.fork(join(folder, `${kind}.cjs`), [], { env, serviceName: title, stdio: 'pipe' })
    for (const stream of [child.stdout, child.stderr]) stream?.setEncoding('utf8').on('data', onOutput)
    child.on('message', onMessage)
    // Without a listener, a fatal error in the worker's V8 would be thrown here, in the app. Its exit follows.
    child.on('error', (_type, location) => onOutput(`Fatal error in V8: ${location}\n`))
    if (kind !== 'service') child.once('spawn', () => yieldToWindow(child.pid))
    child.once('exit', (code) => onExit(exitOf(code)))

    // Electron's own kill only asks, and a process that is stuck in native code would not hear.
    const kill = (): void => {
      try {
        if (child.pid === undefined) child.once('spawn', kill)
        else process.kill(child.pid, 'SIGKILL')
      } catch {
        // It has already gone, and its exit is on its way.
      }
    }
    return { send: (message) => child.postMessage(message), kill }
  }
