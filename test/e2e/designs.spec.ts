import { expect, test } from '@playwright/test'
import { range } from '#shared/arrays'
import { randomFor } from '#shared/random'
import { violationsOn } from '../support/axe'
import { fileWith } from '../support/data'
import { useDesktop } from './desktop'
import { errorsOf, expectStatus, goTo, unfold } from './flow'

const launch = useDesktop()

/** A synthetic study of twelve subjects on two days, with a ward that has only the patients. */
function study() {
  const random = randomFor('wards')
  const points = range(20)
  const rows = range(12 * 8).map((row) => {
    const subject = Math.floor(row / 8)
    const isPatient = subject % 2
    const facts = [isPatient ? 'patient' : 'control', isPatient ? '<b>ward</b>' : 'campus', 'FM'[(subject >> 1) % 2]]
    const signal = points.map(() => (isPatient + random.normal()).toFixed(3))
    return [`s${subject}`, 1 + (row % 2), ...facts, ...signal].join()
  })
  return fileWith('study.csv', [`subject,day,label,site,sex,${points.map((point) => `t${point}`)}`, ...rows].join('\n'))
}

test('a column is left out in turn, and the scores are given by each column @slow', async () => {
  const { page, answerDialogWith } = await launch()
  const errors = errorsOf(page)
  await goTo(page, 'New run')
  await answerDialogWith(study())
  await page.getByRole('button', { name: 'Choose file…' }).click()
  await expect(page.getByRole('note')).toContainText('Column "site" alone predicts the label')
  await unfold(page, 'Settings', 'The plan in detail')
  await page.getByLabel('Model', { exact: true }).selectOption('features')

  const plan = page.getByRole('table', { name: 'Samples in each fold' })
  await page.getByLabel('Split by').selectOption('session')
  await page.getByLabel('Hold out').fill('2')
  await expect(plan.getByRole('rowheader')).toHaveText(['Fold 0day 2'])
  await expect(page.getByRole('note')).toContainText('A model need only recognise them')

  await page.getByLabel('Split by').selectOption('column')
  await expect(page.getByLabel('Hold out')).toHaveValue('')
  await page.getByLabel('Split column').selectOption('sex')
  await expect(plan.getByRole('rowheader')).toHaveText(['Fold 0sex F', 'Fold 1sex M'])
  expect(await violationsOn(page)).toEqual([])
  await page.getByRole('button', { name: 'Start' }).click()
  await expectStatus(page, 'finished')
  await page.getByText('Show the folds').click()
  await expect(page.getByRole('region', { name: 'Folds' })).toContainText('sex M')

  await page.getByRole('tab', { name: 'Results' }).click()
  const card = page.getByRole('region', { name: 'Scores by column' })
  await expect(card.getByRole('note')).toContainText('Column "site" alone predicts the label')
  await expect(card.getByRole('rowheader')).toHaveText(['<b>ward</b>', 'campus'])
  await card.getByLabel('Column').selectOption('sex')
  await expect(card.getByRole('row', { name: /^F 6 48 / })).toBeVisible()
  await expect(card.getByRole('note')).toHaveCount(0)
  expect(await violationsOn(page)).toEqual([])
  expect(errors).toEqual([])
})
