import { contextBridge, ipcRenderer, webUtils } from 'electron'
import { CHANNELS, type DesktopBridge, type Request } from '#shared/api/desktop'
import type { Progress } from '#shared/api/transport'

const bridge: DesktopBridge<File> = {
  call: (name, input, ticket) => ipcRenderer.invoke(CHANNELS.call, name, input, ticket),
  cancel: (ticket) => void ipcRenderer.invoke(CHANNELS.cancel, ticket),
  // No listener is given Electron's event, which would lead back to ipcRenderer.
  onProgress: (listener) =>
    void ipcRenderer.on(CHANNELS.progress, (_event, ticket: number, progress: Progress) => listener(ticket, progress)),
  onChange: (listener) => void ipcRenderer.on(CHANNELS.changed, (_event, troubles: string[]) => listener(troubles)),
  onRequest(listener) {
    ipcRenderer.on(CHANNELS.request, (_event, request: Request) => listener(request))
    void ipcRenderer.invoke(CHANNELS.listen)
  },
  pickPath: (kind, from) => ipcRenderer.invoke(CHANNELS.pick, kind, from),
  pathOf: (file) => webUtils.getPathForFile(file),
}

contextBridge.exposeInMainWorld('foldwise', bridge)
