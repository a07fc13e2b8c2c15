import { contextBridge, ipcRenderer, webUtils } from 'electron'
import { CHANNELS, type DesktopBridge, type Request } from '#shared/api/desktop'

const bridge: DesktopBridge<File> = {
  call: (name, input) => ipcRenderer.invoke(CHANNELS.call, name, input),
  // The listener is not given Electron's event, which would lead back to ipcRenderer.
  onChange: (listener) => void ipcRenderer.on(CHANNELS.changed, () => listener()),
  onRequest(listener) {
    ipcRenderer.on(CHANNELS.request, (_event, request: Request) => listener(request))
    void ipcRenderer.invoke(CHANNELS.listen)
  },
  pickPath: (kind) => ipcRenderer.invoke(CHANNELS.pick, kind),
  pathOf: (file) => webUtils.getPathForFile(file),
}

contextBridge.exposeInMainWorld('foldwise', bridge)
