import { expect, test } from '@playwright/test'
import { violationsOn } from '../support/axe'
import { commandLine } from '../support/cli'
import { plantedData } from '../support/planted'
import { useDesktop } from './desktop'
import { errorsOf } from './flow'

const launch = useDesktop()

test('a run is explained, and its samples are stepped through', { tag: '@slow' }, async () => {
  const cli = commandLine()
  const { id } = await cli.train({ data: plantedData(), split: { folds: 2 }, model: { name: 'features' } })
  const { page } = await launch(cli.home)
  const errors = errorsOf(page)
  await page.evaluate((hash) => (location.hash = hash), `#/runs/${id}`)
  await page.getByRole('tab', { name: 'Explain' }).click()
  await page.getByRole('button', { name: 'Explain' }).click()
  const channels = page.getByRole('table', { name: 'Drop in accuracy by channel' })
  await expect(channels.getByRole('rowheader').first()).toHaveText('3', { timeout: 60_000 })
  await expect(page.getByText(/suffers most without channel 3 .* band 13–30 Hz/)).toBeVisible()

  const sample = page.getByRole('region', { name: 'One sample' })
  await expect(sample).toContainText('Sample 0, of group 0, labelled 0')
  await sample.getByRole('button', { name: 'Next' }).click()
  await expect(sample).toContainText('Sample 1, of group 0, labelled 1')
  await expect(sample.getByRole('img', { name: /^Channel 3: the loss rises most without 0\.(5|625)–/ })).toBeVisible()
  expect(await violationsOn(page)).toEqual([])
  await sample.getByLabel('Sample', { exact: true }).fill('500')
  await expect(sample.getByRole('alert')).toContainText('Type a whole number from 0 to')

  await page.getByRole('tab', { name: 'Results' }).click()
  await page.getByRole('tab', { name: 'Explain' }).click()
  await expect(channels).toBeVisible()
  await page.getByLabel('Show the loss').check()
  await expect(page.getByRole('table', { name: 'Rise in loss by channel' })).toBeVisible()
  expect(errors).toEqual([])
})
