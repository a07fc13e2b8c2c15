import { join } from 'node:path'
import { expect, test } from '@playwright/test'
import { formatSpread } from '#shared/format'
import { commandLine } from '../support/cli'
import { csvRows, fileWith } from '../support/data'
import { quick } from '../support/runs'
import { scratch } from '../support/setting'
import { pickFolder, saveBy, useDesktop } from './desktop'
import { errorsOf, expectStatus, goTo, unfold } from './flow'

const launch = useDesktop()
const choose = async (page, item) => {
  await page.getByRole('button', { name: 'More', exact: true }).click()
  await page.getByRole('menuitem', { name: item }).click()
}

test(
  'a sweep of three models is paused, outlives the app, is compared, and gives a confusion cell and a report',
  { tag: '@slow' },
  async () => {
    const home = scratch()
    const first = await launch(home)
    await first.api.pauseQueue({})
    await pickFolder(first)
    await unfold(first.page, 'Settings', 'Sweep', 'The plan in detail')
    await first.page.getByLabel('Model', { exact: true }).selectOption('fcn')
    await first.page.getByLabel('Epochs', { exact: true }).fill('6')
    await first.page.getByLabel('Folds', { exact: true }).fill('3')
    await first.page.getByLabel('Vary a setting').selectOption('model.name')
    await expect(first.page.getByRole('list', { name: 'Trials' }).getByRole('listitem')).toHaveCount(3)
    await first.page.getByRole('button', { name: 'Start' }).click()
    await expect(first.page.getByRole('note').last()).toContainText('The queue is paused, with 3 runs in it.')
    await goTo(first.page, 'Queue')
    await first.page.getByRole('button', { name: 'Put mlp first' }).click()
    await expect(first.page.getByRole('rowheader').first()).toContainText('mlp')
    await first.app.close()

    const second = await launch(home)
    const { page, api } = second
    const errors = errorsOf(page)
    await goTo(page, 'Queue')
    await expect(page.getByRole('rowheader')).toContainText(['mlp', 'fcn', 'micro'])
    await page.getByRole('button', { name: 'Continue' }).click()
    await goTo(page, 'Sweeps')
    await page.getByRole('link', { name: /^model.name on/ }).click()
    await expectStatus(page, 'finished')
    const sweep = await api.readSweep({ id: (await api.listSweeps({}))[0].id })
    await expect(page.getByRole('region', { name: 'Summary' })).toContainText(formatSpread(sweep.summary.accuracy))
    await expect(page.getByRole('listbox').getByRole('option')).toHaveCount(3)

    await page.getByRole('link', { name: 'Compare the trials' }).click()
    await expect(page.getByRole('table', { name: 'Pairs' }).getByRole('rowheader')).toHaveCount(3)
    await expect(page.getByRole('note')).toContainText('trials of one sweep')
    const verdict = await page.getByRole('status').innerText()
    await page.getByRole('table', { name: 'Leaderboard' }).getByRole('link', { name: 'mlp' }).click()
    await page.getByRole('tab', { name: 'Results' }).click()
    await page.getByRole('button', { name: /of 0 predicted as 0/ }).click()
    await expect(page.getByRole('dialog').getByRole('img')).toHaveCount(12)
    await page.keyboard.press('Escape')

    await page.goBack()
    await page.getByRole('button', { name: 'Report…' }).click()
    const report = String(await saveBy(second, /^Save$/))
    expect(report).toContain(verdict.replaceAll('"', '&quot;'))
    expect(report).toContain('a grid search of 3 trials over model (')
    expect(errors).toEqual([])
  },
)

test(
  'a run is starred, found, zoomed, saved, merged, cloned, rerun, packed and imported',
  { tag: '@slow' },
  async () => {
    const cli = commandLine()
    const { id, folds } = await cli.train(
      quick(undefined, { name: 'Long', train: { steps: 2000, batch: 16, lr: 0.0002 } }),
    )
    await cli.train(quick(undefined, { name: 'Short' }))
    const launched = await launch(cli.home)
    const { page } = launched
    const errors = errorsOf(page)

    await page.getByRole('button', { name: 'Star Short' }).click()
    await page.getByRole('button', { name: 'Starred' }).click()
    await expect(page.getByRole('rowheader')).toHaveText(['Short'])
    await page.getByRole('button', { name: 'Starred' }).click()
    await page.getByRole('button', { name: 'Columns…' }).click()
    await page.getByLabel('train.lr').check()
    await page.keyboard.press('Escape')
    await page.getByRole('button', { name: 'train.lr' }).dblclick()
    await expect(page.getByRole('rowheader')).toHaveText(['Long', 'Short'])
    await page.getByRole('button', { name: 'Filter…' }).click()
    await page.getByLabel('Field').selectOption('train.steps')
    await page.getByLabel('Value').fill('100')
    await page.keyboard.press('Enter')
    await expect(page.getByRole('row').nth(1)).toContainText('0.0002')
    await expect(page.getByRole('rowheader')).toHaveText(['Long'])

    await page.getByRole('link', { name: 'Long' }).click()
    await page.getByRole('tab', { name: 'Curves' }).click()
    await page.getByLabel('Show every step').check()
    expect(csvRows(String(await saveBy(launched, 'Save Training loss as CSV')))).toHaveLength(2000 * folds.length)
    const plain = await saveBy(launched, 'Save Training loss as PNG')
    const chart = page.getByRole('img', { name: /^Training loss/ })
    await chart.dragTo(chart, { sourcePosition: { x: 100, y: 50 }, targetPosition: { x: 140, y: 50 } })
    const zoomed = csvRows(String(await saveBy(launched, 'Save Training loss as CSV')))
    expect(zoomed.length > 100).toEqual(true)
    expect(zoomed.length < 800).toEqual(true)
    expect(zoomed[0].step > 100).toEqual(true)
    await page.getByRole('button', { name: 'Show all' }).click()
    await page.getByLabel('Log scale').check()
    await page.getByLabel('Smoothing').selectOption('Strong')
    const changed = await saveBy(launched, 'Save Training loss as PNG')
    expect(plain.toString('latin1', 1, 4)).toEqual('PNG')
    expect(changed.equals(plain)).toEqual(false)

    await page.getByRole('tab', { name: 'Results' }).click()
    await expect(page.getByRole('table', { name: 'Scores by group' }).getByRole('rowheader')).toHaveCount(5)
    await page.getByRole('button', { name: 'Merge classes…' }).click()
    for (const name of ['0', '2']) await page.getByLabel(`Score ${name} as`).fill('even')
    await page.keyboard.press('Enter')
    await expect(page.getByRole('grid', { name: 'Confusion matrix' }).getByRole('rowheader')).toHaveText(['even', '1'])

    const folder = scratch()
    await choose(page, 'Pack into one file…')
    await page.getByLabel('In the folder').fill(folder)
    await page.getByRole('button', { name: /^Save$/ }).click()
    await expect(page.getByRole('dialog')).toContainText(join(folder, `${id}.foldwise`))
    await page.keyboard.press('Escape')
    await choose(page, 'Rerun exactly')
    await expect(page.getByRole('main')).toContainText('the very same weights', {
      timeout: 60_000,
    })
    await choose(page, 'Clone into the form')
    await unfold(page, 'YAML')
    await expect(page.getByLabel('Settings as YAML')).toHaveValue(/lr: 0.0002/)

    await goTo(page, 'Runs')
    await page.getByRole('button', { name: 'Import…' }).click()
    await page.getByLabel('File or folder').fill(fileWith('old.csv', 'epoch,<b>loss</b>\n0,2\n1,1\n'))
    await page.getByRole('button', { name: /^Import$/ }).click()
    await expect(page.getByRole('img', { name: '<b>loss</b>, as a chart' })).toBeVisible()
    expect(errors).toEqual([])
  },
)
