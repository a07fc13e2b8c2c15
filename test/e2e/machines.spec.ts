import { expect, test } from '@playwright/test'
import { violationsOn } from '../support/axe'
import { lacksNative, scratch, until } from '../support/setting'
import { lacksSlurm, startSlurm } from '../support/slurm'
import { pickFolder, useDesktop } from './desktop'
import { expectStatus, goTo, start, unfold } from './flow'

const launch = useDesktop()
test.skip(lacksNative() || lacksSlurm())
let slurm
test.beforeAll(async () => void (slurm = await startSlurm()))
test.afterAll(() => slurm?.stop())

test(
  'a run is sent to Slurm from the window, and is found finished after the app was closed',
  { tag: '@slow' },
  async () => {
    const home = scratch()
    const first = await launch(home, slurm.env)
    await pickFolder(first)
    await unfold(first.page, 'Settings', 'The plan in detail')
    await first.page.getByLabel('Run on').selectOption('slurm')
    await first.page.getByLabel('Folds', { exact: true }).fill('2')
    await first.page.getByLabel('Partition').fill('mian')
    await expect(first.page.getByRole('alert')).toContainText('Slurm has no partition "mian"')
    await first.page.getByLabel('Partition').fill('main')
    await expect(first.page.getByText(/on Slurm, up to 2 folds at once/)).toBeVisible()
    expect(await violationsOn(first.page)).toEqual([])
    await start(first.page, 'Away', 30)
    await first.app.close()
    await until('the jobs to end', () => slurm.jobs().length === 0)

    const { page } = await launch(home, slurm.env)
    await goTo(page, 'Runs')
    await page.getByRole('link', { name: 'Away' }).click()
    await expectStatus(page, 'finished')
    await expect(page.locator('header')).toContainText('CPU on Slurm')
    expect(await violationsOn(page)).toEqual([])
  },
)
