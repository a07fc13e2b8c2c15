// Each prediction can be traced to its row, however the new table was saved.
import { join } from 'node:path'
import fc from 'fast-check'
import { beforeAll, expect, test } from 'vitest'
import { convertNewData } from '#electron/datasets/new-data'
import { readExported } from '#electron/service/exchange/exported'
import { range } from '#shared/arrays'
import { commandLine } from '../../support/cli'
import { convert } from '../../support/convert'
import { csvRows, fileWith, sines } from '../../support/data'
import { quick } from '../../support/runs'
import { scratch } from '../../support/setting'

const POINTS = 8
/** Unevenly spaced, as a spectrometer's are. */
const WAVELENGTHS = ['400.0', '402.5', '405.1', '407.8', '410.6', '413.5', '417.0', '420.3']
const { signals, labels } = sines({ samples: 40, channels: 1, length: POINTS, classes: 2 })
const spectra = range(40).map((row) =>
  Array.from(signals.subarray(row * POINTS, (row + 1) * POINTS), (own) => own.toFixed(3)),
)
const table = (rows, separator = ',', end = '\n') =>
  fileWith('new.csv', rows.map((cells) => cells.join(separator) + end).join(''))
const some = spectra.slice(0, 5)

const cli = commandLine()
const model = join(scratch(), 'model')
let id, answers
const predict = async (path, ...options) => csvRows((await cli.run(['predict', id, path, ...options])).stdout)

beforeAll(async () => {
  const path = table([['label', ...WAVELENGTHS], ...spectra.map((cells, row) => [labels[row], ...cells])])
  ;({ id } = await cli.train(quick(path)))
  await cli.json('export', id, '--format', 'tfjs', '--out', model)
  answers = await predict(table(some))
})

test('a header of the numbers that the model was trained with is no sample', async () => {
  expect(answers.map(({ sample }) => sample)).toEqual(['0', '1', '2', '3', '4'])
  expect(await predict(table([WAVELENGTHS, ...some]))).toEqual(answers)
})

test('ids are carried through, and rows that cannot be predicted keep their place and say why', async () => {
  const rows = [
    ['sample', ...WAVELENGTHS],
    ['007', ...some[0]],
    ['', ...some[1].map(() => '')],
    ['=2+2'],
    ['d', ...some[3].with(2, '#DIV/0!')],
    ['e', ...some[4]],
  ]
  const { stdout, stderr } = await cli.run(['predict', id, table(rows)])
  const blank = { predicted: '', p_0: '', p_1: '' }
  expect(csvRows(stdout)).toMatchObject([
    { ...answers[0], id: '007', problem: '' },
    { sample: '1', ...blank, id: '', problem: 'line 3: the row is empty.' },
    { sample: '2', ...blank, id: "'=2+2", problem: 'line 4: the row has no values.' },
    { sample: '3', ...blank, id: 'd', problem: expect.stringContaining('line 5') },
    { ...answers[4], id: 'e', problem: '' },
  ])
  expect(stderr).toMatch(/3 rows have no prediction[^]*Predicted 2 samples/)
})

test('a row with a gap is marked, not dropped, under data.missing: drop', async () => {
  const found = await predict(table(some.with(1, some[1].with(3, 'NA'))), '--missing', 'drop')
  expect(found.map(({ predicted }) => predicted)).toEqual(answers.map(({ predicted }) => predicted).with(1, ''))
})

test('the long form gives each sample its id', async () => {
  const points = some.flatMap((cells, row) => cells.map((cell, time) => [`t${9 - row}`, time, cell]))
  expect(await predict(table([['trial', 'time', 'x'], ...points]))).toEqual(
    answers.map((answer, row) => ({ ...answer, trial: `t${9 - row}` })),
  )
})

const read = (path, options) => convertNewData({ path, ...options }, readExported(model), scratch())

test('any spelling of the header, place of the ids and empty rows give the same samples at their own rows', () => {
  const { hashes } = read(table(some))
  const layout = fc.record({
    spell: fc.constantFrom(
      String,
      (name) => String(Number(name)),
      (name) => Number(name).toFixed(3),
    ),
    separator: fc.constantFrom(',', ';', '\t'),
    end: fc.constantFrom('\n', '\r\n'),
    ids: fc.option(
      fc.record({
        name: fc.constantFrom('id', 'Probe', 'barcode', 'patient'),
        isFirst: fc.boolean(),
        prefix: fc.constantFrom('', 'v'),
      }),
    ),
    emptyAfter: fc.subarray([0, 1, 2, 3]),
    isBlank: fc.boolean(),
  })
  fc.assert(
    fc.property(layout, ({ spell, separator, end, ids, emptyAfter, isBlank }) => {
      const local = (cell) => (separator === ';' ? cell.replace('.', ',') : cell)
      const withId = (cells, own) => (ids ? cells.toSpliced(ids.isFirst ? 0 : cells.length, 0, own) : cells)
      const empty = isBlank ? [] : WAVELENGTHS.map(() => '')
      const body = some.flatMap((cells, row) => [
        withId(cells.map(local), `${ids?.prefix}${100 + row}`),
        ...(emptyAfter.includes(row) ? [empty] : []),
      ])
      const found = read(table([withId(WAVELENGTHS.map(spell).map(local), ids?.name), ...body], separator, end))
      expect(found.hashes).toEqual(hashes)
      expect(found.rows.map(({ problem }) => problem === undefined)).toEqual(body.map((cells) => cells !== empty))
      const carried = found.rows.flatMap((row) => (row.problem ? [] : row.ids))
      expect(carried).toEqual(ids ? range(5).map((row) => [ids.name, `${ids.prefix}${100 + row}`]) : [])
    }),
  )
})

const EMPTY = WAVELENGTHS.map(() => '')
const FAILED = WAVELENGTHS.map(() => 'ERR')

test.each([
  ['an empty first row', [], [EMPTY, ...some]],
  ['a failed first measurement', [], [FAILED, ...some]],
  ['every other row empty', [WAVELENGTHS], some.flatMap((cells) => [EMPTY, cells])],
  ['a row with a cell too many', [WAVELENGTHS], some.with(2, [...some[2], '1'])],
])('%s shifts no other row', (_, header, body) => {
  const { rows } = read(table([...header, ...body]))
  expect(rows.map(({ problem }) => problem === undefined)).toEqual(body.map((cells) => some.includes(cells)))
})

test('lines that all end twice make no empty rows', () => {
  expect(read(table([WAVELENGTHS, ...some], ',', '\r\r\n')).rows).toHaveLength(5)
})

test('other wavelengths are never taken in silence, and the same in reverse are put in order', () => {
  const other = table([WAVELENGTHS.map((name) => Number(name) + 100), ...some])
  expect(() => read(other)).toThrow('--header yes or no')
  expect(read(other, { header: 'yes' }).warnings).toMatchObject([{ code: 'other-columns' }])
  const reversed = [WAVELENGTHS.map(Number), ...some].map((cells) => cells.toReversed())
  expect(read(table(reversed)).hashes).toEqual(read(table(some)).hashes)
})

test('evenly spaced numbers are the header of training data without labels, too', () => {
  const path = table([range(POINTS).map((point) => 1000 + 2.5 * point), ...some])
  expect(convert(path, { unlabelled: true }).samples).toBe(5)
})
