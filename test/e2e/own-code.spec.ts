import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '@playwright/test'
import { violationsOn } from '../support/axe'
import { csvRows, fileWith } from '../support/data'
import { scratch } from '../support/setting'
import { pickFolder, useDesktop } from './desktop'
import { errorsOf, expectStatus, goTo, unfold } from './flow'

const launch = useDesktop()

test('aligned samples and their folds go out from New run, and predictions come back @slow', async () => {
  const desktop = await launch()
  const { page } = desktop
  const errors = errorsOf(page)
  await pickFolder(desktop)
  await unfold(page, 'Preprocessing and augmentation')
  await page.getByLabel('Alignment', { exact: true }).selectOption('riemannian')
  const launching = page.getByRole('region', { name: 'Before launch' })
  await expect(launching.getByRole('note')).toContainText('Each subject is aligned by all of its own samples')
  await expect(page.getByLabel('Align each')).toBeVisible()
  await expect(page.getByRole('img', { name: /^After/ })).toBeVisible()

  const dialog = page.getByRole('dialog')
  const parent = scratch()
  await unfold(page, 'Other ways to run')
  await page.getByRole('button', { name: 'Write folds and samples…' }).click()
  await dialog.getByLabel('In the folder').fill(parent)
  expect(await violationsOn(page)).toEqual([])
  await dialog.getByRole('button', { name: 'Save' }).click()
  await expect(dialog.getByRole('status')).toContainText('Applied: Riemannian re-centring of each subject.')
  await page.keyboard.press('Escape')

  const folder = join(parent, 'windows')
  const rows = csvRows(readFileSync(join(folder, 'samples.csv'), 'utf8')).map(
    ({ sample, label }) => `${sample},${label}`,
  )
  await goTo(page, 'Runs')
  await page.getByRole('button', { name: 'Import…' }).click()
  await dialog.getByLabel('File or folder').fill(fileWith('theirs.csv', ['sample,predicted', ...rows].join('\n')))
  await dialog.getByLabel('made on the folds of').selectOption('an experiment')
  await dialog.getByLabel("The experiment's file").fill(folder)
  expect(await violationsOn(page)).toEqual([])
  await dialog.getByRole('button', { name: /^Import$/ }).click()
  await expectStatus(page, 'finished')
  await expect(page.getByRole('region', { name: 'Summary' })).toContainText('1.000')
  expect(errors).toEqual([])
})
