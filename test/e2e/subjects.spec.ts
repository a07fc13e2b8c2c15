import { expect, test } from '@playwright/test'
import { violationsOn } from '../support/axe'
import { clinicTable } from '../support/clinic'
import { useDesktop } from './desktop'
import { errorsOf, expectStatus, goTo, unfold } from './flow'

const launch = useDesktop()

test('a study of patients leads with their score, and each opens onto their samples @slow', async () => {
  const { page, answerDialogWith } = await launch()
  const errors = errorsOf(page)
  await goTo(page, 'New run')
  await answerDialogWith(clinicTable({ illEvery: 5 }))
  await page.getByRole('button', { name: 'Choose file…' }).click()
  await unfold(page, 'Settings')
  await page.getByLabel('Model', { exact: true }).selectOption('ridge')
  await page.getByRole('button', { name: 'Start' }).click()
  await expectStatus(page, 'finished')
  await expect(page.getByRole('region', { name: 'Summary' })).toContainText('Held-out AUC over 24 subjects')

  await page.getByRole('tab', { name: 'Results' }).click()
  const scores = page.getByRole('table', { name: 'Scores with their intervals' })
  await expect(page.getByText(/A threshold decides.* win\. \d+ of 24/)).toBeVisible()
  const scoreOf = (name) => scores.getByRole('row', { name }).getByRole('cell').first()
  const specificity = await scoreOf('Specificity').innerText()
  await expect(scoreOf('Sensitivity')).not.toHaveText(specificity)
  await page.getByLabel('Positive class').selectOption('HC')
  await expect(scoreOf('Sensitivity')).toHaveText(specificity)
  expect(await violationsOn(page)).toEqual([])

  await page.getByRole('table', { name: 'Each subject' }).getByRole('button').first().press('Enter')
  await expect(page.getByRole('dialog').getByRole('figure')).toHaveCount(6)
  expect(errors).toEqual([])
})
