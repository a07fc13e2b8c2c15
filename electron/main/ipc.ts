// The only place that touches raw IPC.
import { ipcMain, type BrowserWindow } from 'electron'
import { z } from 'zod'
import { CHANNELS, type Request } from '#shared/api/desktop'
import type { Progress } from '#shared/api/transport'
import type { RemoteService } from '../service/remote'
import { choosePath } from './dialogs'
import { APP_URL } from './window'

const pickKind = z.enum(['file', 'folder'])

/** Returns a way to ask something of the window, which waits until its page is listening. */
export function connectWindow(window: BrowserWindow, service: RemoteService): (request: Request) => void {
  const { webContents } = window
  const handle = (channel: string, answer: (...args: unknown[]) => unknown): void =>
    ipcMain.handle(channel, ({ senderFrame }, ...args: unknown[]) => {
      if (senderFrame !== webContents.mainFrame || !senderFrame.url.startsWith(APP_URL)) {
        throw new Error("Only Foldwise's own page may call.")
      }
      return answer(...args)
    })

  const send = (channel: string, ...args: unknown[]): void => {
    if (!webContents.isDestroyed()) webContents.send(channel, ...args)
  }

  const byTicket = new Map<unknown, AbortController>()
  handle(CHANNELS.call, async (name, input, ticket) => {
    if (ticket === undefined) return service.call(String(name), input, { asJson: true })
    const controller = new AbortController()
    const { signal } = controller
    byTicket.set(ticket, controller)
    const onProgress = (progress: Progress): void => void (signal.aborted || send(CHANNELS.progress, ticket, progress))
    const outcome = await service.call(String(name), input, { signal, onProgress, asJson: true })
    if (byTicket.get(ticket) === controller) byTicket.delete(ticket)
    return outcome
  })
  handle(CHANNELS.cancel, (ticket) => byTicket.get(ticket)?.abort())
  // A page that is loaded again knows nothing of its earlier calls.
  webContents.on('did-navigate', () => byTicket.forEach((controller) => controller.abort()))
  handle(CHANNELS.pick, (kind, from) =>
    choosePath(window, {
      properties: [pickKind.parse(kind) === 'file' ? 'openFile' : 'openDirectory'],
      defaultPath: z.string().optional().parse(from),
    }),
  )
  const tellOfChange = (): void => send(CHANNELS.changed, service.state.troubles)
  window.on('closed', service.onChange(tellOfChange))

  let waiting: Request[] | null = []
  handle(CHANNELS.listen, () => {
    for (const request of waiting ?? []) webContents.send(CHANNELS.request, request)
    waiting = null
    if (service.state.troubles.length > 0) tellOfChange()
  })
  webContents.on('did-start-navigation', ({ isSameDocument }) => isSameDocument || (waiting ??= []))
  return (request) => (waiting ? void waiting.push(request) : webContents.send(CHANNELS.request, request))
}
