import { expect, test } from '@playwright/test'
import { multilabelTable } from '../support/data'
import { useDesktop } from './desktop'
import { errorsOf, expectStatus, expectTask, goTo, unfold } from './flow'

const launch = useDesktop()

test('from cells of several labels to the scores and curves of each', async () => {
  const { page, answerDialogWith } = await launch()
  const errors = errorsOf(page)
  const path = multilabelTable()
  await goTo(page, 'New run')
  await answerDialogWith(path)
  await page.getByRole('button', { name: 'Choose file…' }).click()
  await unfold(page, 'Settings')
  await expectTask(page, 'multilabel')
  await page.getByLabel('Folds', { exact: true }).fill('2')
  await page.getByRole('button', { name: 'Start' }).click()
  await expectStatus(page, 'finished')
  await expect(page.getByRole('region', { name: 'Summary' })).toContainText('Held-out AUC')

  await page.getByRole('tab', { name: 'Results' }).click()
  await expect(page.getByRole('heading', { name: 'ROC of each label' })).toBeVisible()
  await expect(page.getByRole('table', { name: 'Scores by label' }).getByRole('rowheader')).toHaveText([
    'AF',
    'LBBB',
    'PVC',
  ])
  expect(errors).toEqual([])
})
