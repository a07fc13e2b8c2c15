import { expect, test } from '@playwright/test'
import { range } from '#shared/arrays'
import { violationsOn } from '../support/axe'
import { fileWith } from '../support/data'
import { xlsxBytes } from '../support/writers/xlsx'
import { useDesktop } from './desktop'
import { errorsOf, expectStatus, goTo, unfold } from './flow'

const launch = useDesktop()

const tableOf = (rows) => [
  ['Gait study'],
  [],
  ['subject', 'label', ...range(16).map((point) => `t${point}`)],
  ...range(rows).map((row) => [
    `S${row % 5}`,
    ['walk', 'run'][row % 2],
    ...range(16).map((point) => (row % 2) + Math.sin(row * row + point * row + point)),
  ]),
]

test('a sheet of a workbook is chosen and trained on', { tag: '@slow' }, async () => {
  const { page, answerDialogWith } = await launch()
  const errors = errorsOf(page)
  await goTo(page, 'New run')
  await answerDialogWith(fileWith('study.xlsx', xlsxBytes({ Pilot: tableOf(10), 2024: tableOf(40) })))
  await page.getByRole('button', { name: 'Choose file…' }).click()
  const sheet = page.getByRole('button', { name: '2024 40 rows × 18 columns' })
  await expect(sheet).toBeVisible()
  expect(await violationsOn(page)).toEqual([])
  await sheet.click()
  await expect(page.getByText(/^40 samples from 5 subjects, each .*16 points.* 2 classes/)).toBeVisible()
  await unfold(page, 'Settings')
  await page.getByLabel('Model', { exact: true }).selectOption('minirocket')
  await page.getByRole('button', { name: 'Start' }).click()
  await expectStatus(page, 'finished')
  expect(errors).toEqual([])
})
