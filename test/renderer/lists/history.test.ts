import { beforeEach, expect, test, vi } from 'vitest'
import { nextTick } from 'vue'
import { COLUMNS, columnsFor, isLowerBetter, mainScoreColumn, scoreFor } from '../../../renderer/composables/history'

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

const scored = (metric) => ({
  status: 'finished',
  chance: {},
  summary: { loss: { mean: 2, sd: null }, [metric]: { mean: 0.5, sd: null } },
})

test('runs that share their main metric have it as the heading, and are sorted best first', () => {
  const column = mainScoreColumn([{ summary: {} }, scored('mse'), scored('mse')])
  expect(column).toMatchObject({ title: 'Mean squared error', field: { key: 'score' } })
  expect(isLowerBetter(column.field, [scored('mse')])).toBe(true)
  expect(scoreFor(scored('mse'), column).score).toBe('0.500')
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
  expect(column).toMatchObject({ title: 'Score' })
  expect(runs.map((run) => scoreFor(run, column).score)).toEqual(['Dice 0.500', 'Accuracy 0.500', '–'])
})

test('a run that is scored by subject leads with that score, in two lines', () => {
  const bySubject = {
    unit: 'subject',
    leads: true,
    metric: 'auc',
    metrics: { auc: 0.6 },
    chance: { auc: 0.5 },
    beatsChance: false,
  }
  const run = { ...scored('accuracy'), bySubject }
  const alone = mainScoreColumn([run])
  expect(alone.title).toBe('AUC by subject')
  expect(scoreFor(run, alone)).toEqual({ score: '0.600', note: 'chance 0.500, not beaten' })
  expect(scoreFor(run, mainScoreColumn([run, scored('accuracy')])).score).toBe('AUC by subject 0.600')
})
