import { beforeEach, expect, test, vi } from 'vitest'
import { nextTick } from 'vue'
import { COLUMNS, columnsFor, formatMainScore, mainScoreColumn } from '../../../renderer/composables/history'

/** As after a new start of the app. */
function start() {
  vi.resetModules()
  return import('../../../renderer/composables/history')
}
beforeEach(() => localStorage.clear())

test('the columns outlive the app, without those that it no longer knows', async () => {
  const first = await start()
  first.columnKeys.value = ['train.lr', 'gone', 'status']
  await nextTick()
  expect((await start()).columnKeys.value).toEqual(['train.lr', 'status'])
})

test.each(['', '{"a":', '[1]'])('the usual columns stand in for a stored %j', async (stored) => {
  localStorage.setItem('foldwise-columns', stored)
  const { columnKeys, USUAL_COLUMNS } = await start()
  expect(columnKeys.value).toEqual(USUAL_COLUMNS)
})

test('every usual column is on offer, and none that each row has anyway', async () => {
  const { COLUMNS, USUAL_COLUMNS } = await start()
  const keys = COLUMNS.map(({ key }) => key)
  expect(keys).toEqual(expect.arrayContaining(USUAL_COLUMNS))
  expect(keys).not.toContain('name')
})

test.each([
  [{ search: 'emg' }, 0],
  [{ where: ['starred=true'] }, 0],
  [{ sort: 'name' }, 0],
  [{ descending: false }, 0],
  [{ where: [] }, 50],
])('after %j on the second page, the list starts at %i', async (change, offset) => {
  const { listing } = await start()
  listing.offset = 50
  Object.assign(listing, change)
  expect(listing.offset).toBe(offset)
})

const scored = (metric) => ({ summary: { loss: { mean: 2, sd: null }, [metric]: { mean: 0.5, sd: null } } })

test('runs that share their main metric have it as the heading, and are sorted by it', () => {
  const column = mainScoreColumn([{ summary: {} }, scored('mse'), scored('mse')])
  expect(column).toMatchObject({ title: 'Mean squared error', field: { key: 'mse' } })
  expect(formatMainScore(scored('mse').summary, column)).toBe('0.500')
})

test('a main metric that has a column of its own is shown once', () => {
  const chosen = COLUMNS.filter(({ key }) => key === 'accuracy' || key === 'mse')
  const titlesFor = (metric) => columnsFor(chosen, [scored(metric)]).map(({ title }) => title)
  expect(titlesFor('mse')).toEqual(['Mean squared error'])
  expect(titlesFor('accuracy')).toEqual(['Accuracy', 'Mean squared error'])
})

test('among runs of several tasks, each score names its metric', () => {
  const runs = [scored('dice'), scored('accuracy'), { summary: {} }]
  const column = mainScoreColumn(runs)
  expect(column).toMatchObject({ title: 'Score', field: { key: 'dice' } })
  expect(runs.map(({ summary }) => formatMainScore(summary, column))).toEqual(['Dice 0.500', 'Accuracy 0.500', '–'])
})
