// The desktop app.
import { existsSync, realpathSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { app, dialog } from 'electron'
import { z } from 'zod'
import { messageOf } from '#shared/errors'
import { hostWith } from '../service/service'
import { attend } from './notifications'
import { guardClosing } from './closing'
import { saveWhereLast } from './dialogs'
import { connectWindow } from './ipc'
import { logApp, logTo, logWindow } from './log-file'
import { setMenu } from './menu'
import { openOrRepair } from './repair'
import { utilityLauncher } from './utility-launcher'
import { confineSession, openWindow, registerScheme } from './window'

/** As in build/installers/config.mjs. */
const APP_ID = 'app.foldwise'

const host = hostWith(utilityLauncher(import.meta.dirname))
const logPath = join(host.workspace, 'logs', 'foldwise.log')
const log = logTo(logPath)

/** From the command line, which also has Chromium's flags and, in a checkout, the app's own folder. */
let toOpen = process.argv
  .slice(1)
  .filter((argument) => !argument.startsWith('-'))
  .map((argument) => resolve(process.env.INIT_CWD ?? '.', argument))
  .findLast((path) => !existsSync(path) || realpathSync(path) !== realpathSync(app.getAppPath()))
let open = (path: string): void => void (toOpen = path)

function start(): void {
  const service = openOrRepair(host, log)
  if (!service) return app.exit(1)
  confineSession()
  saveWhereLast()
  const window = openWindow()
  const request = connectWindow(window, service, log)
  setMenu(window, request, { log: logPath, workspace: host.workspace })
  logWindow(window, log)
  attend(window, service, log)
  guardClosing(window, service)
  open = (path) => request({ kind: 'open', path })
  if (toOpen) open(toOpen)
  app.on('second-instance', (_event, _argv, _folder, data) => {
    if (window.isDestroyed()) return
    if (window.isMinimized()) window.restore()
    window.show()
    const path = z.object({ toOpen: z.string() }).safeParse(data).data?.toOpen
    if (path) open(path)
  })
}

// Chromium keeps its lock in this folder, which makes it one window process for each workspace.
app.setPath('userData', join(host.workspace, 'window'))
if (app.requestSingleInstanceLock({ toOpen })) {
  logApp(log)
  registerScheme()
  // Windows shows notifications only under the id of the installer's shortcut or, in a checkout, of the executable.
  if (process.platform === 'win32') app.setAppUserModelId(app.isPackaged ? APP_ID : process.execPath)
  app.on('open-file', (event, path) => {
    event.preventDefault()
    open(path)
  })
  app
    .whenReady()
    .then(start)
    .catch((error: unknown) => {
      console.error(messageOf(error))
      log(`Could not start: ${messageOf(error)}`)
      dialog.showErrorBox('Foldwise cannot start', messageOf(error))
      app.exit(1)
    })
} else {
  app.quit()
}
