// What a prediction keeps, and what it never overwrites.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { range } from '#shared/arrays'
import { eventsTable } from '#shared/prediction/events'
import { commandLine } from '../../support/cli'
import { csvRows, folderWith, npyFolder, sines } from '../../support/data'
import { annotatedNights, eventsTsv, nightTable, statesOf } from '../../support/nights'
import { testService } from '../../support/service'

const SLOW = { tags: ['slow'] }
const quickly = { model: { name: 'features', learner: 'linear' }, split: { folds: 2 } }

test('a model of ready-made windows of an unknown rate cuts a recording at its own, and says so', async () => {
  const { api, train } = testService()
  const { id } = await train({ ...quickly, data: { path: npyFolder(sines({ length: 20 })) } })
  const path = join(folderWith({ 'night.csv': nightTable(statesOf(['slow', 30])) }), 'night.csv')
  const { samples, warnings } = await api.predict({ model: id, data: { path } })
  expect(samples).toBe(15)
  expect(warnings).toContainEqual({ code: 'rate-assumed', message: expect.stringContaining('its own 10 Hz') })
})

test("trials are among the events, and an explanation's times count from their onsets", SLOW, async () => {
  const { api, train } = testService()
  const trials = range(8).map((trial) => [1 + 3 * trial, 0, trial % 2 ? 'fast' : 'slow'])
  const states = statesOf(...trials.map(([, , state]) => [state, 3]))
  const files = range(2).flatMap((seed) => [
    [`sub-0${seed}.csv`, nightTable(states, { seed })],
    [`sub-0${seed}_events.tsv`, eventsTsv(trials)],
  ])
  const path = folderWith(Object.fromEntries(files))
  const { id } = await train({ ...quickly, data: { path, window: 2, offset: -0.5 } })
  const { timeline } = await api.predict({ model: id, data: { path: join(path, 'sub-00.csv') } })
  const rows = csvRows(eventsTable(timeline, timeline.recordings).replaceAll('\t', ','))
  expect(rows.filter(({ trial }) => trial === '1')).toMatchObject(
    trials.map(([onset, , state]) => ({ onset: String(onset - 0.5), trial_type: state })),
  )
  const { times } = await api.explainRun({ id, stretches: 2 })
  expect(times.map(({ name }) => name).sort()).toEqual(['-0.5 to 0.5 s', '0.5–1.5 s'])
})

test('no file that was read is replaced, and no prediction becomes the truth', SLOW, async () => {
  const cli = commandLine()
  const files = { ...annotatedNights(), 'new.csv': nightTable(statesOf(['slow', 10])) }
  const { id } = await cli.train({ ...quickly, data: { path: folderWith(annotatedNights()), window: 2 } })
  const folder = folderWith(files)
  const at = (name) => join(folder, name)
  for (const [data, option, name, message] of [
    ['sub-00.csv', '--out', 'sub-00_events.tsv', 'is the data itself'],
    ['', '--out', 'sub-01.csv', 'is the data itself'],
    ['new.csv', '--events', 'new_events.tsv', 'would be taken for the true annotations'],
  ]) {
    const { status, stderr } = await cli.run(['predict', id, at(data), option, at(name), '--overwrite'])
    expect(stderr).toContain(message)
    expect(status).toBe(2)
  }
  for (const [name, text] of Object.entries(files)) expect(readFileSync(at(name), 'utf8')).toBe(text)

  const { status } = await cli.run(['predict', id, at('new.csv'), '--out', at('out.csv'), '--verdicts', at('no.csv')])
  expect(status).toBe(2)
  expect(csvRows(readFileSync(at('out.csv'), 'utf8'))).toHaveLength(5)
})
