// The app's own WebGPU, which is Chromium's. In CI that has only the software adapter that it brings.
import { expect, test } from '@playwright/test'
import { isActive } from '#shared/runs/run'
import { violationsOn } from '../support/axe'
import { npyFolder, sines } from '../support/data'
import { childrenOf, isRunning } from '../support/processes'
import { hashesOf } from '../support/runs'
import { useDesktop } from './desktop'
import { expectStatus, goTo } from './flow'

const launch = useDesktop()
const LONG = { timeout: 240_000 }

test('the app trains on WebGPU, and loses nothing with its GPU', { tag: '@slow' }, async () => {
  test.setTimeout(600_000)
  const { app, page, api } = await launch()
  await goTo(page, 'System')
  await expect(page.getByText(/SwiftShader.*\(software\)/)).toBeVisible({ timeout: 60_000 })
  expect(await violationsOn(page)).toEqual([])

  const experiment = {
    data: { path: npyFolder(sines({ samples: 36 })) },
    model: { name: 'mlp' },
    split: { folds: 1 },
    train: { steps: 60, batch: 8, select: 'last' },
    checkpoints: { every: '2 steps' },
    runtime: { backend: 'webgpu' },
  }
  async function ended(id) {
    await expect.poll(async () => isActive((await api.readRun({ id })).status), LONG).toBe(false)
    return api.readRun({ id })
  }
  async function hosts() {
    const all = await app.evaluate((electron) => electron.app.getAppMetrics())
    return all.filter(({ name = '' }) => name.startsWith('Foldwise trainer')).flatMap(({ pid }) => childrenOf(pid))
  }
  const whole = await ended((await api.startRun(experiment)).id)
  expect(whole).toMatchObject({ status: 'finished', runtime: { backend: 'webgpu', adapter: expect.any(String) } })
  expect(whole.summary.accuracy.mean).toBeGreaterThan(0.8)

  const { id } = await api.startRun({ ...experiment, name: 'Cut off' })
  await expect
    .poll(async () => (await api.listCheckpoints({ id })).length, { ...LONG, intervals: [50] })
    .toBeGreaterThan(0)
  const [host] = await hosts()
  process.kill(host, 'SIGKILL')
  expect((await ended(id)).error).toMatch(/The GPU was lost.* Resume the run/)

  await goTo(page, 'Runs')
  await page.getByRole('link', { name: 'Cut off' }).click()
  await page.getByRole('button', { name: 'Resume' }).click()
  await page.getByRole('dialog').getByRole('button', { name: 'Resume' }).click()
  await expect.poll(hosts, { intervals: [50] }).toHaveLength(1)
  const [second] = await hosts()
  await expect.poll(async () => (await api.readRun({ id })).status, LONG).toBe('finished')
  await expectStatus(page, 'finished')
  expect(hashesOf(await ended(id))).toEqual(hashesOf(whole))
  await expect.poll(() => isRunning(second)).toBe(false)
})
