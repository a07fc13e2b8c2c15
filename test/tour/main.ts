// `npm run tour [-- FOLDER]`: every task and view on the real datasets, light and dark, with axe, a round of Tab and a screenshot of each.
import { mkdirSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { expect } from '@playwright/test'
import { ended, withApp } from '../bench/harness'
import { errorsOf, goTo, unfold } from '../e2e/flow'
import { violationsOn } from '../support/axe'
import { multilabelTable } from '../support/data'
import { keyboardFaultsOn } from '../support/keyboard'
import { DATA, ROOT } from '../support/setting'
import { report } from '../support/targets'
import { tourFormats } from './formats'
import { tourStudies } from './studies'

const FOLDER = resolve(process.argv[2] ?? join(ROOT, 'test-results', 'tour'))
const brief = { split: { folds: 2 }, train: { steps: 60 } }
const TASKS = {
  regress: { ...brief, data: { path: join(DATA, 'regression', 'FloodModeling1', 'FloodModeling1_TRAIN.ts') } },
  multilabel: { ...brief, data: { path: multilabelTable() } },
  autoencode: { ...brief, data: { path: join(DATA, 'ucr', 'GunPoint', 'GunPoint_TEST.ts') } },
  adapt: { data: { path: join(DATA, 'digits') }, model: { name: 'dann_base' }, train: { steps: 30 } },
  segment: { data: { path: join(DATA, 'hippocampus') }, split: { folds: 1 }, train: { steps: 60 } },
  suggest: { ...brief, data: { path: join(DATA, 'dialogues', 'coffee_orders.ses') } },
}

mkdirSync(FOLDER, { recursive: true })
await withApp(async (app) => {
  const { api, page, answerDialogWith } = app
  const errors = errorsOf(page)
  const faults = []
  const outOfReach = []
  const seen = []
  const press = (name) => page.getByRole('button', { name }).first().click()
  const open = (hash) => page.evaluate((own) => (location.hash = own), hash)

  async function look(name) {
    await page.waitForTimeout(700)
    await expect(page.getByText(/^(Loading|Checking|Reading).*…$/)).toHaveCount(0, { timeout: 60_000 })
    seen.push(name)
    for (const colorScheme of ['dark', 'light']) {
      await page.emulateMedia({ colorScheme })
      for (const fault of await violationsOn(page)) faults.push(`${name}, ${colorScheme}: ${fault}`)
      await page.screenshot({
        path: join(FOLDER, `${String(seen.length).padStart(2, '0')}-${name}-${colorScheme}.png`),
      })
    }
    for (const fault of await keyboardFaultsOn(page)) outOfReach.push(`${name}: ${fault}`)
  }
  async function dialog(name, button) {
    await press(button)
    await look(name)
    await page.keyboard.press('Escape')
  }
  async function tabs(name, except = []) {
    await page.getByRole('tab').first().waitFor()
    for (const title of (await page.getByRole('tab').allInnerTexts()).filter((own) => !except.includes(own))) {
      await page.getByRole('tab', { name: title }).click()
      await look(`${name}-${title.toLowerCase()}`)
    }
  }

  await page.setViewportSize({ width: 1280, height: 760 })
  await look('empty')
  await press('Try the synthetic example')
  await press(/^Start$/)
  await expect(page.getByRole('region', { name: 'Summary' })).toContainText('±', { timeout: 120_000 })
  await look('example')
  const [{ id }] = (await api.listRuns({})).runs
  await ended(api, id)
  await tabs('classify')
  await dialog('export', 'Export…')
  await page.getByRole('tab', { name: 'Results' }).click()
  await dialog('confused', /predicted as/)
  await page.getByRole('tab', { name: 'Members' }).click()
  await press('Compare the members')
  await page.getByRole('heading', { name: 'Compare' }).waitFor()
  await look('members-compared')

  const network = await api.startRun({
    data: { path: 'builtin:example' },
    model: { name: 'fcn' },
    train: { epochs: 5 },
  })
  await ended(api, network.id)
  await open(`/runs/${network.id}`)
  await page.getByRole('tab', { name: 'Curves' }).waitFor()
  await tabs('network', ['Results', 'Explain', 'Chance and size', 'Log'])

  await goTo(page, 'New run')
  await answerDialogWith(join(DATA, 'emg'))
  await press('Choose folder…')
  await page.getByText(/^Foldwise will/).waitFor()
  await look('new-run')
  await unfold(page, 'Settings', 'The plan in detail')
  await page.getByText('Advanced settings').click()
  await look('advanced')
  await press(/^Start$/)
  await expect(page.getByRole('table', { name: 'Members' })).toContainText('so far', { timeout: 120_000 })
  await page.waitForTimeout(40_000)
  await look('blending')
  await press('Stop')

  const sweep = await api.startSweep({
    data: { path: join(DATA, 'emg') },
    model: { name: 'mlp' },
    train: { epochs: 2 },
    sweep: { vary: { 'train.lr': [0.01, 0.001, 0.0001] } },
  })
  await goTo(page, 'Queue')
  await look('queue')
  for (const trial of sweep.trials) await ended(api, trial.id)
  await open(`/sweeps/${sweep.id}`)
  await look('sweep')
  await open(`/compare?ids=${sweep.trials.map((trial) => trial.id).join()}`)
  await look('compare')
  await dialog('report', 'Report…')

  for (const [task, experiment] of Object.entries(TASKS)) {
    const run = await ended(api, (await api.startRun({ task, ...experiment })).id)
    await open(`/runs/${run.id}`)
    await page.getByRole('heading', { name: run.name }).waitFor()
    await tabs(task, ['Explain', 'Chance and size', 'Checkpoints', 'Diagnostics', 'Details', 'Log'])
  }
  await tourStudies(app, { press, open, look, dialog })
  await tourFormats(app, { press, look })
  await api.deleteRun({ id })
  for (const view of [
    'runs',
    'sweeps',
    'datasets',
    'trash',
    'predict',
    'manual',
    'manual/first-run',
    'manual/reference/settings',
    'manual?search=leak',
    'system',
  ]) {
    await open(`/${view}`)
    await look(view.replace(/\W+/g, '-'))
  }

  await press('Run the self-test')
  await page.getByRole('cell', { name: 'fcn' }).waitFor()
  await look('self-test')

  for (const line of [...faults, ...outOfReach, ...errors]) console.log(`        ${line}`)
  report(`axe on ${seen.length} views, light and dark`, `${faults.length} findings`, 'none', faults.length === 0)
  report('controls that the keyboard cannot reach', String(outOfReach.length), 'none', outOfReach.length === 0)
  report('errors in the page', String(errors.length), 'none', errors.length === 0)
})
