import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '@playwright/test'
import { scratch } from '../support/setting'
import { volumeFolder } from '../support/volumes'
import { useDesktop } from './desktop'
import { errorsOf, expectStatus, expectTask, goTo, unfold } from './flow'

const launch = useDesktop()

const pixelsOf = (canvas) => canvas.evaluate((own) => own.toDataURL())

test('from a folder of volumes to the slice viewer', async () => {
  const { page, answerDialogWith } = await launch()
  const errors = errorsOf(page)
  await goTo(page, 'New run')
  await answerDialogWith(volumeFolder())
  await page.getByRole('button', { name: 'Choose folder…' }).click()
  const viewer = page.getByRole('group', { name: 'Slice viewer' })
  await expect(viewer.getByRole('img')).toHaveCount(3)
  await unfold(page, 'Settings')
  await expectTask(page, 'segment')
  await page.getByLabel('Step limit').fill('60')
  await page.getByLabel('Folds', { exact: true }).fill('2')
  await page.getByRole('button', { name: 'Start' }).click()
  await expectStatus(page, 'finished')
  await page.getByRole('tab', { name: 'Curves' }).click()
  await expect(page.getByRole('img', { name: /^Soft Dice, on training patches/ })).toBeVisible()

  await page.getByRole('tab', { name: 'Slices' }).click()
  const prediction = page.getByRole('img', { name: 'Prediction' })
  await expect(page.getByText('Step 60')).toBeVisible()
  const atEnd = await pixelsOf(prediction)
  await page.getByRole('slider').press('Home')
  await expect.poll(() => pixelsOf(prediction)).not.toBe(atEnd)

  await page.getByRole('tab', { name: 'Results' }).click()
  const cases = page.getByRole('table', { name: 'Volumes, worst first' }).getByRole('button')
  await expect(cases).toHaveCount(4)
  await cases.last().click()
  const name = await cases.last().innerText()
  await expect(viewer.getByRole('img', { name: `${name} at` })).toHaveCount(3)
  await viewer.getByRole('slider', { name: /^Depth/ }).fill('3')
  const slice = viewer.getByRole('img', { name: `${name} at depth 3` })
  const withErrors = await pixelsOf(slice)
  await viewer.getByLabel('Overlay').selectOption('Mask')
  await expect.poll(() => pixelsOf(slice)).not.toBe(withErrors)

  const folder = scratch()
  await page.getByRole('button', { name: 'Predict…' }).click()
  await page.getByLabel('Data', { exact: true }).fill(volumeFolder())
  await page.getByLabel('Save in the folder').fill(folder)
  await page.getByLabel('As a new folder named').fill('new')
  await page.getByRole('dialog').getByRole('button', { name: 'Predict' }).click()
  await expect(page.getByRole('dialog').getByRole('status')).toContainText('Predicted 4 volumes')
  expect(readdirSync(join(folder, 'new'))).toHaveLength(4)
  expect(errors).toEqual([])
})

test('a sweep on volumes starts with their own models', async () => {
  const { page, answerDialogWith } = await launch()
  await goTo(page, 'New run')
  await answerDialogWith(volumeFolder())
  await page.getByRole('button', { name: 'Choose folder…' }).click()
  await unfold(page, 'Settings', 'Sweep', 'The plan in detail')
  await expectTask(page, 'segment')
  await page.getByLabel('Vary a setting').selectOption('model.name')
  await expect(page.getByRole('list', { name: 'Trials' }).getByRole('listitem')).toContainText([
    'unet3d',
    'residual_unet3d',
  ])
  await expect(page.getByRole('checkbox', { name: 'fcn', exact: true })).toHaveCount(0)
})
