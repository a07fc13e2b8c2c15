// The window, and the walls around it.
import { join } from 'node:path'
import { BrowserWindow, nativeTheme, protocol, session } from 'electron'
import type { Transport } from '#shared/api/transport'
import { loadAssets, RENDERER_FOLDER } from '../web/assets'
import { download, isDownload } from '../web/download'
import { rememberBounds, savedBounds } from './bounds'

const SCHEME = 'foldwise'
export const APP_URL = `${SCHEME}://app/`

/** Must be called before the app is ready. */
export function registerScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, supportFetchAPI: true } },
  ])
}

/** The page gets the app's own files and its downloads, and nothing else: no network, no device, no permission. */
export function confineSession(call: Transport): void {
  const assets = loadAssets(RENDERER_FOLDER)
  protocol.handle(SCHEME, ({ url }) => {
    if (url.startsWith(APP_URL) && isDownload(new URL(url))) return download(call, new URL(url))
    const asset = url.startsWith(APP_URL) ? assets.get(new URL(url).pathname) : undefined
    return asset ? new Response(asset.body, { headers: asset.headers }) : new Response(null, { status: 404 })
  })
  const { defaultSession } = session
  defaultSession.setPermissionRequestHandler((_contents, _permission, decide) => decide(false))
  defaultSession.setPermissionCheckHandler(() => false)
  // The spellchecker would fetch dictionaries.
  defaultSession.setSpellCheckerLanguages([])
  defaultSession.setSpellCheckerEnabled(false)
}

export function openWindow(): BrowserWindow {
  const { isMaximized, ...bounds } = savedBounds()
  const window = new BrowserWindow({
    title: 'Foldwise',
    icon: join(import.meta.dirname, 'icon.png'),
    ...bounds,
    minWidth: 860,
    minHeight: 560,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#15171c' : '#f6f7f9',
    webPreferences: {
      preload: join(import.meta.dirname, 'preload.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  })
  if (isMaximized) window.maximize()
  rememberBounds(window)
  window.webContents.on('will-navigate', (event) => event.preventDefault())
  window.webContents.setWindowOpenHandler(() => ({ action: 'deny' }))
  void window.loadURL(APP_URL)
  return window
}
