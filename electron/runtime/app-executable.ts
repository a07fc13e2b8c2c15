// In a checkout, the app's trainers run in Electron while the set-up and the command line run in Node. Electron's
// allocator is stricter, so a library that works in Node proves nothing about the app.
import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { childLauncher } from '../process/child-launcher'
import type { Launcher } from '../process/launcher'

export interface AppExecutable {
  /** Such as "Electron 45.0.0". */
  title: string
  launcher: Launcher
}

/** Where Electron's package would find it. Asking the package itself would start a download. */
function pathOfElectron(built: string, env: NodeJS.ProcessEnv): string | undefined {
  const folder = join(built, '..', '..', 'node_modules', 'electron')
  if (!existsSync(folder)) return undefined
  const name = existsSync(join(folder, 'path.txt')) ? readFileSync(join(folder, 'path.txt'), 'utf8') : 'electron'
  return join(env.ELECTRON_OVERRIDE_DIST_PATH || join(folder, 'dist'), name)
}

/** Undefined where this process is the app's own executable, or Electron is not there or cannot start. */
export function findAppExecutable(built: string, env: NodeJS.ProcessEnv): AppExecutable | undefined {
  const path = process.versions.electron ? undefined : pathOfElectron(built, env)
  if (!path || !existsSync(path)) return undefined
  const { status, stdout } = spawnSync(path, ['--print', 'process.versions.electron'], {
    env: { ...env, ELECTRON_RUN_AS_NODE: '1' },
    encoding: 'utf8',
    timeout: 60_000,
  })
  return status === 0 ? { title: `Electron ${stdout.trim()}`, launcher: childLauncher(built, path) } : undefined
}
