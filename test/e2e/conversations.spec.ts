import { expect, test } from '@playwright/test'
import { orders, sesOf } from '../support/conversations'
import { fileWith } from '../support/data'
import { useDesktop } from './desktop'
import { errorsOf, expectStatus, expectTask, goTo, unfold } from './flow'

const launch = useDesktop()

test('from a file of conversations to suggestions', async () => {
  const { page, answerDialogWith } = await launch()
  const errors = errorsOf(page)
  await goTo(page, 'New run')
  await answerDialogWith(fileWith('orders.ses', sesOf(orders(200))))
  await page.getByRole('button', { name: 'Choose file…' }).click()
  await expect(page.getByText('for table 1 , one latte', { exact: true })).toBeVisible()
  await unfold(page, 'Settings')
  await expectTask(page, 'suggest')
  await page.getByLabel('Folds', { exact: true }).fill('2')
  await page.getByLabel('Epochs', { exact: true }).fill('40')
  await page.getByRole('button', { name: 'Start' }).click()
  await expectStatus(page, 'finished')
  await expect(page.getByRole('region', { name: 'Summary' })).toContainText('Held-out bits a token')
  await page.getByRole('tab', { name: 'Samples' }).click()
  await expect(page.getByText('Drawn', { exact: true })).toHaveCount(3)

  await page.getByRole('tab', { name: 'Suggest' }).click()
  await page.getByLabel('The turns so far').fill('For table 3, one tea')
  await page.getByRole('button', { name: 'Suggest' }).click()
  const best = page.getByRole('table', { name: 'Suggestions' }).getByRole('button').first()
  await expect(best).toHaveText('is that all ?')
  await best.click()
  await expect(best).toHaveText('yes')
  expect(errors).toEqual([])
})
