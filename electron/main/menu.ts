import { app, dialog, Menu, shell, type BrowserWindow, type MenuItemConstructorOptions as Item } from 'electron'
import { describeVersions } from '#shared/runs/describe'
import { PLACES, type Request } from '#shared/api/desktop'
import { hostVersions } from '../runtime/version'
import { choosePath } from './dialogs'

const LINE: Item = { type: 'separator' }

export function setMenu(
  window: BrowserWindow,
  request: (request: Request) => void,
  paths: Record<'log' | 'workspace', string>,
): void {
  const isMac = process.platform === 'darwin'
  const asking = (label: string, accelerator: string, what: Request): Item => ({
    label,
    accelerator,
    click: () => request(what),
  })
  const opening = (label: string, accelerator: string, options: Electron.OpenDialogOptions): Item => ({
    label,
    accelerator,
    click: () => void choosePath(window, options).then((path) => path && request({ kind: 'open', path })),
  })
  const about = (): void =>
    void dialog.showMessageBox(window, { message: app.name, detail: describeVersions(hostVersions()), buttons: ['OK'] })

  const file: Item[] = [
    asking('New run', 'CmdOrCtrl+N', { kind: 'go', to: '/new' }),
    opening('Open experiment…', 'CmdOrCtrl+O', {
      properties: ['openFile'],
      filters: [
        { name: 'Experiments', extensions: ['yaml', 'yml', 'json'] },
        { name: 'All files', extensions: ['*'] },
      ],
    }),
    opening('Open folder…', 'CmdOrCtrl+Shift+O', { properties: ['openDirectory'] }),
    LINE,
    asking('Import…', 'CmdOrCtrl+I', { kind: 'dialog', name: 'import' }),
    asking('Predict…', 'CmdOrCtrl+P', { kind: 'dialog', name: 'predict' }),
    LINE,
    { role: isMac ? 'close' : 'quit' },
  ]
  const view: Item[] = [
    ...Object.entries(PLACES).map(([to, title], index) => asking(title, `CmdOrCtrl+${index + 1}`, { kind: 'go', to })),
    LINE,
    asking('Back', isMac ? 'Cmd+[' : 'Alt+Left', { kind: 'history', by: -1 }),
    asking('Forward', isMac ? 'Cmd+]' : 'Alt+Right', { kind: 'history', by: 1 }),
    LINE,
    ...(['resetZoom', 'zoomIn', 'zoomOut', 'togglefullscreen', 'reload'] as const).map((role) => ({ role })),
  ]
  const help: Item[] = [
    asking('Manual', 'F1', { kind: 'go', to: '/manual' }),
    { label: 'Show the log file', click: () => shell.showItemInFolder(paths.log) },
    { label: 'Show the workspace', click: () => void shell.openPath(paths.workspace) },
    ...(isMac ? [] : [LINE, { label: 'About Foldwise', click: about }]),
  ]
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      ...(isMac ? [{ role: 'appMenu' } as const] : []),
      { label: '&File', submenu: file },
      { role: 'editMenu' },
      { label: '&View', submenu: view },
      ...(isMac ? [{ role: 'windowMenu' } as const] : []),
      { role: 'help', label: '&Help', submenu: help },
    ]),
  )
}
