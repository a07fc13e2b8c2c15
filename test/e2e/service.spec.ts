// The desktop app's service is a process of its own, and its long work can be cancelled.
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '@playwright/test'
import { fileWith } from '../support/data'
import { isRunning } from '../support/processes'
import { quick } from '../support/runs'
import { scratch } from '../support/setting'
import { menuItem, saveBy, useDesktop } from './desktop'
import { expectStatus } from './flow'

const launch = useDesktop()
test.skip(process.platform !== 'linux')

const pidsOf = async (app, title) =>
  (await app.evaluate(({ app }) => app.getAppMetrics()))
    .filter(({ name }) => name?.startsWith(title))
    .map(({ pid }) => pid)

/** Freezes the process as soon as it is there, so that its work cannot end before it is cancelled. */
async function cancelWhileFrozen({ app, page }, title, button) {
  const dialog = page.getByRole('dialog')
  await app.evaluate(({ utilityProcess }, wanted) => {
    const { fork } = utilityProcess
    globalThis.frozen = undefined
    utilityProcess.fork = (path, args, options) => {
      const child = fork(path, args, options)
      if (options.serviceName !== wanted) return child
      utilityProcess.fork = fork
      return child.once('spawn', () => process.kill((globalThis.frozen = child.pid), 'SIGSTOP'))
    }
  }, title)
  await dialog.getByRole('button', { name: button, exact: true }).click()
  await expect(dialog.getByRole('progressbar')).toBeVisible()
  await expect.poll(() => app.evaluate(() => globalThis.frozen)).toBeGreaterThan(0)
  const pid = await app.evaluate(() => globalThis.frozen)
  await dialog.getByRole('button', { name: 'Cancel' }).click()
  await expect.poll(() => isRunning(pid)).toBe(false)
}

test('Cancel ends an export, a prediction and an import, and a service that dies is started again', async () => {
  const home = scratch()
  const launched = await launch(home)
  const { app, page, api } = launched
  const experiment = quick(undefined, { name: 'Small', split: { folds: 1 } })
  const { id } = await api.startRun(experiment)
  await page.getByRole('link', { name: 'Small' }).click()
  await expectStatus(page, 'finished')
  const dialog = page.getByRole('dialog')

  await page.getByRole('button', { name: 'More', exact: true }).click()
  expect((await saveBy(launched, 'Save splits', 'menuitem')).toString()).toBe(await api.readSplits({ id }))

  const out = scratch()
  await page.getByRole('button', { name: 'Export…' }).click()
  await dialog.getByLabel('In the folder').fill(out)
  await cancelWhileFrozen(launched, 'Foldwise export', 'Export')

  await page.getByRole('button', { name: 'Predict…' }).click()
  await dialog.getByLabel('Data').fill(experiment.data.path)
  await cancelWhileFrozen(launched, 'Foldwise predict', 'Predict')

  await menuItem(app, 'Import…')
  await dialog.getByLabel('File or folder').fill(fileWith('log.csv', 'epoch,loss\n0,1\n'))
  await cancelWhileFrozen(launched, 'Foldwise importer', 'Import')

  const temporary = () =>
    readdirSync(join(home, 'owners'), { recursive: true }).filter((path) => /(import|predict)-/.test(path))
  await expect.poll(temporary).toEqual([])
  expect(readdirSync(out)).toEqual([])
  expect((await api.listRuns({})).total).toBe(1)

  const endless = await api.startRun({ ...experiment, train: { steps: 1e8 } })
  await expect.poll(() => pidsOf(app, 'Foldwise trainer')).toHaveLength(1)
  const others = [...(await pidsOf(app, 'Foldwise trainer')), ...(await pidsOf(app, 'Foldwise worker'))]
  const [service] = await pidsOf(app, 'Foldwise service')
  process.kill(service, 'SIGKILL')
  await expect.poll(() => app.evaluate(() => globalThis.asked?.detail)).toContain('SIGKILL')
  expect(others.filter(isRunning)).toEqual([])
  expect((await api.readRun({ id: endless.id })).status).toBe('interrupted')
  await api.resumeRun({ id: endless.id })
  await expect.poll(() => pidsOf(app, 'Foldwise trainer')).toHaveLength(1)
})
