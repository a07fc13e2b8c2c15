import { spawnSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '@playwright/test'
import { ELECTRON } from '../support/app'
import { csvRows, npyFolder, sines } from '../support/data'
import { quick } from '../support/runs'
import { lacksNative, ROOT, scratch } from '../support/setting'
import { drop, menuItem, saveBy, useDesktop } from './desktop'
import { errorsOf, expectStatus, goTo, unfold } from './flow'

const launch = useDesktop()

test('exports a refit, and predicts with the folder when it is dropped on the window', async () => {
  test.skip(lacksNative())
  const launched = await launch()
  const { page, api } = launched
  const errors = errorsOf(page)
  await api.startRun(quick(undefined, { name: 'To ship' }))
  await page.getByRole('link', { name: 'To ship' }).click()
  await expectStatus(page, 'finished')

  const dialog = page.getByRole('dialog')
  const folder = scratch()
  await page.getByRole('button', { name: 'Export…' }).click()
  await expect(dialog.getByLabel(/^Model/).locator(':checked')).toHaveText('The average of all 2 folds')
  await dialog.getByLabel(/^Model/).selectOption({ label: 'One model, refitted on all the data' })
  await dialog.getByLabel('In the folder').fill(folder)
  await dialog.getByLabel('Named').fill('shipped')
  await dialog.getByRole('button', { name: 'Export' }).click()
  await expect(dialog.getByRole('status')).toContainText(/refitted on all the data.*Loaded back with ONNX/, {
    timeout: 60_000,
  })
  await page.keyboard.press('Escape')

  await drop(page, join(folder, 'shipped'), { x: 600, y: 400 })
  await expect(dialog.getByLabel('Exported folder')).toHaveValue(join(folder, 'shipped'))
  await dialog.getByLabel('Data').fill(npyFolder(sines({ length: 20 })))
  await dialog.getByRole('button', { name: 'Predict' }).click()
  await expect(dialog.getByRole('alert')).toContainText(/\[2, 20\].*\[2, 16\]/)
  await dialog.getByLabel('Data').fill(npyFolder(sines({ seed: 1, samples: 30 })))
  await dialog.getByRole('button', { name: 'Predict' }).click()
  await expect(dialog.getByRole('status')).toContainText('Predicted 30 samples. By their labels, the accuracy is')
  expect(csvRows((await saveBy(launched, 'Save as CSV')).toString())).toHaveLength(30)
  expect(errors).toEqual([])
})

test('opens experiments from the menu and from a second start, and remembers its size', async () => {
  const home = scratch()
  const folder = scratch()
  const { app, page, answerDialogWith } = await launch(home)
  const experiment = (name, text) => (writeFileSync(join(folder, name), text), join(folder, name))
  npyFolder(sines(), folder)

  await answerDialogWith(experiment('a.yaml', 'name: From the menu\ndata: { path: . }'))
  expect(await menuItem(app, 'Open experiment…')).toBe('CmdOrCtrl+O')
  await unfold(page, 'Settings')
  await expect(page.getByLabel('Name', { exact: true })).toHaveValue('From the menu')
  await expect(page.getByText('120 samples from 5 subjects')).toBeVisible()
  await menuItem(app, 'Queue')
  await expect(page.getByRole('heading', { name: 'Queue', exact: true })).toBeVisible()

  const second = [ROOT, '--disable-gpu', ...(process.getuid?.() === 0 ? ['--no-sandbox'] : [])]
  const startAgain = (path) =>
    spawnSync(ELECTRON, [...second, path], { env: { ...process.env, FOLDWISE_HOME: home }, timeout: 30_000 })
  expect(startAgain(experiment('b.yaml', 'name: Second\ndata: { path: . }')).status).toBe(0)
  await expect(page.getByLabel('Name', { exact: true })).toHaveValue('Second')
  await goTo(page, 'Runs')
  await drop(page, experiment('c.yaml', 'data: { path: . }\ntrain:\n  epocs: 3'), { x: 600, y: 600 })
  await expect(page.getByRole('dialog')).toContainText(/c\.yaml.*3.*epochs/)

  await app.evaluate(({ shell }) => void (shell.showItemInFolder = (path) => (globalThis.shown = path)))
  await menuItem(app, 'Show the log file')
  expect(readFileSync(await app.evaluate(() => globalThis.shown), 'utf8')).toMatch(/Started: foldwise .*electron/)

  const sizeOf = (own) => own.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].getSize())
  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setSize(1000, 700))
  await expect.poll(() => sizeOf(app)).toEqual([1000, 700])
  await app.close()
  expect(await sizeOf((await launch(home)).app)).toEqual([1000, 700])
})
