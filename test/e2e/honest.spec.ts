import { expect, test } from '@playwright/test'
import { range } from '#shared/arrays'
import { randomFor } from '#shared/random'
import { commandLine } from '../support/cli'
import { fileWith, npyFolder, sines } from '../support/data'
import { useDesktop } from './desktop'
import { errorsOf, expectStatus, goTo, start, unfold } from './flow'

const launch = useDesktop()

test('a role can be changed, and a score that then leaks is marked', async () => {
  const random = randomFor('window')
  const rows = range(60).map((row) => [1 + (row % 10), row % 2, row % 2, random.normal(), random.normal()])
  const { page, answerDialogWith } = await launch()
  const errors = errorsOf(page)
  await goTo(page, 'New run')
  await answerDialogWith(fileWith('a.csv', ['subj,label,label_id,rms,zc', ...rows].join('\n')))
  await page.getByRole('button', { name: 'Choose file…' }).click()
  await unfold(page, 'How it was read')
  await expect(page.getByLabel('Role of subj')).toHaveValue('subject')
  await expect(page.getByLabel('Role of label_id')).toHaveValue('ignored')
  await expect(page.getByText(/from 10 subjects.*2 classes/)).toBeVisible()

  await page.getByLabel('Role of subj').selectOption('ignored')
  await expect(page.getByRole('note')).toContainText('both trained on and scored')
  await start(page, 'Without subjects', 2)
  await expectStatus(page, 'finished')
  await expect(page.getByRole('region', { name: 'Summary' })).toContainText(
    /leaky.*Chance0\.500.*will not hold for new data/,
  )
  await goTo(page, 'Runs')
  await expect(page.getByRole('row', { name: /Without subjects/ })).toContainText(/leaky.*chance 0\.500/)
  expect(errors).toEqual([])
})

test(
  'two models on one test set are repeated at a click, and only then is a method better',
  { tag: '@slow' },
  async () => {
    const cli = commandLine()
    const data = { path: npyFolder(sines({ groups: 0 })), test: npyFolder(sines({ groups: 0, seed: 1 })) }
    for (const [name, lr] of Object.entries({ Slow: 1e-7, Quick: 1e-2 })) {
      await cli.train({ name, data, model: { name: 'mlp' }, split: { folds: 1 }, train: { epochs: 4, lr } })
    }
    const { page } = await launch(cli.home)
    for (const name of ['Slow', 'Quick']) await page.getByLabel(`Select ${name}`).check()
    await page.getByRole('button', { name: 'Compare' }).click()
    await expect(page.getByRole('status').first()).toContainText('These two trained models differ')
    await expect(page.getByRole('img', { name: /^Training accuracy/ })).toBeVisible()
    await expect(page.getByText('Soft Dice')).toHaveCount(0)
    await page.getByRole('button', { name: 'Train each 5 times' }).click()
    await expect(page.getByRole('status').first()).toContainText('"Quick × 5" is better than "Slow × 5"', {
      timeout: 60_000,
    })
  },
)
