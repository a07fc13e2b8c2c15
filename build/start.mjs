// `npm start`: the desktop app or, where that cannot run, the same window in a browser.
import { spawn } from 'node:child_process'
import { findElectron, hasDisplay, sandboxAdvice, sandboxFlags } from './electron.mjs'
import { load, root, say, setUp } from './steps.mjs'

/** A failure this soon means that Electron cannot run here, not that the app crashed. */
const STARTING_MS = 10_000

/** @param {string} reason @param {string} [detail] */
function serveInstead(reason, detail) {
  say(`${reason}, so Foldwise will run in a browser instead.`)
  if (detail) say(detail)
  process.argv.splice(2, Infinity, 'serve')
  load('./out/electron/cli.cjs')
}

/** @param {string} electron */
function openApp(electron) {
  const startedAt = Date.now()
  // Editors built on Electron set this for their terminals, and it would make the app start as plain Node.
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined }
  const app = spawn(electron, [root, ...sandboxFlags(), ...process.argv.slice(2)], { env, stdio: 'inherit' })
  let wasInterrupted = false
  /** @param {NodeJS.Signals} signal */
  const passOn = (signal) => (wasInterrupted ||= app.kill(signal))
  process.on('SIGINT', passOn).on('SIGTERM', passOn)
  app.on('error', (error) => say(error.message))
  app.on('close', (code) => {
    if (code !== 0 && !wasInterrupted && Date.now() - startedAt < STARTING_MS) {
      serveInstead('Electron did not start', sandboxAdvice(electron))
    } else process.exitCode = code ?? 1
  })
}

await setUp()
if (hasDisplay()) {
  say('Electron: starting; the first time, it has to be downloaded')
  const electron = findElectron()
  /** @type {typeof import('./native/main')} */
  const { checkInElectron } = load('./out/electron/setup.cjs')
  const fault = electron.path && (await checkInElectron())
  if (!electron.path) serveInstead('Electron could not be downloaded', electron.fault)
  else if (fault) serveInstead('TensorFlow fails in Electron', fault)
  else openApp(electron.path)
} else {
  serveInstead('There is no display')
}
