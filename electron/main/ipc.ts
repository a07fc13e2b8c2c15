// The only place that touches raw IPC.
import { ipcMain, type BrowserWindow } from 'electron'
import { z } from 'zod'
import { CHANNELS, type Request } from '#shared/api/desktop'
import type { Service } from '../service/service'
import { choosePath } from './dialogs'
import type { Log } from './log-file'
import { APP_URL } from './window'

const pickKind = z.enum(['file', 'folder'])

/** Returns a way to ask something of the window, which waits until its page is listening. */
export function connectWindow(window: BrowserWindow, service: Service, log: Log): (request: Request) => void {
  const { webContents } = window
  const handle = (channel: string, answer: (...args: unknown[]) => unknown): void =>
    ipcMain.handle(channel, ({ senderFrame }, ...args: unknown[]) => {
      if (senderFrame !== webContents.mainFrame || !senderFrame.url.startsWith(APP_URL)) {
        throw new Error("Only Foldwise's own page may call.")
      }
      return answer(...args)
    })

  handle(CHANNELS.call, async (name, input) => {
    const outcome = await service.call(String(name), input)
    if (!outcome.ok && outcome.error.kind !== 'input') log(`${String(name)} failed: ${outcome.error.message}`)
    return outcome
  })
  handle(CHANNELS.pick, (kind) =>
    choosePath(window, { properties: [pickKind.parse(kind) === 'file' ? 'openFile' : 'openDirectory'] }),
  )
  window.on(
    'closed',
    service.onChange(() => webContents.isDestroyed() || webContents.send(CHANNELS.changed)),
  )

  let waiting: Request[] | null = []
  handle(CHANNELS.listen, () => {
    for (const request of waiting ?? []) webContents.send(CHANNELS.request, request)
    waiting = null
  })
  webContents.on('did-start-navigation', ({ isSameDocument }) => isSameDocument || (waiting ??= []))
  return (request) => (waiting ? void waiting.push(request) : webContents.send(CHANNELS.request, request))
}
