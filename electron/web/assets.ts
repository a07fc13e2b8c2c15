// The window's built files, as both the desktop app and `serve` hand them out.
import { readdirSync, readFileSync } from 'node:fs'
import { extname, join } from 'node:path'

export const RENDERER_FOLDER = join(import.meta.dirname, '..', 'renderer')

const CONTENT_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ')

export const SAFE_HEADERS = {
  'Content-Security-Policy': CONTENT_POLICY,
  'X-Content-Type-Options': 'nosniff',
  'Referrer-Policy': 'same-origin',
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Cache-Control': 'no-store',
}

const TYPES: Partial<Record<string, string>> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.png': 'image/png',
  '.svg': 'image/svg+xml',
}

export interface Asset {
  body: Buffer<ArrayBuffer>
  headers: Record<string, string>
}

/** By URL path. A request only ever picks from this map, so it cannot name another file. */
export function loadAssets(folder: string): Map<string, Asset> {
  const assets = new Map<string, Asset>()
  for (const name of readdirSync(folder)) {
    const type = TYPES[extname(name)]
    if (!type) continue
    assets.set(name === 'index.html' ? '/' : `/${name}`, {
      body: readFileSync(join(folder, name)),
      headers: { ...SAFE_HEADERS, 'Content-Type': type },
    })
  }
  return assets
}
