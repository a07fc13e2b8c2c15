// Finds what the tests and measurements can use here: an Electron, and a display to put it on.
import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { findElectron, hasDisplay } from './electron.mjs'
import { root, say, setUp } from './steps.mjs'

/** Does the set-up, and tells the tests through the environment what was found. */
export async function prepareTests() {
  const { env } = process
  env.FOLDWISE_TEST_ASSETS ??= join(root, '..', 'shared')
  // A machine that cannot reach Electron's downloads may keep a script with the test assets that names a copy.
  const offline = join(env.FOLDWISE_TEST_ASSETS, 'tools', 'test-electron')
  if (!env.ELECTRON_OVERRIDE_DIST_PATH && existsSync(offline)) {
    const { status, stdout } = spawnSync(offline, [root], { encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] })
    if (status === 0) env.ELECTRON_OVERRIDE_DIST_PATH = stdout.trim()
  }
  await setUp()
  const canShow = hasDisplay() || spawnSync('xvfb-run', ['--help']).status === 0
  const { path, fault } = canShow ? findElectron() : { path: undefined, fault: 'there is no display and no xvfb-run' }
  env.FOLDWISE_TEST_ELECTRON = path ?? ''
  say(`Electron: ${path ?? fault}`)
}

/**
 * A Vulkan driver that computes on the CPU, so that WebGPU can be tested without a GPU. Debian 12's is too old for Dawn.
 * @returns {string | undefined} the file that names it to Vulkan's loader
 */
export function findSoftwareVulkan() {
  if (process.platform !== 'linux' || process.arch !== 'x64') return undefined
  const prefix = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'foldwise-tests', 'lavapipe')
  const driver = join(prefix, 'share', 'vulkan', 'icd.d', 'lvp_icd.x86_64.json')
  if (!existsSync(driver)) {
    const create = ['create', '--yes', '--quiet', '--prefix', prefix, '--override-channels', '--channel', 'conda-forge']
    spawnSync('micromamba', [...create, 'mesa-lavapipe'], { stdio: ['ignore', 2, 2] })
  }
  return existsSync(driver) ? driver : undefined
}

/** The test assets may hold a script that runs Node inside Chromium's executable. Its first use builds that. */
export function findChromiumNode() {
  const { env } = process
  const script = env.FOLDWISE_TEST_CHROMIUM_NODE ?? join(env.FOLDWISE_TEST_ASSETS ?? '', 'tools', 'chromium-node')
  const works = spawnSync(script, ['--version'], { stdio: ['ignore', 'ignore', 'inherit'] }).status === 0
  env.FOLDWISE_TEST_CHROMIUM_NODE = works ? script : ''
}

/** Runs a Node script, on a virtual display if it needs one. @param {string[]} args @returns {boolean} whether it passed */
export function runNode(args) {
  const display =
    process.env.FOLDWISE_TEST_ELECTRON && !hasDisplay() ? ['xvfb-run', '-a', '-s', '-screen 0 1440x1000x24'] : []
  const [program, ...rest] = [...display, process.execPath, ...args]
  return spawnSync(program, rest, { cwd: root, stdio: 'inherit' }).status === 0
}
