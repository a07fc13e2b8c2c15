import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '@playwright/test'
import { violationsOn } from '../support/axe'
import { commandLine } from '../support/cli'
import { quick } from '../support/runs'
import { scratch } from '../support/setting'
import { saveBy, useDesktop } from './desktop'
import { errorsOf } from './flow'

const launch = useDesktop()

test('charts and figures save as SVG for print, and a merge goes into the report', { tag: '@slow' }, async () => {
  const cli = commandLine()
  const { id } = await cli.train(quick(undefined, { name: 'Sines' }))
  const launched = await launch(cli.home)
  const { page } = launched
  const errors = errorsOf(page)
  await page.emulateMedia({ colorScheme: 'dark' })
  await page.getByRole('link', { name: 'Sines' }).click()

  await page.getByRole('tab', { name: 'Curves' }).click()
  await page.getByRole('button', { name: 'Save Training loss as SVG' }).click()
  const chart = String(await saveBy(launched, 'Single column, 89 mm', 'menuitem'))
  expect(chart).toMatch(/width="89mm".*>Mean<.*>Fold 1<.*>Epoch<.*>Training loss</s)
  // The mean is nearly white in the dark theme.
  expect(chart).toMatch(/<polyline [^>]*stroke="#000000"/)

  await page.getByRole('tab', { name: 'Results' }).click()
  await page.getByRole('button', { name: 'Merge classes…' }).click()
  for (const name of ['0', '2']) await page.getByLabel(`Score ${name} as`).fill('even')
  await page.keyboard.press('Enter')
  async function openDialog() {
    await page.getByRole('button', { name: 'More', exact: true }).click()
    await page.getByRole('menuitem', { name: 'Report…' }).click()
    await expect(page.getByLabel('even = 0 + 2')).toBeChecked()
  }
  await openDialog()
  expect(String(await saveBy(launched, /^Save$/))).toContain('Classes are merged: even = 0 + 2.')

  const folder = scratch()
  await openDialog()
  await page.getByLabel('Format').selectOption('figures')
  await page.getByLabel('Width').selectOption('double')
  await page.getByLabel('In the folder').fill(folder)
  expect(await violationsOn(page)).toEqual([])
  await page.getByRole('button', { name: /^Save$/ }).click()
  const figures = join(folder, `figures-${id}`)
  await expect(page.getByRole('dialog')).toContainText(figures)
  const confusion = readdirSync(figures).find((name) => name.includes('confusion'))
  expect(readFileSync(join(figures, confusion), 'utf8')).toMatch(/width="183mm".*>even</s)
  expect(errors).toEqual([])
})
