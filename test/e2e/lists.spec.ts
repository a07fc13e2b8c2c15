import { expect, test } from '@playwright/test'
import { storedBy } from '../support/releases'
import { useDesktop } from './desktop'

const launch = useDesktop()

test('ticks and the focus stay with their runs through a live update, a reload and an Undo @slow', async () => {
  const { page, api } = await launch(storedBy('0.1.0').home)
  const { runs } = await api.listRuns({})
  for (const [place, { id }] of runs.entries()) await api.annotateRun({ id, name: `run ${4 * place}` })
  await page.evaluate(() => (location.hash = '/runs'))
  await page.getByRole('button', { name: 'Name', exact: true }).click()
  const links = page.locator('tbody th a:first-child')
  await expect(links).toHaveText(runs.map((_, place) => `run ${4 * place}`))

  const box = (name) => page.getByRole('checkbox', { name: `Select ${name}`, exact: true })
  await box('run 4').focus()
  for (const key of ['Space', 'ArrowDown', 'ArrowDown', 'Shift+Space']) await page.keyboard.press(key)
  await expect(page.getByText('3 ticked')).toBeVisible()

  await api.annotateRun({ id: runs[3].id, name: 'run 100' })
  await expect(links.last()).toHaveText('run 100')
  await expect(box('run 100')).toBeFocused()
  await expect(box('run 16')).not.toBeChecked()

  await page.reload()
  await expect(box('run 100')).toBeChecked()
  expect(await page.locator('.list').evaluate((card) => card.scrollWidth - card.clientWidth)).toBe(0)

  await page.getByRole('button', { name: 'Delete…' }).click()
  await page.getByRole('button', { name: 'Delete', exact: true }).click()
  await expect(links).toHaveCount(runs.length - 3)
  await expect(page.getByRole('button', { name: 'Undo' })).toBeFocused()
  await page.keyboard.press('Enter')
  await expect(links).toHaveCount(runs.length)
})
