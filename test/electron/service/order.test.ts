// Designs that go by time, on sessions and dates as people write them.
import { expect, test } from 'vitest'
import { range } from '#shared/arrays'
import { randomFor } from '#shared/random'
import { asIsoDates } from '#shared/samples/designs/dates'
import { csvRows, fileWith } from '../../support/data'
import { predictionsFile, warningsOf } from '../../support/runs'
import { testService } from '../../support/service'

/** Each subject has four samples for each of their `values` in the `column`. */
function study(column, ...valuesOfSubjects) {
  const random = randomFor('order')
  const rows = valuesOfSubjects.flatMap((values, subject) =>
    values.flatMap((value) => range(4).map((trial) => ({ subject, value, label: trial % 2 }))),
  )
  const lines = rows.map(({ subject, value, label }) => [
    ...[`P${subject}`, value, ['left', 'right'][label]],
    ...range(8).map(() => (label + 2 * random.normal()).toFixed(3)),
  ])
  const header = ['subject', column, 'label', ...range(8).map((point) => `t${point}`)]
  return { rows, data: { path: fileWith('study.csv', [header, ...lines].join('\n')) }, model: { name: 'ridge' } }
}

async function scoredBy(split, column, ...values) {
  const { api } = testService()
  const { rows, ...experiment } = study(column, ...values)
  const { warnings } = await api.planRun({ ...experiment, split })
  const heldOut = csvRows(await api.planSplits({ ...experiment, split })).filter(({ role }) => role === 'test')
  return { scored: [...new Set(heldOut.map(({ sample }) => rows[sample].value))], said: warningsOf({ warnings }) }
}

test.each([
  [
    ['25/01/2024', '10/02/2024'],
    ['2024-01-25', '2024-02-10'],
  ],
  [
    ['1/25/24 1:05 PM', '2/10/24 12:30 AM'],
    ['2024-01-25T13:05:00', '2024-02-10T00:30:00'],
  ],
  [
    ['01.02.2024', '02.01.2024'],
    ['2024-02-01', '2024-01-02'],
  ],
  [
    ['2024/3/1', '2024/12/1'],
    ['2024-03-01', '2024-12-01'],
  ],
  [['01/02/2024', '02/01/2024'], undefined],
  [['25/01/2024', 'soon'], undefined],
])('the dates %j are %j', (texts, dates) => expect(asIsoDates(texts)).toEqual(dates))

const LAST = { by: 'time', folds: 1 }

test.each([
  ['time', ['22:00:00', '23:00:00', '00:00:00', '01:00:00', '02:00:00'], '02:00:00'],
  ['date', ['03/03/2024', '25/01/2024', '10/02/2024', '11/02/2024', '12/02/2024'], '03/03/2024'],
  ['session', ['03/03/2024', '25/01/2024', '10/02/2024', '11/02/2024', '12/02/2024'], '03/03/2024'],
  ['session', ['day 10', 'day 1', 'day 2', 'day 3', 'day 4'], 'day 10'],
])('by the %s of %j, the last is %s', async (column, values, last) => {
  expect((await scoredBy(LAST, column, values, values)).scored).toEqual([last])
})

test('sessions whose names have no order go as the data has them, which is said', async () => {
  const names = ['baseline', 'week2', 'month6']
  const { scored, said } = await scoredBy({ by: 'session', folds: 1 }, 'session', names, names)
  expect(scored).toEqual(['month6'])
  expect(said).toContain('taken from the data: "baseline", "week2", "month6"')
})

test('the session that is named is the one held out, though few subjects have it', async () => {
  const attended = [
    [1, 2],
    [2, 3],
    [3, 4],
    [1, 4],
  ]
  expect((await scoredBy({ by: 'session', holdOut: [2] }, 'session', ...attended)).scored).toEqual([2])
})

test.each([
  [['01/02/2024', '02/01/2024', '03/01/2024'], 'the day or the month may come first'],
  [['2024-01-02', '2024-02-01', 'last week'], '"last week" is no date or time'],
])('the dates %j are refused for a split by time', async (dates, cause) => {
  await expect(scoredBy(LAST, 'date', dates, dates)).rejects.toThrow(cause)
})

test('sessions that differ in how hard they are add nothing to a comparison by subject', async () => {
  const { api, train } = testService()
  const { data, model } = study('session', ...range(6).map(() => [1, 2, 3]))
  const { id } = await train({ data, model, split: { by: 'session' } })
  const said = new Map(csvRows(await api.readPredictions({ id })).map((row) => [Number(row.sample), row.predicted]))
  const path = await predictionsFile(api, id, 'predicted', (sample) => [said.get(sample)])
  const [same] = (await api.importRuns({ path, like: id })).runs
  expect(await api.compareRuns({ ids: [id, same.id] })).toMatchObject({
    by: 'subject',
    pairs: [{ difference: 0, interval: [0, 0] }],
  })
})
