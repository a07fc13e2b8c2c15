// What the desktop app writes to the log, for reporting a fault.
import { app, type BrowserWindow } from 'electron'
import { describeVersions } from '#shared/runs/describe'
import type { Log } from '../files/log-file'
import { hostVersions } from '../runtime/version'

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
