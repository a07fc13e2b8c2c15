// `npm run dist`: installers for this platform, in dist/.
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { load, root, say, setUp } from '../steps.mjs'
import { configFor } from './config.mjs'
import { packageForLinux } from './linux.mjs'

const dist = join(root, 'dist')
const { name, productName, version, description, license, main } = load('./package.json')

/** All that the installed app consists of. Every other package is inside its bundles. @param {string} app */
async function stage(app) {
  /** @param {string} path */
  const copy = (path) => cpSync(join(root, path), join(app, path), { recursive: true })
  for (const path of [
    'out/electron',
    'out/renderer',
    'docs',
    'types',
    'examples',
    'README.md',
    'CHANGELOG.md',
    'LICENSE',
  ]) {
    copy(path)
  }
  const sqlite = ['package.json', 'LICENSE', 'lib', `prebuilds/${process.platform}-${process.arch}.node`]
  for (const path of [...sqlite, 'build/Release/better_sqlite3.node']) {
    if (existsSync(join(root, 'node_modules/better-sqlite3', path))) copy(`node_modules/better-sqlite3/${path}`)
  }
  const manifest = { name, productName, version, description, license, main, desktopName: 'foldwise.desktop' }
  writeFileSync(join(app, 'package.json'), JSON.stringify({ ...manifest, author: 'The Foldwise authors' }, null, 2))

  /** @type {typeof import('../native/main')} */
  const { bundleNative } = load('./out/electron/setup.cjs')
  await bundleNative(join(app, 'out', 'native'))
}

/** An Electron given by hand, as on a machine that cannot download one. */
function givenElectron() {
  const folder = process.env.ELECTRON_OVERRIDE_DIST_PATH
  if (!folder) return {}
  // It may be a link to a checkout, which electron-builder would write into.
  const held = join(folder, 'resources', 'app')
  if (existsSync(held)) throw new Error(`This Electron already holds an app, at ${held}. Name a bare one.`)
  say(`Electron: taken from ${folder}. Do not release what is built on a copy that you have not verified.`)
  const file = join(folder, 'version')
  return {
    electronDist: folder,
    ...(existsSync(file) && { electronVersion: readFileSync(file, 'utf8').trim().replace(/^v/, '') }),
  }
}

await setUp()
try {
  rmSync(dist, { recursive: true, force: true })
  const app = join(dist, 'staged')
  mkdirSync(app, { recursive: true })
  await stage(app)
  const { build } = await import('electron-builder')
  const electronVersion = load('electron/package.json').version
  const config = { ...configFor(app, dist), electronVersion, ...givenElectron() }
  const made = await build({ projectDir: app, config, publish: 'never' })
  rmSync(app, { recursive: true })
  if (process.platform === 'linux') made.push(...packageForLinux(dist, { version, description }))
  say(made.join('\n'))
} catch (error) {
  say(`No installer was made. ${error instanceof Error ? error.message : String(error)}`)
  process.exit(1)
}
