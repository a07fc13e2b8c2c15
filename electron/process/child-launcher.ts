import { fork } from 'node:child_process'
import { join } from 'node:path'
import type { Exit } from './exit'
import type { Launcher } from './launcher'

/** `folder` holds the built workers. With `electron`, they run in that executable and not in this process's own. */
export const childLauncher =
  (folder: string, electron?: string): Launcher =>
  ({ kind, env, onMessage, onOutput, onExit }) => {
    const child = fork(join(folder, `${kind}.cjs`), {
      // No worker uses the network, and reading certificates would add a tenth to each start.
      env: { ...env, NODE_EXTRA_CA_CERTS: undefined, ...(electron && { ELECTRON_RUN_AS_NODE: '1' }) },
      execPath: electron,
      execArgv: [],
      // Two versions of V8 need not read each other's own format.
      serialization: electron ? 'json' : 'advanced',
      stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
      // In a group of its own, Ctrl-C reaches only the service, which then stops its trainers in order.
      detached: process.platform !== 'win32',
    })
    let hasEnded = false
    const end = (exit: Exit): void => {
      if (!hasEnded) onExit(exit)
      hasEnded = true
    }
    for (const stream of [child.stdout, child.stderr]) stream?.setEncoding('utf8').on('data', onOutput)
    child.on('message', onMessage)
    child.on('close', (code, signal) => end({ code, signal }))
    child.on('error', (error) => {
      onOutput(`${error.message}\n`)
      if (child.pid === undefined) end({ code: null, signal: null })
    })
    return {
      // A worker that can no longer be reached is about to report its exit.
      send: (message) => void child.send(message as object, () => undefined),
      kill: () => void child.kill('SIGKILL'),
    }
  }
