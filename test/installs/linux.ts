// What `npm run dist` made, used by a user who is not root and has no checkout, cache, Node, compiler or Python.
import { execFileSync } from 'node:child_process'
import {
  chmodSync,
  copyFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { _electron, expect } from '@playwright/test'
import { cacheFolder } from '#electron/runtime/places'
import { findProgram } from '#electron/runtime/programs'
import { median } from '#shared/arrays'
import { formatBytes } from '#shared/format'
import { expectStatus, goTo } from '../e2e/flow'
import { csvRows } from '../support/data'
import { ROOT, scratch } from '../support/setting'
import { report } from '../support/targets'
import { ON_WEBGPU, reportWebGpu, WEBGPU_FLAGS } from './webgpu'

const NOBODY = 65534

function made(suffix) {
  if (process.getuid() !== 0) throw new Error('This check needs root, to install and to become another user.')
  const name = existsSync(join(ROOT, 'dist')) && readdirSync(join(ROOT, 'dist')).find((file) => file.endsWith(suffix))
  if (!name) throw new Error(`There is no ${suffix} in dist/. Run "npm run dist" first.`)
  return join(ROOT, 'dist', name)
}

function openFolder() {
  const folder = scratch()
  chmodSync(folder, 0o755)
  return folder
}

/** Gives a script for each program, which runs it as that user. */
function newUser() {
  const home = scratch()
  const bin = openFolder()
  for (const tool of ['dirname', 'readlink']) symlinkSync(findProgram([tool]), join(bin, tool))
  if (process.env.XAUTHORITY) copyFileSync(process.env.XAUTHORITY, join(home, '.Xauthority'))
  execFileSync('chown', ['-R', String(NOBODY), home])
  function asUser(program, namespaces = '--mount') {
    const script = join(scratch(), 'run')
    const hide = [ROOT, cacheFolder()].map((folder) => `mount -t tmpfs hidden "${folder}"`).join(' && ')
    const become = `setpriv --reuid=${NOBODY} --regid=${NOBODY} --clear-groups env -i HOME="${home}" PATH="${bin}" DISPLAY="$DISPLAY"`
    writeFileSync(
      script,
      `#!/bin/sh\ncd "${home}"\nexec unshare ${namespaces} sh -c '${hide} && exec ${become} "$0" "$@"' "${program}" "$@"\n`,
      { mode: 0o755 },
    )
    return script
  }
  const offline =
    (program) =>
    (...args) =>
      execFileSync(asUser(program, '--mount --net'), args, { encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe'] })
  return { home, asUser, offline }
}

async function openWindow(executablePath) {
  const startedAt = performance.now()
  const app = await _electron.launch({
    executablePath,
    args: ['--disable-gpu', '--disable-background-networking'],
    chromiumSandbox: true,
  })
  const page = await app.firstWindow()
  await page.getByRole('navigation').waitFor()
  return { app, page, seconds: (performance.now() - startedAt) / 1000 }
}

async function reportSandbox(app) {
  const pid = await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].webContents.getOSProcessId())
  const status = readFileSync(`/proc/${pid}/status`, 'utf8')
  const facts = ['Uid', 'Seccomp', 'NSpid'].map((key) =>
    new RegExp(`^${key}:\\s+(.*)`, 'm').exec(status)[1].split(/\s+/),
  )
  const [[user], [seccomp], pids] = facts
  report(
    "The page's process",
    `user ${user}, seccomp mode ${seccomp}, ${pids.length - 1} namespaces of processes down`,
    'not root, and sandboxed',
    Number(user) === NOBODY && seccomp === '2' && pids.length > 1,
  )
}

/** A second CPU build, which must be another version than the app's own. */
function secondBuild() {
  if (process.env.FOLDWISE_SECOND_TENSORFLOW) return process.env.FOLDWISE_SECOND_TENSORFLOW
  const prefix = join(openFolder(), 'tensorflow')
  const args = ['create', '--yes', '--quiet', '--prefix', prefix, '--override-channels', '--channel', 'conda-forge']
  execFileSync(findProgram(['micromamba', 'mamba', 'conda']), [...args, 'libtensorflow=2.18.0=cpu*'])
  return prefix
}

async function reportSwitch({ app, page }, foldwise) {
  const versionInUse = () =>
    JSON.parse(foldwise('train', '/opt/foldwise/resources/app/examples/from-csv.yaml', '--json')).runtime.version
  await goTo(page, 'System')
  await app.evaluate(({ dialog }, folder) => {
    dialog.showOpenDialog = async () => ({ filePaths: [folder] })
  }, secondBuild())
  await page.getByRole('button', { name: 'Switch to a build in a folder…' }).click()
  await expect(page.getByText(/^Native TensorFlow .*, from the folder/)).toBeVisible({ timeout: 60_000 })
  const second = versionInUse()
  await page.getByRole('button', { name: 'Use the usual CPU build' }).click()
  await expect(page.getByText(/from the installed app/)).toBeVisible({ timeout: 60_000 })
  const own = versionInUse()
  report(
    'Switching in the System view, and back',
    `trained on ${second}, then on ${own}`,
    'two versions',
    second !== own,
  )
}

async function trainInWindow(page, experiment) {
  const call = async (...own) => JSON.parse((await page.evaluate((args) => window.foldwise.call(...args), own)).value)
  const { id } = await call('startRun', experiment)
  await expect.poll(async () => (await call('readRun', { id })).status, { timeout: 180_000 }).toMatch(/finished|failed/)
  return call('readRun', { id })
}

export async function deb() {
  const file = made('.deb')
  execFileSync('apt-get', ['install', '--yes', '--quiet', '--reinstall', file], {
    stdio: ['ignore', 'ignore', 'inherit'],
  })
  try {
    const { home, asUser, offline } = newUser()
    const executable = asUser('/opt/foldwise/foldwise-app')
    const foldwise = offline('/usr/bin/foldwise')
    const times = []
    for (let start = 0; start < 4; start++) {
      const { app, seconds } = await openWindow(executable)
      times.push(seconds)
      await app.close()
    }
    const installed = 1024 * parseInt(execFileSync('du', ['-sk', '/opt/foldwise']))
    console.log(`The .deb is ${formatBytes(statSync(file).size)}, and ${formatBytes(installed)} installed.`)
    console.log(
      `The first window came after ${times[0].toFixed(1)} s, and later ones after ${median(times.slice(1)).toFixed(1)} s.`,
    )

    const { app, page } = await openWindow(executable)
    await reportSandbox(app)
    await page.getByRole('button', { name: 'Try the synthetic example' }).click()
    await page.getByRole('button', { name: 'Start' }).click()
    await expectStatus(page, 'finished')
    await page.getByRole('button', { name: 'Export…', exact: true }).click()
    await page.getByLabel('Named').fill('model')
    await page.getByRole('dialog').getByRole('button', { name: 'Export' }).click()
    await page.getByRole('dialog').getByRole('status').waitFor()
    await page.keyboard.press('Escape')
    const [{ id }] = JSON.parse(foldwise('list', '--json'))
    const { runtime, data } = JSON.parse(foldwise('show', id, '--json'))
    const rows = csvRows(foldwise('predict', join(home, 'model'), 'builtin:example'))
    report(
      'The installed app',
      `trained on ${runtime.backend} ${runtime.version} and exported in its window; foldwise predicted ${rows.length} samples with no network`,
      `the compiled kernels, ${data.samples} samples`,
      runtime.backend === 'kernels' && runtime.notice === null && rows.length === data.samples,
    )
    reportWebGpu('The installed window', await trainInWindow(page, ON_WEBGPU))
    await reportSwitch({ app, page }, foldwise)
    await app.close()
  } finally {
    execFileSync('dpkg', ['--purge', 'foldwise'], { stdio: 'ignore' })
  }
}

export async function tarball() {
  const file = made('.tar.gz')
  const folder = openFolder()
  const { asUser, offline } = newUser()
  execFileSync('tar', ['-xzf', file, '--strip-components=1', '-C', folder])
  const { app } = await openWindow(asUser(join(folder, 'foldwise-app')))
  await reportSandbox(app)
  await app.close()
  const example = join(folder, 'resources', 'app', 'examples', 'from-csv.yaml')
  const { status, runtime } = JSON.parse(offline(join(folder, 'bin', 'foldwise'))('train', example, '--json'))
  report(
    `The .tar.gz of ${formatBytes(statSync(file).size)}`,
    `${status} on ${runtime.backend} ${runtime.version}`,
    'trains on native TensorFlow',
    status === 'finished' && runtime.backend === 'tensorflow',
  )
  reportWebGpu('Its command', JSON.parse(offline(join(folder, 'bin', 'foldwise'))('train', ...WEBGPU_FLAGS, '--json')))
}
