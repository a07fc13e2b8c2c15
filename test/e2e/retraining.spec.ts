import { expect, test } from '@playwright/test'
import { violationsOn } from '../support/axe'
import { commandLine } from '../support/cli'
import { driftingStudy, tableOf } from '../support/drifting-studies'
import { useDesktop } from './desktop'
import { errorsOf } from './flow'

const launch = useDesktop()

test('a run is tested against chance, stopped and taken up, and gets a learning curve', { tag: '@slow' }, async () => {
  const cli = commandLine()
  const path = tableOf(driftingStudy('a label for each subject', 0, 8))
  await cli.train({ name: 'patients', data: { path }, model: { name: 'ridge' }, split: { folds: 3 } })
  const { page } = await launch(cli.home)
  const errors = errorsOf(page)
  await page.getByRole('link', { name: 'patients' }).click()
  await page.getByRole('tab', { name: 'Chance and size' }).click()

  const chance = page.getByRole('region', { name: 'Is it better than chance?' })
  await expect(chance.getByRole('combobox', { name: 'Score' })).toHaveValue('auc')
  await chance.getByRole('spinbutton', { name: 'Shuffles' }).fill('9999')
  await chance.getByRole('spinbutton', { name: 'Shuffles' }).press('Enter')
  await expect(chance).toContainText('of 9,999 shuffles done')
  await page.getByRole('tab', { name: 'Details' }).click()
  await page.getByRole('tab', { name: 'Chance and size' }).click()
  await expect(chance).toContainText('so far, after')
  await chance.getByRole('button', { name: 'Stop' }).click()
  await expect(chance.getByRole('button', { name: 'Go on' })).toBeEnabled()
  await expect(chance).toContainText('shuffled among 20 subjects')
  await expect(chance.getByRole('img', { name: 'Scores on shuffled labels' })).toBeVisible()

  const size = page.getByRole('region', { name: 'Should I record more?' })
  await size.getByLabel('Subsets a size').fill('2')
  await size.getByRole('button', { name: 'Draw the curve' }).click()
  await expect(size).toContainText('in training, the AUC by subject went from')
  await expect(size.getByRole('columnheader', { name: 'Training subjects' })).toBeVisible()
  expect(await violationsOn(page)).toEqual([])
  expect(errors).toEqual([])
})
