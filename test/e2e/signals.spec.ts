import { copyFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '@playwright/test'
import { folderWith, npyFolder, sines } from '../support/data'
import { edfBytes } from '../support/edf'
import { ROOT } from '../support/setting'
import { menuItem, pickFolder, useDesktop } from './desktop'
import { errorsOf, expectStatus, goTo, unfold } from './flow'

const launch = useDesktop()

function recordings() {
  const files = ['a', 'b', 'c'].map((subject, seed) => {
    const noise = sines({ samples: 1, channels: 1, length: 1280, seed }).signals
    const values = noise.map((value, at) => value + Math.sin(at * (at < 640 ? 0.3 : 0.9)))
    const annotations = [
      [0, 10, 'rest'],
      [10, 10, 'move'],
    ]
    return [`sub-${subject}.edf`, edfBytes({ signals: [{ name: 'Cz', rate: 64, values }], annotations })]
  })
  return folderWith(Object.fromEntries(files))
}

test('recordings are cut, filtered, previewed and autoencoded', async () => {
  const { page, answerDialogWith } = await launch()
  const errors = errorsOf(page)
  await goTo(page, 'New run')
  await answerDialogWith(recordings())
  await page.getByRole('button', { name: 'Choose folder…' }).click()
  await expect(page.getByText('is a continuous recording').first()).toBeVisible()
  await page.getByLabel('Window', { exact: true }).fill('1')
  await unfold(page, 'Read it differently')
  await page.getByLabel('Subject pattern').fill('sub-{subject}')
  await expect(page.getByText(/^60 samples from 3 subjects, each .*64 points.* 2 classes/)).toBeVisible()

  await unfold(page, 'Preprocessing and augmentation')
  await page.getByLabel('Filter', { exact: true }).selectOption('iir')
  await page.getByLabel('Bands', { exact: true }).fill('2, 15')
  await page.getByLabel('Crop', { exact: true }).fill('48')
  await expect(page.getByText(/The model gets .*48 points/)).toBeVisible()
  await unfold(page, 'Settings')
  await page.getByLabel('Task', { exact: true }).selectOption('autoencode')
  await page.getByLabel('Epochs', { exact: true }).fill('20')
  await page.getByRole('button', { name: 'Start' }).click()
  await expectStatus(page, 'finished')
  await expect(page.getByRole('region', { name: 'Summary' })).toContainText('Held-out mean squared error')
  await page.getByRole('tab', { name: 'Reconstructions' }).click()
  await expect(page.getByRole('slider')).toBeVisible()
  await page.getByRole('tab', { name: 'Results' }).click()
  await expect(page.getByRole('img', { name: /^Codes by label/ })).toBeVisible()
  await expect(page.getByRole('img', { name: /^Sample/ })).toHaveCount(12)
  expect(errors).toEqual([])
})

test(
  "an experiment's code waits for consent, and one click compares adaptation with the source alone",
  { tag: '@slow' },
  async () => {
    const { app, page, answerDialogWith } = await launch()
    const errors = errorsOf(page)
    const experiment = {
      task: 'adapt',
      data: { path: npyFolder() },
      code: 'mine.ts',
      split: { folds: 2 },
      train: { epochs: 4 },
    }
    const folder = folderWith({ 'theirs.yaml': JSON.stringify(experiment) })
    copyFileSync(join(ROOT, 'examples', 'own-code.ts'), join(folder, 'mine.ts'))
    await answerDialogWith(join(folder, 'theirs.yaml'))
    await menuItem(app, 'Open experiment…')
    await expect(page.getByRole('region', { name: 'Code to allow' })).toContainText('export const model')
    await expect(page.getByRole('button', { name: 'Start' })).toBeDisabled()
    await page.getByRole('button', { name: 'Allow this code to run' }).click()
    await page.getByRole('button', { name: 'Start' }).click()
    await expectStatus(page, 'finished')
    await page.getByRole('tab', { name: 'Curves' }).click()
    await expect(page.getByRole('img', { name: /^Domain loss, on the target/ })).toBeVisible()
    await page.getByRole('button', { name: 'Compare with source only' }).click()
    await expect(page.getByRole('heading', { name: 'Compare' })).toBeVisible()
    await expect(page.getByText(/cannot tell|is better|practically/).first()).toBeVisible({ timeout: 60_000 })
    expect(errors).toEqual([])
  },
)

test(
  'a change of task drops class weights that it cannot use, and an error is sorted lowest first',
  { tag: '@slow' },
  async () => {
    const desktop = await launch()
    const { page } = desktop
    await pickFolder(desktop)
    await unfold(page, 'Settings')
    await page.getByText('Advanced settings').click()
    await page.getByLabel('Class weights').check()
    await page.getByLabel('Task', { exact: true }).selectOption('autoencode')
    await expect(page.getByRole('button', { name: 'Start' })).toBeEnabled()
    await page.getByLabel('Epochs', { exact: true }).fill('1')
    await page.getByRole('button', { name: 'Start' }).click()
    await expectStatus(page, 'finished')

    await goTo(page, 'Runs')
    await page.getByRole('button', { name: /^Columns/ }).click()
    await page.getByRole('dialog').getByLabel('Mean squared error').check()
    await page.keyboard.press('Escape')
    const heading = page.getByRole('columnheader', { name: 'Mean squared error' })
    await heading.getByRole('button').click()
    await expect(heading).toHaveAttribute('aria-sort', 'ascending')
  },
)
