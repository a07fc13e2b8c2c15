import { expect, test } from '@playwright/test'
import { labelledTable } from '../support/data'
import { useDesktop } from './desktop'
import { errorsOf, expectStatus, expectTask, goTo, unfold } from './flow'

const launch = useDesktop()

test('from a table of measurements to the plots of a regression', async () => {
  const { page, answerDialogWith } = await launch()
  const errors = errorsOf(page)
  const path = labelledTable('target', (random) => {
    const level = random.normal()
    return { cells: [(70 + 15 * level).toFixed(2)], levels: [level, -level, 0] }
  })
  await goTo(page, 'New run')
  await answerDialogWith(path)
  await page.getByRole('button', { name: 'Choose file…' }).click()
  await unfold(page, 'Settings')
  await expectTask(page, 'regress')
  await page.getByLabel('Folds', { exact: true }).fill('2')
  await page.getByRole('button', { name: 'Start' }).click()
  await expectStatus(page, 'finished')
  await expect(page.getByRole('region', { name: 'Summary' })).toContainText('Held-out RMSE')

  await page.getByRole('tab', { name: 'Results' }).click()
  await expect(page.getByText('95% limits of agreement')).toBeVisible()
  for (const title of ['Predicted against true', 'Residuals', 'Bland-Altman']) {
    await expect(page.getByRole('heading', { name: title })).toBeVisible()
  }
  await expect(page.getByRole('table', { name: 'Scores by group' })).toContainText('RMSE')
  expect(errors).toEqual([])
})
