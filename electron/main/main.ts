// The desktop app.
import { existsSync, realpathSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { app, BrowserWindow, dialog, type MessageBoxOptions } from 'electron'
import { z } from 'zod'
import { messageOf } from '#shared/errors'
import { logFault, logPathIn, logTo } from '../files/log-file'
import { APP_VARIABLE, HOST_SWITCH } from '../gpu/chromium'
import { hostWith } from '../service/host'
import { RemoteService } from '../service/remote'
import { guardClosing } from './closing'
import { saveWhereLast } from './dialogs'
import { hostGpu } from './gpu-host'
import { connectWindow } from './ipc'
import { logApp, logWindow } from './log-file'
import { setMenu } from './menu'
import { followRuns } from './notifications'
import { openOrRepair } from './repair'
import { utilityLauncher } from './utility-launcher'
import { confineSession, openWindow, registerScheme } from './window'

/** As in build/installers/config.mjs. */
const APP_ID = 'app.foldwise'

const host = hostWith(utilityLauncher(import.meta.dirname))
const logPath = logPathIn(host.workspace)
const log = logTo(logPath)

/** From the command line, which also has Chromium's flags and, in a checkout, the app's own folder. */
let toOpen = process.argv
  .slice(1)
  .filter((argument) => !argument.startsWith('-'))
  .map((argument) => resolve(process.env.INIT_CWD ?? '.', argument))
  .findLast((path) => !existsSync(path) || realpathSync(path) !== realpathSync(app.getAppPath()))
let open = (path: string): void => void (toOpen = path)

function giveUp(title: string, error: unknown): void {
  console.error(messageOf(error))
  logFault(log, title, error)
  dialog.showErrorBox(title, messageOf(error))
  app.exit(1)
}

function tellOfRestart(death: Error): void {
  logFault(log, 'The service was started again', death)
  const options: MessageBoxOptions = {
    type: 'warning',
    message: "Foldwise's service ended unexpectedly, and has been started again.",
    detail: `Runs that it was training are interrupted. Resume them to go on from their last checkpoints.\n\n${death.message}`,
    buttons: ['OK'],
  }
  // Without a window of its own, the box would hold up the main thread on some systems.
  const window = BrowserWindow.getAllWindows().at(0)
  if (window) void dialog.showMessageBox(window, options)
}

async function start(): Promise<void> {
  const service = new RemoteService(host, {
    onRestart: tellOfRestart,
    onLoss: (error) => giveUp('Foldwise cannot go on', error),
  })
  if (!(await openOrRepair(service, log))) return app.exit(1)
  confineSession(service.call)
  saveWhereLast()
  const window = openWindow()
  const request = connectWindow(window, service)
  setMenu(window, request, { log: logPath, workspace: host.workspace })
  logWindow(window, log)
  followRuns(window, service, log)
  guardClosing(window, service, log)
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

function openApp(): void {
  // Chromium keeps its lock in this folder, which makes it one window process for each workspace.
  app.setPath('userData', join(host.workspace, 'window'))
  if (!app.requestSingleInstanceLock({ toOpen })) return app.quit()
  // Trainers start the app again to reach a GPU, and must do so as it was started.
  process.env[APP_VARIABLE] = process.execPath
  if (app.commandLine.hasSwitch('no-sandbox')) process.env.ELECTRON_DISABLE_SANDBOX = '1'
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
    .catch((error: unknown) => giveUp('Foldwise cannot start', error))
}

if (app.commandLine.hasSwitch(HOST_SWITCH)) hostGpu()
else openApp()
