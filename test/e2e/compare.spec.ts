import { expect, test } from '@playwright/test'
import { formatP, formatScore } from '#shared/format'
import { commandLine } from '../support/cli'
import { npyFolder, sines } from '../support/data'
import { useDesktop } from './desktop'
import { errorsOf } from './flow'

const launch = useDesktop()

test('ticked runs are compared in the window, with the figures that compare gives', async () => {
  const cli = commandLine()
  const path = npyFolder(sines({ noise: 1.5 }))
  const ids = []
  for (const [name, lr] of Object.entries({ Slow: 1e-5, Quick: 3e-3 })) {
    ids.push(
      (await cli.train({ name, data: { path }, model: { name: 'mlp' }, train: { epochs: 8, batch: 16, lr } })).id,
    )
  }
  const { page } = await launch(cli.home)
  const errors = errorsOf(page)
  await page.getByLabel('Select Slow').check()
  await expect(page.getByRole('button', { name: 'Compare' })).toBeDisabled()
  await page.getByLabel('Select Quick').check()
  await page.getByRole('button', { name: 'Compare' }).click()

  const equalWithin = page.getByLabel('Equal within')
  for (const metric of ['accuracy', 'loss']) {
    await equalWithin.fill('0.5')
    await page.getByLabel(/^By/).selectOption(metric)
    await expect(equalWithin).toHaveValue('')
    const { verdict, pairs, margin } = await cli.json('compare', ...ids, '--metric', metric)
    const [{ difference, p, pHolm, worse, equal, better }] = pairs
    await expect(page.getByRole('status').first()).toHaveText(verdict)
    await expect(equalWithin).toHaveAttribute('placeholder', String(margin))
    await expect(page.getByRole('table', { name: 'Pairs' }).getByRole('cell')).toHaveText([
      formatScore(difference),
      / to /,
      ...[p, pHolm].map(formatP),
      ...[worse, equal, better].map(formatScore),
    ])
  }
  await expect(page.getByRole('table', { name: 'Settings that differ' }).getByRole('rowheader')).toHaveText([
    'train.lr',
  ])
  await expect(page.getByRole('table', { name: 'Accuracy by group' }).getByRole('rowheader')).toHaveCount(5)
  await expect(page.getByRole('img', { name: /^Sample/ })).toHaveCount(4)
  await page.getByLabel(/^Along/).selectOption('Seconds')
  await expect(page.getByRole('img', { name: /^Training loss/ })).toBeVisible()
  expect(errors).toEqual([])
})
