// The desktop app's own log, for reporting a fault. Each run has a log of its own in the database.
import { appendFileSync, mkdirSync, renameSync, statSync } from 'node:fs'
import { dirname } from 'node:path'
import { app, type BrowserWindow } from 'electron'
import { describeVersions } from '#shared/runs/describe'
import { hostVersions } from '../runtime/version'

export type Log = (text: string) => void

const MOST_BYTES = 2 ** 20
const LONGEST_ENTRY = 8000

/** A full file becomes the one before, so there are never more than two. */
export const logTo =
  (path: string): Log =>
  (text) => {
    try {
      mkdirSync(dirname(path), { recursive: true })
      if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > MOST_BYTES) renameSync(path, `${path}.1`)
      appendFileSync(path, `${new Date().toISOString()} ${text.slice(0, LONGEST_ENTRY).replaceAll('\n', '\n  ')}\n`)
    } catch {
      // A full disk is reported where it matters, and must not end the app here.
    }
  }

export function logApp(log: Log): void {
  log(`Started: ${describeVersions(hostVersions())}, on ${process.platform}-${process.arch}`)
  process.on('uncaughtExceptionMonitor', (error) => log(`Uncaught: ${error.stack ?? error.message}`))
  app.on('child-process-gone', (_event, { type, name, reason, exitCode }) => {
    // The service itself ends every worker that has done its work.
    if (reason !== 'killed' && reason !== 'clean-exit') log(`${name ?? type} ended: ${reason} (${exitCode})`)
  })
}

/** A page that has crashed is loaded again, since the runs behind it go on. */
export function logWindow({ webContents }: BrowserWindow, log: Log): void {
  let reloads = 3
  webContents.on('render-process-gone', (_event, { reason }) => {
    log(`The page ended: ${reason}`)
    if (reason !== 'clean-exit' && reloads-- > 0) webContents.reload()
  })
}
