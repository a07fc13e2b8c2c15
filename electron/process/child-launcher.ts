import { fork } from 'node:child_process'
import { join } from 'node:path'
import type { Exit, Launcher } from './launcher'

/** `folder` holds the built workers. */
export const childLauncher =
  (folder: string): Launcher =>
  ({ kind, env, onMessage, onOutput, onExit }) => {
    const child = fork(join(folder, `${kind}.cjs`), {
      // No worker uses the network, and reading certificates would add a tenth to each start.
      env: { ...env, NODE_EXTRA_CA_CERTS: undefined },
      execArgv: [],
      serialization: 'advanced',
      stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
      // In a group of its own, Ctrl-C reaches only the lab, which then stops its trainers in order.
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
