import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeAll, expect, test } from 'vitest'
import { writeNpy } from '#electron/files/npy'
import { commandLine } from '../../support/cli'
import { csvRows, fileWith } from '../../support/data'
import { ROOT, scratch } from '../../support/setting'

const TABLE = join(ROOT, 'examples', 'synthetic-pulses.csv')
const rows = readFileSync(TABLE, 'utf8')
  .trim()
  .split('\n')
  .map((line) => line.split(','))
const csv = (table) => fileWith('new.csv', table.map((cells) => cells.join()).join('\n'))
const signals = rows.map((cells) => cells.slice(3))

const cli = commandLine()
let id, labelled
const predict = (path) => cli.run(['predict', id, path])

beforeAll(async () => {
  const data = { path: TABLE, label: 'rhythm', group: 'volunteer', ignore: ['age'] }
  ;({ id } = await cli.train({ data, split: { folds: 2 }, model: { name: 'mlp' }, train: { epochs: 30 } }))
  labelled = await predict(TABLE)
})

test('labelled data is predicted and scored, with a warning that it was trained on', () => {
  expect(labelled.stdout).toMatch(/^sample,predicted,p_double,p_single\n/)
  expect(csvRows(labelled.stdout).map(({ predicted }) => predicted)).toEqual(rows.slice(1).map((cells) => cells[2]))
  expect(labelled.stderr).toMatch(/36 of the 36 samples are in the data[^]*the accuracy is 1.000/)
})

test.each([
  ['a table without its label column', () => csv(rows.map((cells) => cells.toSpliced(2, 1)))],
  ['a table with empty labels', () => csv(rows.map((cells, row) => (row > 0 ? cells.with(2, '') : cells)))],
  ['the signal columns alone', () => csv(signals)],
  ['bare numbers', () => csv(signals.slice(1))],
  [
    'one .npy file',
    () => {
      const path = join(scratch(), 'new.npy')
      writeNpy(path, Float32Array.from(signals.slice(1).flat()), [36, 1, 12])
      return path
    },
  ],
])('%s gives the same probabilities, and no score', async (_, make) => {
  const { stdout, stderr } = await predict(make())
  expect(stdout, stderr).toBe(labelled.stdout)
  expect(stderr).not.toContain('accuracy')
})

test('data of another shape is refused with both shapes', async () => {
  const path = join(scratch(), 'new.npy')
  writeNpy(path, new Float32Array(60), [2, 3, 10])
  const { status, stdout, stderr } = await predict(path)
  expect(status).toEqual(2)
  expect(stdout).toEqual('')
  expect(stderr).toMatch(/new\.npy.*\[3, 10\], but the model takes 1 channel of 12 points, \[1, 12\]/)
})

test('columns in another order are never misread', async () => {
  const { status, stdout, stderr } = await predict(csv(signals.map((cells) => cells.toReversed())))
  expect(status === 0 ? stdout === labelled.stdout : stderr.includes('in another order'), stderr).toBe(true)
})

test('a label before a sample that is a point short is never taken for signal', async () => {
  const short = fileWith(
    'new.tsv',
    rows
      .slice(1, 3)
      .map((cells) => cells.slice(2, -1).with(0, '7').join('\t'))
      .join('\n'),
  )
  expect((await cli.run(['predict', id, short, '--label', '1'])).stderr).toMatch(/\[1, 11\], but the model takes/)
})

test('the predictions are not written over the data', async () => {
  const path = csv(signals)
  expect((await cli.run(['predict', id, path, '--out', path])).stderr).toContain('is the data itself')
})
