// Nothing is lost when the desktop app is closed, interrupted or killed.
import { once } from 'node:events'
import { expect, test } from '@playwright/test'
import { commandLine } from '../support/cli'
import { npyFolder } from '../support/data'
import { isRunning } from '../support/processes'
import { scratch } from '../support/setting'
import { pickFolder, saveBy, useDesktop } from './desktop'
import { errorsOf, expectStatus, goTo, start, unfold } from './flow'

const launch = useDesktop()
const mlp = (steps, more = {}) => ({
  data: { path: npyFolder() },
  model: { name: 'mlp', dropout: 0.2 },
  split: { folds: 1 },
  train: { steps, batch: 16 },
  runtime: { threads: 1 },
  ...more,
})

async function startAndWait({ api }, experiment, steps = 1) {
  const { id } = await api.startRun(experiment)
  await expect
    .poll(async () => (await api.readRun({ id })).folds[0].steps, { intervals: [50] })
    .toBeGreaterThanOrEqual(steps)
  return id
}

const trainersOf = async (app) =>
  (await app.evaluate(({ app }) => app.getAppMetrics()))
    .filter(({ name }) => name?.startsWith('Foldwise trainer'))
    .map(({ pid }) => pid)

async function expectSavedAtStop(home, id) {
  const cli = commandLine(home)
  const { status, folds } = await cli.json('show', id)
  expect(status).toEqual('stopped')
  expect((await cli.json('checkpoints', id)).at(-1).step).toEqual(folds[0].steps)
}

test('closing the window asks, and either keeps training or stops and saves', async () => {
  const home = scratch()
  const launched = await launch(home)
  const { app, api, answerQuestionWith } = launched
  const id = await startAndWait(launched, mlp(1e8))
  const closeWindow = () => app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].close())

  await answerQuestionWith('Keep training')
  await closeWindow()
  await expect.poll(() => app.evaluate(() => globalThis.asked?.message)).toBe('1 run is still going.')
  const { progress } = await api.readRun({ id })
  await expect.poll(async () => (await api.readRun({ id })).progress).toBeGreaterThan(progress)

  await answerQuestionWith('Stop and save')
  await Promise.all([once(app.process(), 'exit'), closeWindow()])
  await expectSavedAtStop(home, id)
})

test('Ctrl-C in the terminal that started the app stops and saves', async () => {
  test.skip(process.platform !== 'linux')
  const home = scratch()
  const launched = await launch(home)
  await launched.answerQuestionWith('Cancel')
  const id = await startAndWait(launched, mlp(1e8))
  const exited = once(launched.app.process(), 'exit')
  for (const pid of [...(await trainersOf(launched.app)), launched.app.process().pid]) process.kill(pid, 'SIGINT')
  await exited
  await expectSavedAtStop(home, id)
})

test('a killed app leaves no trainer, and its run resumes in the window to the weights of an unbroken one', async () => {
  test.skip(process.platform !== 'linux')
  const home = scratch()
  const first = await launch(home)
  const experiment = mlp(4000, { name: 'Overnight', checkpoints: { every: '100 steps' } })
  const id = await startAndWait(first, experiment, 150)
  const trainers = await trainersOf(first.app)
  first.app.process().kill('SIGKILL')
  await expect.poll(() => trainers.map(isRunning)).toEqual([false])

  const { page, api } = await launch(home)
  await page.getByRole('link', { name: 'Overnight' }).click()
  await expectStatus(page, 'interrupted')
  await expect(page.getByRole('alert')).toContainText('Resume the run')
  await page.getByRole('button', { name: 'Resume…' }).click()
  await page.getByRole('dialog').getByRole('button', { name: 'Resume' }).click()
  // The CLI trains the unbroken twin into the same workspace meanwhile.
  const [unbroken] = await Promise.all([commandLine(home).train(experiment), expectStatus(page, 'finished')])
  expect((await api.readRun({ id })).folds[0].weightsSha256).toBe(unbroken.folds[0].weightsSha256)
})

test('the app and the CLI train into one workspace at once, with no lock error', { tag: '@slow' }, async () => {
  const home = scratch()
  const launched = await launch(home)
  const busy = {
    checkpoints: { every: '5 steps' },
    diagnostics: { every: '5 steps' },
    split: { folds: 2 },
    // One core each, since they share the machine's.
    runtime: { parallel: 1, threads: 1 },
  }
  const id = await startAndWait(launched, mlp(1e8, busy))
  const fromCli = await Promise.all(['One', 'Two'].map((name) => commandLine(home).train(mlp(300, { ...busy, name }))))
  await expect(launched.page.getByRole('row', { name: /finished/ })).toHaveCount(2)
  expect((await launched.api.readRun({ id })).folds.map(({ status }) => status)).toEqual(['running', 'queued'])
  for (const run of [id, ...fromCli.map((each) => each.id)]) {
    expect((await launched.api.readLog({ id: run })).filter(({ level }) => level === 'error')).toEqual([])
  }
})

test('while a run goes on the machine stays awake and the taskbar shows progress, and its end is notified', async () => {
  const { app, api } = await launch()
  await app.evaluate(({ BrowserWindow, Notification, powerSaveBlocker }) => {
    const seen = (globalThis.seen = { progress: [], wasAwake: false })
    BrowserWindow.getAllWindows()[0].setProgressBar = (share) => {
      seen.progress.push(share)
      seen.wasAwake ||= powerSaveBlocker.isStarted(0)
      seen.isAwake = powerSaveBlocker.isStarted(0)
    }
    Notification.isSupported = () => true
    Notification.prototype.show = function () {
      seen.notice = `${this.title} / ${this.body}`
    }
  })
  await api.startRun(mlp(1500, { name: 'Quick' }))
  await expect.poll(() => app.evaluate(() => globalThis.seen.notice)).toMatch(/^Quick: finished \/ Accuracy \d/)
  const { progress, wasAwake, isAwake } = await app.evaluate(() => globalThis.seen)
  expect(progress.some((share) => share > 0 && share < 1)).toEqual(true)
  expect(progress.at(-1)).toEqual(-1)
  expect(wasAwake).toEqual(true)
  expect(isAwake).toEqual(false)
})

test('checkpoints, more epochs and diagnostics in the Run view', { tag: '@slow' }, async () => {
  const launched = await launch()
  const { page } = launched
  const errors = errorsOf(page)
  await pickFolder(launched)
  await unfold(page, 'Settings')
  await page.getByText('Advanced settings').click()
  await page.getByLabel('Histograms every').fill('1 epoch')
  await page.getByLabel('Folds', { exact: true }).fill('2')
  await start(page, 'Watched', 5)
  await expectStatus(page, 'finished')
  await page.getByRole('tab', { name: 'Curves' }).click()
  await expect(page.getByRole('img', { name: /^Learning rate/ })).toBeVisible()

  await page.getByRole('tab', { name: 'Checkpoints' }).click()
  await page.getByRole('button', { name: 'Pin', exact: true }).first().click()
  await expect(page.getByText('pinned', { exact: true })).toBeVisible()
  await page.getByRole('button', { name: 'Train longer…' }).click()
  await page.getByLabel('Epochs in all').fill('8')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('table', { name: 'Checkpoints' }).getByRole('row', { name: / 8 last/ })).toHaveCount(2)
  await expectStatus(page, 'finished')

  await page.getByRole('tab', { name: 'Diagnostics' }).click()
  await page.getByRole('button', { name: 'head.kernel' }).click()
  await expect(page.getByRole('img', { name: /^Gradient of head.kernel/ }).locator('polyline')).toHaveCount(9)
  await page.getByRole('table', { name: 'Layers' }).getByRole('button', { name: 'input' }).click()
  await expect(page.getByRole('img', { name: /^Gradient of the loss, from/ })).toBeVisible()
  expect((await saveBy(launched, 'Save .npy of the gradient')).toString('latin1')).toMatch(
    /^.NUMPY.*'shape': \(2, 16,\)/s,
  )
  await goTo(page, 'Runs')
  expect(errors).toEqual([])
})
