// The set-up. It runs before anything is installed, so it uses Node's own modules alone.
import { spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'

export const root = dirname(dirname(fileURLToPath(import.meta.url)))
export const load = createRequire(join(root, 'package.json'))

const SOURCES = ['shared', 'electron', 'renderer', 'build', 'docs', 'examples', 'types']

/** Progress goes to standard error, which leaves standard output to the CLI. @param {string} text */
export const say = (text) => void process.stderr.write(`${text}\n`)

/** @param {string | Buffer} content */
const hashOf = (content) => createHash('sha256').update(content).digest('hex')

/**
 * Does the work unless the marker file shows that it was done for this very state.
 * @param {string} marker @param {string} state @param {() => unknown} work @returns {Promise<boolean>} whether it did
 */
async function unlessDone(marker, state, work) {
  if (existsSync(marker) && readFileSync(marker, 'utf8') === state) return false
  await work()
  writeFileSync(marker, state)
  return true
}

function installDependencies() {
  say('Dependencies: installing')
  // Install scripts would download an outdated TensorFlow; the set-up does their work itself.
  const args = ['ci', '--ignore-scripts', '--include=dev', '--no-audit', '--no-fund', '--loglevel=error']
  const npm = process.env.npm_execpath
  const [program, ...leading] = npm?.endsWith('npm-cli.js') ? [process.execPath, npm] : ['npm']
  const { status } = spawnSync(program, [...leading, ...args], { cwd: root, stdio: ['ignore', 2, 2] })
  if (status !== 0) throw new Error('"npm ci" failed; its output above says why.')
}

/** @returns {string} */
function stateOfSources() {
  const files = SOURCES.flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true }).map((name) => join(folder, String(name))),
  )
  const states = [...files, 'package.json', 'package-lock.json', 'README.md', 'CHANGELOG.md'].sort().map((file) => {
    const { size, mtimeMs } = statSync(join(root, file))
    return [file, size, mtimeMs]
  })
  return hashOf(JSON.stringify(states))
}

export function checkNode() {
  const [major, minor] = process.versions.node.split('.').map(Number)
  if (major < 20 || (major === 20 && minor < 19)) {
    throw new Error(`Foldwise needs Node 20.19 or later, and this is ${process.version}.`)
  }
}

/** @returns {Promise<boolean>} whether there was anything to do */
export const installPackages = () =>
  unlessDone(
    join(root, 'node_modules', '.installed'),
    hashOf(readFileSync(join(root, 'package-lock.json'))),
    installDependencies,
  )

/** @returns {Promise<boolean>} whether there was anything to do */
export const buildApp = () =>
  unlessDone(join(root, 'out', '.built'), stateOfSources(), async () => {
    say('App: building')
    await (await import('./bundle.mjs')).bundle(root)
  })

/** Ends the process with a message if it cannot. @param {string[]} args as for `npm run setup` */
export async function setUp(args = []) {
  /** @param {string} text */
  const mention = (text) => args.includes('--quiet') || say(text)
  try {
    checkNode()
    if (!(await installPackages())) mention('Dependencies: up to date')
    if (!(await buildApp())) mention('App: up to date')

    /** @type {typeof import('./native/main')} */
    const { setUpNative } = load('./out/electron/setup.cjs')
    await setUpNative(args)
  } catch (error) {
    say(`The set-up failed. ${error instanceof Error ? error.message : String(error)}`)
    process.exit(1)
  }
}
