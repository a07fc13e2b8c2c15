import { expect, test } from '@playwright/test'
import { pickFolder, useDesktop } from './desktop'
import { errorsOf, expectStatus, unfold } from './flow'

const launch = useDesktop()

test('Start gives a blend, whose members can be compared and opened alone', async () => {
  const desktop = await launch()
  const { page } = desktop
  const errors = errorsOf(page)
  await pickFolder(desktop)
  await unfold(page, 'Settings')
  await page.getByLabel('Folds', { exact: true }).fill('2')
  await expect(page.getByLabel('Epochs', { exact: true })).toBeHidden()
  await page.getByRole('button', { name: 'Start' }).click()
  await expectStatus(page, 'finished')
  await expect(page.getByRole('tab')).toHaveText(['Results', 'Members', 'Explain', 'Chance and size', 'Details', 'Log'])
  await page.getByRole('tab', { name: 'Members' }).click()
  const members = page.getByRole('table', { name: 'Members' })
  const score = await page
    .getByRole('region', { name: 'Summary' })
    .getByText(/^\d\.\d{3} ± /)
    .innerText()
  await expect(members.getByRole('row', { name: /The blend/ })).toContainText(score)

  await page.getByRole('button', { name: 'Compare the members' }).click()
  await expect(page.getByRole('link', { name: /^multirocket_hydra on / }).first()).toBeVisible()
  await page.goBack()
  await page.getByRole('button', { name: 'Open alone: quant' }).click()
  await expect(page.getByRole('heading', { name: /^quant on / })).toBeVisible()
  await expect(page.getByRole('tab')).toHaveText(['Results', 'Explain', 'Chance and size', 'Details', 'Log'])
  expect(errors).toEqual([])
})

test('Try them all runs the networks too, and ends in Compare', { tag: '@slow' }, async () => {
  test.slow()
  const desktop = await launch()
  const { page } = desktop
  const errors = errorsOf(page)
  await pickFolder(desktop)
  await unfold(page, 'Settings', 'Other ways to run')
  await page.getByLabel('Folds', { exact: true }).fill('2')
  await page.getByRole('button', { name: 'Try them all' }).click()
  await expect(page.getByRole('heading', { name: 'Compare' })).toBeVisible({ timeout: 240_000 })
  for (const model of ['auto', 'minirocket', 'tangent', 'fcn', 'inception_time']) {
    await expect(page.getByRole('link', { name: model }).first()).toBeVisible()
  }
  expect(errors).toEqual([])
})
