// The app as the host of one trainer's GPU: a page that is never shown, whose messages it passes on. See gpu/chromium.ts.
import { join } from 'node:path'
import { app, WebContentsView } from 'electron'
import { cacheFolder } from '../runtime/places'

/** Kept from the garbage collector. */
let view: WebContentsView | undefined

async function openPage(): Promise<WebContentsView> {
  await app.whenReady()
  const page = new WebContentsView({
    webPreferences: {
      preload: join(import.meta.dirname, 'gpu-preload.cjs'),
      partition: 'gpu',
      sandbox: true,
      contextIsolation: true,
      backgroundThrottling: false,
      spellcheck: false,
    },
  })
  const { webContents } = page
  webContents.ipc.on('gpu', (_event, message: object) => process.send?.(message, () => undefined))
  webContents.on('render-process-gone', (_event, { reason }) => end(`The GPU's page is gone: ${reason}`))
  webContents.on('preload-error', (_event, _path, error) => end(error))
  await webContents.loadFile(join(import.meta.dirname, 'gpu.html'))
  return page
}

function end(cause: unknown): void {
  console.error(cause)
  app.exit(1)
}

export function hostGpu(): void {
  app.setPath('userData', join(cacheFolder(), 'gpu-host'))
  if (process.platform === 'darwin') app.setActivationPolicy('prohibited')
  // Without a listener, Electron would show a dialog.
  process.on('uncaughtException', end)
  // It holds nothing that outlasts the trainer, and Chromium's orderly exit can hang on a driver.
  process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'))
  // A system that shuts down tells every process at once, and the trainer then saves its weights.
  void app.whenReady().then(() => process.on('SIGTERM', () => undefined))
  const opening = openPage().then((page) => (view = page), end)
  process.on('message', (message) => void opening.then(() => view?.webContents.send('gpu', message)))
}
