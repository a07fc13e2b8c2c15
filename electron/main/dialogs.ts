// The system's file dialogs open where the user last was. From Electron 43 on, they would open in Downloads.
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { app, BrowserWindow, dialog, session, type OpenDialogOptions } from 'electron'

const notePath = (): string => join(app.getPath('userData'), 'last-folder')

function lastFolder(): string {
  const folder = existsSync(notePath()) ? readFileSync(notePath(), 'utf8') : ''
  return existsSync(folder) ? folder : app.getPath('home')
}

function remember(chosen: string): void {
  try {
    writeFileSync(notePath(), dirname(chosen))
  } catch {
    // The next dialog merely opens elsewhere.
  }
}

export async function choosePath(window: BrowserWindow, options: OpenDialogOptions): Promise<string | null> {
  const defaultPath = options.defaultPath ?? lastFolder()
  const chosen = (await dialog.showOpenDialog(window, { ...options, defaultPath })).filePaths.at(0)
  if (chosen) remember(chosen)
  return chosen ?? null
}

/** For what the page saves: charts, tables and reports. */
export function saveWhereLast(): void {
  session.defaultSession.on('will-download', (_event, item) => {
    item.setSaveDialogOptions({ defaultPath: join(lastFolder(), item.getFilename()) })
    item.once('done', (_done, state) => {
      if (state === 'completed') remember(item.getSavePath())
      if (state !== 'interrupted') return
      const detail = 'Check the folder and the room on its disk. Help, "Show the log file", may have the cause.'
      const window = BrowserWindow.getAllWindows().at(0)
      if (window) {
        void dialog.showMessageBox(window, {
          type: 'error',
          message: `${item.getFilename()} could not be saved.`,
          detail,
        })
      }
    })
  })
}
