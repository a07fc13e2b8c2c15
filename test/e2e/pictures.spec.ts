import { expect, test } from '@playwright/test'
import { violationsOn } from '../support/axe'
import { folderWith } from '../support/data'
import { redAndBlue } from '../support/writers/pictures'
import { useDesktop } from './desktop'
import { errorsOf, expectStatus, goTo, unfold } from './flow'

const launch = useDesktop()

async function expectBlue(canvas) {
  const colourOf = (own) => [...own.getContext('2d').getImageData(3, 3, 1, 1).data]
  await expect
    .poll(async () => (await canvas.evaluate(colourOf)).map((level) => level > 128))
    .toEqual([false, false, true, true])
}

test('a folder of pictures is trained on, and keeps its colours in every view', { tag: '@slow' }, async () => {
  const { page, answerDialogWith } = await launch()
  const errors = errorsOf(page)
  await goTo(page, 'New run')
  await answerDialogWith(folderWith(redAndBlue(24)))
  await page.getByRole('button', { name: 'Choose folder…' }).click()
  await expectBlue(page.getByRole('img', { name: 'Sample 0', exact: true }))
  await unfold(page, 'Settings')
  await page.getByLabel('Folds', { exact: true }).fill('2')
  await page.getByLabel('Epochs', { exact: true }).fill('10')
  expect(await violationsOn(page)).toEqual([])
  await page.getByRole('button', { name: 'Start' }).click()
  await expectStatus(page, 'finished')

  await page.getByRole('tab', { name: 'Results' }).click()
  await page.getByRole('button', { name: /of blue predicted as blue/ }).click()
  await expectBlue(page.getByRole('dialog').getByRole('img').first())
  await page.keyboard.press('Escape')

  await page.getByRole('tab', { name: 'Explain' }).click()
  await page.getByRole('button', { name: 'Explain' }).click()
  const sample = page.getByRole('img', { name: 'The sample in colour' })
  await sample.waitFor({ timeout: 60_000 })
  await expectBlue(sample)
  expect(await violationsOn(page)).toEqual([])
  expect(errors).toEqual([])
})
