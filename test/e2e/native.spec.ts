// What belongs to the system and not to the page: file dialogs, the menu and dropped files.
import { readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from '@playwright/test'
import { PLACES } from '#shared/api/desktop'
import { ended } from '../bench/harness'
import { csvRows, fileWith, npyFolder, sines } from '../support/data'
import { lacks, scratch } from '../support/setting'
import { drop, menuItem, useDesktop } from './desktop'
import { errorsOf, goTo } from './flow'
import { hasX11, openDisplay } from './x11'

const launch = useDesktop()
const MIDDLE = { x: 600, y: 500 }
const heading = (page, name) => page.getByRole('heading', { level: 1, name, exact: true })
const tableOf = (rows) =>
  `label,t0,t1\n${Array.from({ length: rows }, (_, row) => `c${row % 2},${Math.sin(row)},${Math.cos(3 * row)}`).join('\n')}`
const finishedRun = async (api) =>
  ended(api, (await api.startRun({ name: 'Done', data: { path: npyFolder() }, model: { name: 'features' } })).id)

test.describe('with real key presses', { tag: '@slow' }, () => {
  test.skip(lacks('xdotool and X11', hasX11))
  let display
  test.beforeAll(async () => (display = await openDisplay()))
  test.afterAll(() => display?.close())

  test("the menu's shortcuts reach every view, go back and forward, and open the manual", async () => {
    const { page } = await launch(scratch(), display.env)
    for (const [index, title] of [...Object.values(PLACES).entries()].reverse()) {
      await display.press(`ctrl+${index + 1}`)
      await expect(heading(page, title)).toBeVisible()
    }
    await display.press('alt+Left')
    await expect(heading(page, 'New run')).toBeVisible()
    await display.press('alt+Right')
    await expect(heading(page, 'Runs')).toBeVisible()
    await display.press('ctrl+n')
    await expect(heading(page, 'New run')).toBeVisible()
    await display.press('F1')
    await expect(page.getByRole('navigation', { name: 'Manual' })).toBeVisible()
    for (const [keys, name] of [
      ['ctrl+i', /^Import/],
      ['ctrl+p', /^Predict/],
    ]) {
      await display.press(keys)
      await page.getByRole('dialog', { name }).getByRole('button', { name: 'Cancel' }).click()
    }
  })

  test("the system's dialogs pick a folder, a file and an experiment, and save a file", async () => {
    const { page, api } = await launch(scratch(), display.env)
    const errors = errorsOf(page)
    await display.press('ctrl+shift+o')
    await display.answer('^Select Folder', npyFolder(sines({ samples: 90 })))
    await expect(page.getByText('90 samples').first()).toBeVisible()

    await page.getByRole('button', { name: 'Choose file…' }).click()
    await display.cancel('^Open File')
    await expect(page.getByText('90 samples').first()).toBeVisible()
    await page.getByRole('button', { name: 'Choose file…' }).click()
    await display.answer('^Open File', fileWith('my table.csv', tableOf(30)))
    await expect(page.getByText('30 samples').first()).toBeVisible()

    const folder = npyFolder()
    writeFileSync(join(folder, 'mine.yaml'), 'data: { path: . }')
    await display.press('ctrl+o')
    await display.answer('^Open File', join(folder, 'mine.yaml'))
    await expect(page.getByText('120 samples').first()).toBeVisible()

    await finishedRun(api)
    await goTo(page, 'Runs')
    await page.getByRole('link', { name: 'Done' }).click()
    await page.getByRole('button', { name: 'More', exact: true }).click()
    await page.getByRole('menuitem', { name: 'Save predictions' }).click()
    const saved = join(scratch(), 'saved.csv')
    await display.answer('^(Save|foldwise:)', saved)
    await expect(() => expect(csvRows(readFileSync(saved, 'utf8'))).toHaveLength(120)).toPass({ timeout: 30_000 })
    expect(errors).toEqual([])
  })
})

test('a dialog opens where the last one was answered, also after a restart', { tag: '@slow' }, async () => {
  const home = scratch()
  const folder = npyFolder()
  const first = await launch(home)
  await first.answerDialogWith(folder)
  await menuItem(first.app, 'Open folder…')
  await expect(first.page.getByText('120 samples').first()).toBeVisible()
  await first.app.close()

  const { app } = await launch(home)
  await app.evaluate(({ dialog }) => {
    dialog.showOpenDialog = async (_, options) => ((globalThis.opened = options), { canceled: true, filePaths: [] })
  })
  await menuItem(app, 'Open experiment…')
  expect(await app.evaluate(() => globalThis.opened)).toMatchObject({ defaultPath: dirname(folder) })
})

test('Help has the manual with its pictures, asks the network for nothing, and tells the versions', async () => {
  const home = scratch()
  const { app, page, answerQuestionWith } = await launch(home)
  const errors = errorsOf(page)
  const asked = []
  page.on('request', (request) => asked.push(request.url()))
  await menuItem(app, 'Manual')
  await page
    .getByRole('article')
    .getByRole('link', { name: /first run/i })
    .first()
    .click()
  await expect
    .poll(() =>
      page
        .getByRole('article')
        .getByRole('img')
        .first()
        .evaluate((own) => own.naturalWidth),
    )
    .toBeGreaterThan(0)
  await page.getByLabel('Search the manual').fill('permutation test')
  await page.getByRole('heading', { level: 2 }).getByRole('link').first().click()
  await expect(page.getByRole('article').locator(':focus')).toBeInViewport()
  expect(asked.filter((url) => !url.startsWith('foldwise://app/'))).toEqual([])
  expect(errors).toEqual([])

  await app.evaluate(({ shell }) => void (shell.openPath = async (path) => (globalThis.shown = path)))
  await menuItem(app, 'Show the workspace')
  expect(await app.evaluate(() => globalThis.shown)).toBe(home)
  await answerQuestionWith('OK')
  await menuItem(app, 'About Foldwise')
  expect(await app.evaluate(() => globalThis.asked.detail)).toMatch(/electron \d+/)
})

test('whatever is dropped on any view is opened as what it is, and several files ask for their folder', async () => {
  const { page, api } = await launch()
  const dialog = page.getByRole('dialog')
  await goTo(page, 'System')
  await drop(page, fileWith('one.csv', tableOf(30)), MIDDLE)
  await expect(heading(page, 'New run')).toBeVisible()
  await expect(page.getByText('30 samples').first()).toBeVisible()

  const folder = npyFolder()
  await drop(page, [join(folder, 'signals.npy'), join(folder, 'labels.npy')], MIDDLE)
  await expect(dialog).toContainText('You dropped 2 at once')
  await dialog.getByRole('button', { name: 'Use that folder' }).click()
  await expect(page.getByText('120 samples').first()).toBeVisible()

  const { path } = await api.packRun({ id: (await finishedRun(api)).id, path: join(scratch(), 'done.foldwise') })
  await goTo(page, 'Queue')
  await drop(page, path, MIDDLE)
  await expect(
    page
      .getByRole('dialog', { name: /^Import/ })
      .getByRole('textbox')
      .first(),
  ).toHaveValue(path)
})

test('Back returns to the place in a long view, and a new view starts at its top with the focus', async () => {
  const { app, page } = await launch()
  const main = page.getByRole('main')
  const top = () => main.evaluate((own) => own.scrollTop)
  await page.evaluate(() => (location.hash = '/manual/reference/settings'))
  await expect(page).toHaveTitle('Settings – Foldwise')
  await main.hover()
  await page.mouse.wheel(0, 900)
  await expect.poll(top).toBe(900)
  await page.getByRole('link', { name: 'Contents' }).click()
  await expect.poll(top).toBe(0)
  await expect(main).toBeFocused()
  await menuItem(app, 'Back')
  await expect.poll(top).toBe(900)
})
