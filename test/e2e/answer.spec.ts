import { expect, test } from '@playwright/test'
import { npyFolder, sines } from '../support/data'
import { quick } from '../support/runs'
import { useDesktop } from './desktop'
import { errorsOf } from './flow'

const launch = useDesktop()

test('a finished run by keyboard, and across reloads', { tag: '@slow' }, async () => {
  const { page } = await launch()
  const errors = errorsOf(page)
  const call = (name, input) =>
    page.evaluate(async (asked) => JSON.parse((await window.foldwise.call(...asked)).value), [name, input])
  const { id } = await call('startRun', quick(npyFolder(sines()), { task: 'adapt' }))
  await page.evaluate((hash) => (location.hash = hash), `/runs/${id}`)
  const summary = page.getByRole('region', { name: 'Summary' })
  await expect(summary).toContainText('95% interval', { timeout: 60_000 })

  await test.step('the card has the figures that the terminal and the report are given', async () => {
    const { summary: means, intervals, chance } = await call('analyseRun', { id })
    for (const value of [means.accuracy.mean, ...intervals.accuracy, chance.accuracy]) {
      await expect(summary).toContainText((value + 1e-12).toFixed(3))
    }
  })

  await test.step('a chart is read with the arrows, and keeps its zoom', async () => {
    await page.getByRole('tab', { name: 'Curves' }).click()
    const chart = page.getByRole('figure').filter({ hasText: 'Learning rate' })
    await expect(async () => {
      await chart.getByRole('img').press('End')
      await expect(chart).toContainText(/Epoch 4, Mean: 0\.\d+/, { timeout: 500 })
    }).toPass()
    await page.getByRole('button', { name: 'Zoom in' }).press('Enter')
    await expect(page).toHaveURL(/zoom=1,3/)
    await page.reload()
    const showAll = page.getByRole('button', { name: 'Show all' })
    await expect(showAll).toBeEnabled()
    await showAll.press('Enter')
    await expect(showAll).toBeDisabled()
    await expect(showAll).toBeFocused()
  })

  await test.step('a merge gives the focus back, and outlasts a reload', async () => {
    await page.getByRole('tab', { name: 'Results' }).click()
    await page.getByRole('button', { name: 'Merge classes…' }).press('Enter')
    const names = page.getByRole('dialog').getByRole('textbox')
    for (const place of [0, 1]) await names.nth(place).fill('both')
    await page.keyboard.press('Enter')
    await expect(page.getByRole('button', { name: 'Merge classes…' })).toBeFocused()
    await page.reload()
    await expect(page.getByRole('grid', { name: 'Confusion matrix' }).getByRole('button')).toHaveCount(4)
    await page.getByRole('button', { name: 'Undo the merge' }).press('Enter')
    await expect(page.getByRole('grid', { name: 'Confusion matrix' }).getByRole('button')).toHaveCount(9)
  })

  await test.step('the pages of a confusion cell have each of its samples once', async () => {
    const { confusion } = (await call('readRun', { id })).pooled
    const predicted = confusion[0].indexOf(Math.max(...confusion[0]))
    const cell = { id, truth: 0, predicted }
    const { samples } = await call('readConfused', { ...cell, limit: 100 })
    expect(samples).toHaveLength(confusion[0][predicted])
    expect((await call('readConfused', { ...cell, offset: 2, limit: 3 })).samples).toEqual(samples.slice(2, 5))
  })

  await test.step('a double click, and a later click, give one baseline', async () => {
    await page.getByRole('button', { name: 'Compare with source only' }).dblclick()
    await expect(page).toHaveURL(/compare/)
    await page.goBack()
    await page.getByRole('button', { name: 'Compare with source only' }).click()
    await expect(page).toHaveURL(/compare/)
    const statuses = async () => (await call('listRuns', {})).runs.map(({ status }) => status)
    await expect.poll(statuses, { timeout: 60_000 }).toEqual(['finished', 'finished'])
  })
  expect(errors).toEqual([])
})
