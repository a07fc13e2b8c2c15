import { renameSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from '@playwright/test'
import { Db } from '#electron/store/database'
import { commandLine } from '../support/cli'
import { fileWith, npyFolder } from '../support/data'
import { quick } from '../support/runs'
import { scratch } from '../support/setting'
import { useDesktop } from './desktop'
import { expectStatus, goTo } from './flow'

const launch = useDesktop()

async function openRun(page, name) {
  await goTo(page, 'Runs')
  await page.getByRole('link', { name }).click()
}

test('what is typed is kept beside a tag that is too long and a change from elsewhere, and an emptied name stays', async () => {
  const cli = commandLine()
  const { id } = await cli.train(quick(undefined, { name: 'First try' }))
  const { page, api } = await launch(cli.home)
  const stored = () => api.readRun({ id })
  await openRun(page, 'First try')
  await page.getByRole('tab', { name: 'Details' }).click()
  const [name, tags, notes] = ['Name', 'Tags', 'Notes'].map((label) => page.getByRole('textbox', { name: label }))

  await tags.fill('x'.repeat(51))
  await notes.pressSequentially('Electrode 3 was loose.')
  await expect(page.getByRole('alert')).toContainText('Not saved. A tag may have up to 50 characters.')
  await expect.poll(stored).toMatchObject({ notes: 'Electrode 3 was loose.', tags: [] })

  await cli.json('annotate', id, '--notes', 'Written in another window.')
  await tags.fill('pilot')
  await expect(notes).toHaveValue('Written in another window.')
  await expect.poll(stored).toMatchObject({ notes: 'Written in another window.', tags: ['pilot'] })

  // Both at once: this one types before it has heard of the other's change.
  await notes.evaluate(async (area, run) => {
    await window.foldwise.call('annotateRun', { id: run, notes: `${area.value} Theirs.` })
    area.value += ' Ours.'
    area.dispatchEvent(new Event('input'))
  }, id)
  await expect.poll(stored).toMatchObject({ notes: 'Written in another window. Theirs.\n Ours.' })

  await name.click()
  await name.press('End')
  for (let left = 'First try'.length; left > 0; left--) await name.press('Backspace', { delay: 20 })
  await expect.poll(stored).toMatchObject({ name: 'First try' })
  await name.blur()
  await expect(name).toHaveValue('First try')
})

test(
  'data that has moved can be pointed to, for a rerun and for a resume, and dialogs open where the last one did',
  { tag: '@slow' },
  async () => {
    const cli = commandLine()
    const path = npyFolder()
    const moved = join(scratch(), 'moved')
    await cli.train(quick(path, { name: 'Original' }))
    renameSync(path, moved)
    rmSync(join(cli.home, 'datasets'), { recursive: true })
    const { app, page } = await launch(cli.home)
    await app.evaluate(({ dialog }, answer) => {
      globalThis.opened = []
      dialog.showOpenDialog = async (_, options) => (globalThis.opened.push(options), { filePaths: [answer] })
    }, moved)
    const dialog = page.getByRole('dialog')

    await openRun(page, 'Original')
    await page.getByRole('button', { name: 'More', exact: true }).click()
    await page.getByRole('menuitem', { name: 'Rerun exactly' }).click()
    await expect(dialog).toContainText('is no longer there. Has it moved? Choose it here.')
    await dialog.getByRole('button', { name: 'Choose folder…' }).click()
    await expect(dialog.getByRole('textbox')).toHaveValue(moved)
    await dialog.getByRole('button', { name: 'Rerun' }).click()
    await expect(page.getByRole('main')).toContainText('the very same weights', { timeout: 60_000 })

    await page.goBack()
    await page.getByRole('button', { name: 'Train longer…' }).click()
    await dialog.getByLabel('Epochs in all').fill('6')
    await dialog.getByRole('button', { name: 'Choose folder…' }).click()
    await expect(dialog.getByLabel(/^Dataset/)).toHaveValue(moved)
    await dialog.getByRole('button', { name: 'Resume' }).click()
    await expect(dialog).toBeHidden()
    await expectStatus(page, 'finished')
    expect((await app.evaluate(() => globalThis.opened))[1]).toMatchObject({ defaultPath: dirname(moved) })
  },
)

test('a run with a damaged entry is repaired from its page, or told why not', async () => {
  const cli = commandLine()
  const { id } = await cli.train(quick(undefined, { name: 'Harmed' }))
  const db = new Db(join(cli.home, 'foldwise.db'))
  db.run(`UPDATE run_record SET record = '{'`)
  db.close()
  const copy = join(cli.home, 'runs', id, 'run.json')
  renameSync(copy, `${copy}.away`)
  const { page } = await launch(cli.home)
  await openRun(page, 'Harmed')
  await page.getByRole('button', { name: 'Repair' }).click()
  await expect(page.getByRole('alert')).toContainText('its folder has no copy of its record')
  renameSync(`${copy}.away`, copy)
  await page.getByRole('button', { name: 'Repair' }).click()
  await expectStatus(page, 'finished')
})

test("every point of an autoencoder's codes is drawn", async () => {
  const cli = commandLine()
  const { id } = await cli.train(quick(undefined, { name: 'Codes', task: 'autoencode', model: {} }))
  const { page, api } = await launch(cli.home)
  await page.evaluate(() => {
    const { arc, clearRect } = CanvasRenderingContext2D.prototype
    CanvasRenderingContext2D.prototype.clearRect = function (...args) {
      this.canvas.dots = 0
      clearRect.apply(this, args)
    }
    CanvasRenderingContext2D.prototype.arc = function (...args) {
      this.canvas.dots++
      arc.apply(this, args)
    }
  })
  await openRun(page, 'Codes')
  await page.getByRole('tab', { name: 'Results' }).click()
  const points = (await api.readCodes({ id, fold: 0 })).classes.flatMap((own) => own.points)
  expect(points.length).toBeGreaterThan(40)
  const chart = page.getByRole('img', { name: /^Codes by label/ })
  await expect.poll(() => chart.evaluate((canvas) => canvas.dots)).toBe(points.length)
})

test("a trainer's end is told as what it was, and the app goes on", { tag: '@slow' }, async () => {
  const { api } = await launch()
  async function errorOf(statement) {
    const code = fileWith('hook.js', `export const hook = () => ({ afterStep() { ${statement} } })`)
    await api.trustCode({ sha256: (await api.readCode({ path: code })).sha256 })
    const { id } = await api.startRun(quick(undefined, { code, split: { folds: 1 }, train: { steps: 1e6 } }))
    await expect.poll(async () => (await api.readRun({ id })).status, { timeout: 60_000 }).toBe('failed')
    return (await api.readRun({ id })).error
  }
  expect(await errorOf("process.kill(process.pid, 'SIGTRAP')")).toContain('a check in native code failed (SIGTRAP)')
  expect(await errorOf('process.exit(9)')).toContain('it exited with status 9')
  expect(await errorOf("Promise.reject(new Error('forgotten'))")).toContain('it exited with status 1')
})
