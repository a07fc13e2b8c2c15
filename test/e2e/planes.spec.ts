import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '@playwright/test'
import { range } from '#shared/arrays'
import { violationsOn } from '../support/axe'
import { folderWith } from '../support/data'
import { scratch } from '../support/setting'
import { COLOURS, discs, filesOf, imageOf, maskOf } from '../support/writers/masks'
import { useDesktop } from './desktop'
import { errorsOf, expectStatus, expectTask, goTo, unfold } from './flow'

const launch = useDesktop()

test('from a folder of pictures to their predicted masks', { tag: '@slow' }, async () => {
  const cases = range(4).map((seed) => discs(seed, 30, 32 + seed))
  const folder = folderWith(filesOf(cases.map((own) => [imageOf(own), maskOf(own, COLOURS)])))
  const { page, answerDialogWith } = await launch()
  const errors = errorsOf(page)
  await goTo(page, 'New run')
  await answerDialogWith(folder)
  await page.getByRole('button', { name: 'Choose folder…' }).click()
  const viewer = page.getByRole('group', { name: 'Image viewer' })
  await expect(viewer.getByRole('img')).toHaveCount(2)
  await expect(page.getByText('4 images, each 1 channel of about 30 x 34 pixels')).toBeVisible()
  await unfold(page, 'Settings')
  await expectTask(page, 'segment')
  await page.getByLabel('Step limit').fill('20')
  await page.getByLabel('Folds', { exact: true }).fill('2')
  await page.getByRole('button', { name: 'Start' }).click()
  await expectStatus(page, 'finished')

  await page.getByRole('tab', { name: 'Patches' }).click()
  await expect(page.getByRole('img', { name: 'Prediction' })).toBeVisible()
  await page.getByRole('tab', { name: 'Results' }).click()
  const rows = page.getByRole('table', { name: 'Images, worst first' }).getByRole('button')
  await rows.last().click()
  await expect(viewer.getByRole('img', { name: `${await rows.last().innerText()}: ` })).toHaveCount(4)
  await expect(viewer.getByRole('slider')).toHaveCount(0)
  await expect(page.getByRole('tabpanel')).not.toContainText(/volume|voxel|depth/i)
  expect(await violationsOn(page)).toEqual([])

  const saved = scratch()
  await page.getByRole('button', { name: 'Predict…' }).click()
  await page.getByLabel('Data', { exact: true }).fill(join(folder, 'images'))
  await page.getByLabel('Save in the folder').fill(saved)
  await page.getByLabel('As a new folder named').fill('new')
  await page.getByRole('dialog').getByRole('button', { name: 'Predict' }).click()
  await expect(page.getByRole('dialog').getByRole('status')).toContainText('Predicted 4 images')
  expect(readdirSync(join(saved, 'new'))).toEqual(range(4).map((index) => `${index}_predictions.png`))
  expect(errors).toEqual([])
})
