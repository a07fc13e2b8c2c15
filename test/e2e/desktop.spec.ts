import { readFileSync, writeFileSync } from 'node:fs'
import { expect, test } from '@playwright/test'
import { commandLine } from '../support/cli'
import { fileWith } from '../support/data'
import { native, scratch } from '../support/setting'
import { drop, pickFolder, saveBy, useDesktop } from './desktop'
import { errorsOf, expectBothInHistory, expectStatus, goTo, start, stopOneAndFinishAnother, unfold } from './flow'

const launch = useDesktop()

test('pick a dataset, stop one run, finish another, restart, and find both', async () => {
  const home = scratch()
  const first = await launch(home)
  const errors = errorsOf(first.page)
  await expect(first.page.getByText('No runs yet')).toBeVisible()
  await pickFolder(first)
  const score = await stopOneAndFinishAnother(first.page)

  await first.page.getByRole('button', { name: 'More', exact: true }).click()
  expect(
    String(await saveBy(first, 'Save predictions', 'menuitem'))
      .trim()
      .split('\n'),
  ).toHaveLength(121)
  expect(errors).toEqual([])
  await first.app.close()

  const { page, api } = await launch(home)
  await expectBothInHistory(page, score)
  const [{ id }] = (await api.listRuns({})).runs
  expect((await api.readRun({ id })).runtime).toMatchObject({
    mode: native ? 'graph' : 'eager',
    versions: { electron: expect.any(String) },
  })
  await page.getByRole('link', { name: 'The long one' }).click()
  await page.getByRole('button', { name: 'Delete' }).click()
  await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click()
  await expect(page.getByRole('row')).toHaveCount(2)
  await page.getByRole('button', { name: 'Undo' }).click()
  await expectStatus(page, 'stopped')
  await api.deleteRun({ id })
  await goTo(page, 'Runs')
  await page.getByRole('link', { name: 'Trash' }).click()
  await page.getByRole('button', { name: 'Empty the trash' }).click()
  await page.getByRole('dialog').getByRole('button', { name: 'Empty the trash' }).click()
  await expect(page.getByText('The trash is empty')).toBeVisible()
})

test('a utility process that dies fails its fold with the cause, and the CLI can stop the rest', async () => {
  const home = scratch()
  const launched = await launch(home)
  const { app, page, api } = launched
  await pickFolder(launched)
  await start(page, 'Doomed', 20_000)
  const firstTrainer = async () =>
    (await app.evaluate(({ app }) => app.getAppMetrics())).find(({ name }) => name?.endsWith('Fold 0'))
  await expect.poll(firstTrainer).toMatchObject({ type: 'Utility' })
  process.kill((await firstTrainer()).pid, 'SIGKILL')
  await expect(page.getByRole('alert')).toContainText(/Fold 0: The trainer died: .*SIGKILL/)

  await commandLine(home).json('stop', (await api.listRuns({})).runs[0].id)
  await expectStatus(page, 'stopped')
})

test('a dropped file is read, its fault is shown in place, and the form and the YAML agree', async () => {
  const { page } = await launch()
  await goTo(page, 'New run')
  const file = fileWith(
    'mine.csv',
    `gesture,t0,t1\n${Array.from({ length: 20 }, (_, row) => `g${row % 2},${row},1`).join('\n')}`,
  )
  const place = await page.getByText('Drop a dataset here').boundingBox()
  await drop(page, file, place)
  await expect(page.getByRole('note')).toContainText('mine.csv, line 1: no column is named label')
  await expect(page.getByRole('button', { name: 'Start' })).toBeDisabled()
  await page.getByLabel('Label column').fill('gesture')
  await expect(page.getByText('20 samples, each')).toBeVisible()

  // The same path is read again once it has been mended.
  await drop(page, file, place)
  await expect(page.getByRole('note')).toContainText('no column is named label')
  writeFileSync(file, readFileSync(file, 'utf8').replace('gesture', 'label'))
  await drop(page, file, place)
  await expect(page.getByText('20 samples, each')).toBeVisible()
  await expect(page.getByText('no column is named label')).toHaveCount(0)

  await unfold(page, 'Settings', 'YAML')
  const yaml = page.getByLabel('Settings as YAML')
  const text = await yaml.inputValue()
  await yaml.fill(`${text}split: { fold: 2 }`)
  await expect(page.getByRole('region', { name: 'Settings' }).getByRole('alert')).toContainText(
    'Did you mean "split.folds"?',
  )
  await expect(page.getByRole('button', { name: 'Start' })).toBeDisabled()
  await yaml.fill(`${text}split: { folds: 2 }`)
  await expect(page.getByLabel('Folds', { exact: true })).toHaveValue('2')
  await expect(page.getByRole('button', { name: 'Start' })).toBeEnabled()

  await page.getByRole('button', { name: 'Start' }).click()
  await expectStatus(page, 'finished')
  await goTo(page, 'Datasets')
  await expect(page.getByRole('heading', { name: 'mine' })).toBeVisible()
})

test('the page is walled in, and says when TensorFlow is not native', async () => {
  const { app, page } = await launch(scratch(), { FOLDWISE_CACHE: scratch() })
  await expect(page.getByRole('note')).toContainText(/JavaScript back end.*npm run setup/)
  await goTo(page, 'System')
  await expect(page.getByText('Not in use.')).toBeVisible()

  const preferences = await app.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()[0].webContents.getLastWebPreferences(),
  )
  expect(preferences).toMatchObject({ sandbox: true, contextIsolation: true, nodeIntegration: false })
  const found = await page.evaluate(async () => {
    document.head.append(Object.assign(document.createElement('script'), { textContent: 'window.inline = true' }))
    return {
      globals: [typeof window.require, typeof window.process, typeof window.inline],
      popup: window.open('foldwise://app/icon.svg'),
      badCall: await window.foldwise.call('readRun', { id: 5 }),
    }
  })
  expect(found).toMatchObject({
    globals: ['undefined', 'undefined', 'undefined'],
    popup: null,
    badCall: { ok: false, error: { kind: 'input' } },
  })

  const wasPrevented = await app.evaluate(({ BrowserWindow }) => {
    const { webContents } = BrowserWindow.getAllWindows()[0]
    const heard = new Promise((resolve) =>
      webContents.once('will-navigate', (event) => resolve(event.defaultPrevented)),
    )
    void webContents.executeJavaScript('location.href = "foldwise://app/icon.svg"')
    return heard
  })
  expect(wasPrevented).toBe(true)
})
