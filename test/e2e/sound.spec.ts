import { expect, test } from '@playwright/test'
import { violationsOn } from '../support/axe'
import { spokenWords } from '../support/sounds'
import { useDesktop } from './desktop'
import { errorsOf, expectStatus, goTo, unfold } from './flow'

const launch = useDesktop()

test(
  'clips side by side get a class from their names, a log-mel spectrum and folds by speaker',
  { tag: '@slow' },
  async () => {
    const { page, answerDialogWith } = await launch()
    const errors = errorsOf(page)
    await goTo(page, 'New run')
    await answerDialogWith(spokenWords({ isFlat: true }))
    await page.getByRole('button', { name: 'Choose folder…' }).click()
    await page.getByRole('button', { name: /2 classes: rise, sink/ }).click()
    await expect(page.getByText(/^24 samples from 4 subjects, each .*1,920 points.* 2 classes/)).toBeVisible()
    await expect(page.getByRole('img', { name: /^Log-mel spectrum of sample/ })).toHaveCount(4)
    await unfold(page, 'Preprocessing and augmentation')
    await expect(page.getByText('The model gets 40 channels of 25 points.')).toBeVisible()
    expect(await violationsOn(page)).toEqual([])

    const spectrum = page.getByRole('combobox', { name: 'Spectrum' })
    await spectrum.selectOption('none')
    await expect(page.getByText('The model gets 1 channel of 1,920 points.')).toBeVisible()
    await spectrum.selectOption('mel')
    await page.getByLabel('Mel bands').fill('16')
    await expect(page.getByText('The model gets 16 channels of 25 points.')).toBeVisible()
    await unfold(page, 'Settings')
    await page.getByLabel('Model', { exact: true }).selectOption('minirocket')
    await page.getByRole('button', { name: 'Start' }).click()
    await expectStatus(page, 'finished')
    expect(errors).toEqual([])
  },
)
