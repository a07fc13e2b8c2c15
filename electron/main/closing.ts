import { app, dialog, type BrowserWindow } from 'electron'
import { plural } from '#shared/format'
import { logFault, type Log } from '../files/log-file'
import type { RemoteService } from '../service/remote'

const KEEP = 0
const STOP = 1
const CANCEL = 2

/** Closing the window with runs going asks what to do. However the app ends, its runs are saved first. */
export function guardClosing(window: BrowserWindow, service: RemoteService, log: Log): void {
  let isDecided = false
  let isAsking = false
  const leave = (): void => {
    isDecided = true
    app.quit()
  }

  async function ask(count: number): Promise<void> {
    const { response } = await dialog.showMessageBox(window, {
      type: 'question',
      message: `${plural(count, 'run is', 'runs are')} still going.`,
      detail:
        'Keep training minimises the window, and tells you at the end. Stop and save closes Foldwise; you can resume at the very same step.',
      buttons: ['Keep training', 'Stop and save', 'Cancel'],
      defaultId: KEEP,
      cancelId: CANCEL,
    })
    if (response === KEEP) window.minimize()
    else if (response === STOP) leave()
  }

  window.on('close', (event) => {
    const { length } = service.state.ownRuns
    if (isDecided || length === 0) return
    event.preventDefault()
    if (isAsking) return
    isAsking = true
    void ask(length).finally(() => (isAsking = false))
  })
  // Nobody is there to answer a dialog when the terminal or the system ends the app.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, leave)
  app.on('window-all-closed', leave)
  app.on('will-quit', (event) => {
    event.preventDefault()
    void service
      .close()
      .catch((error: unknown) => logFault(log, 'Could not close', error))
      .finally(() => app.exit())
  })
}
