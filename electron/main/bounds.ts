// The window opens where and as large as it was left.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { app, screen, type BrowserWindow, type Rectangle } from 'electron'
import { z } from 'zod'
import { writeWhole } from '../files/disk'

const USUAL = { width: 1280, height: 860, isMaximized: false }
const REST_MS = 500

const size = z.int().positive()
const schema = z.object({ x: z.int(), y: z.int(), width: size, height: size, isMaximized: z.boolean() })
const path = (): string => join(app.getPath('userData'), 'bounds.json')

/** Wayland neither tells a window its place nor lets it choose one. It is Electron's default there from 38 on. */
const isOnWayland = (): boolean =>
  (app.commandLine.getSwitchValue('ozone-platform') || process.env.XDG_SESSION_TYPE) === 'wayland'

/** Moved and shrunk to fit, since the screen that it was on may be gone. */
export function savedBounds(): typeof USUAL & Partial<Rectangle> {
  try {
    const saved = schema.parse(JSON.parse(readFileSync(path(), 'utf8')))
    if (isOnWayland()) return { width: saved.width, height: saved.height, isMaximized: saved.isMaximized }
    const area = screen.getDisplayMatching(saved).workArea
    const width = Math.min(saved.width, area.width)
    const height = Math.min(saved.height, area.height)
    const x = Math.max(area.x, Math.min(saved.x, area.x + area.width - width))
    const y = Math.max(area.y, Math.min(saved.y, area.y + area.height - height))
    return { ...saved, x, y, width, height }
  } catch {
    return USUAL
  }
}

export function rememberBounds(window: BrowserWindow): void {
  let timer: NodeJS.Timeout | undefined
  function save(): void {
    clearTimeout(timer)
    try {
      writeWhole(path(), [JSON.stringify({ ...window.getNormalBounds(), isMaximized: window.isMaximized() })])
    } catch {
      // Not worth troubling the user with.
    }
  }
  function saveSoon(): void {
    clearTimeout(timer)
    timer = setTimeout(save, REST_MS)
  }
  window.on('resize', saveSoon).on('move', saveSoon).on('close', save)
}
