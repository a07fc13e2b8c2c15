import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { range } from '#shared/arrays'
import { parseExperiment } from '#shared/experiment/parse'
import { randomFor } from '#shared/random'
import { makeFolds } from '#shared/samples/splits/make'
import { relativesOf } from '#shared/samples/splits/relatives'
import { resolveSplit } from '#shared/samples/splits/resolve'
import { samplesIn } from '#shared/samples/splits/roles'
import { convert } from '../../support/convert'
import { fileWith, npyFolder, sines } from '../../support/data'

const random = randomFor('relations')
const noise = (count) => range(count).map(() => random.normal())
const relationsOf = (rows, labels = rows.map((_, row) => row % 2)) =>
  convert(
    npyFolder({
      signals: Float32Array.from(rows.flat()),
      labels: Int32Array.from(labels),
      shape: [rows.length, rows[0].length],
    }),
  ).index.relations

function foldsOf(found, asked = {}) {
  const split = resolveSplit(parseExperiment({ data: { path: 'x' }, split: asked }).split, found)
  return { by: split.by, folds: makeFolds({ split, samples: found.index, needsValidation: true, hasFixedTest: false }) }
}

describe('copies', () => {
  const originals = range(300).map(() => noise(32))

  test.each([
    ['exact', (value) => value],
    ['rounded to one decimal', (value) => Number(value.toFixed(1))],
    ['kept to two digits', (value) => Number(value.toPrecision(2))],
    ['with a little noise', (value) => value + 0.01 * random.normal()],
  ])('are found when %s', (_, change) => {
    const { copies } = relationsOf([...originals, ...originals.map((row) => row.map(change))])
    expect([...copies]).toEqual([...range(300), ...range(300)])
  })

  test('are not seen in tight classes, in few features, or in faint samples', () => {
    expect(convert(npyFolder(sines({ samples: 600, noise: 0.01 }))).index.relations.copies).toBeUndefined()
    expect(relationsOf(range(3000).map(() => noise(3))).copies).toBeUndefined()
    expect(
      relationsOf(originals.map((row, at) => row.map((value) => (at < 2 ? value / 1000 : value)))).copies,
    ).toBeUndefined()
  })
})

describe('overlap', () => {
  const windowsOf = (values, length, stride) =>
    range(Math.floor((values.length - length) / stride) + 1).map((index) =>
      values.slice(index * stride, index * stride + length),
    )

  test('is found in channels that were laid end to end, and in arrays with their channels last', () => {
    const channels = range(3).map(() => windowsOf(noise(1000), 32, 8))
    const windows = channels[0].map((_, index) => channels.map((own) => own[index]))
    const turned = npyFolder({
      signals: Float32Array.from(windows.flatMap((own) => range(32).flatMap((point) => own.map((row) => row[point])))),
      labels: Int32Array.from(windows, (_, index) => index % 2),
      shape: [windows.length, 32, 3],
    })
    for (const { found } of [relationsOf(windows.map((own) => own.flat())), convert(turned).index.relations]) {
      expect(new Set(found.lines)).toEqual(new Set([0]))
    }
  })

  test.each([
    ['floats', noise(2000), 7, (row) => row],
    ['floats that share an eighth', noise(4000), 56, (row) => row],
    ['small integers', noise(2000).map((value) => Math.round(3 * value)), 32, (row) => row],
    ['windows that were each scaled', noise(2000), 16, (row, at) => row.map((value) => (1 + at / 10) * value + at)],
  ])('is pieced together from %s in any order', (_, values, stride, change) => {
    const windows = windowsOf(values, 64, stride).map(change)
    const order = random.shuffle(range(windows.length))
    const { lines, starts } = relationsOf(order.map((index) => windows[index])).found
    expect(new Set(lines).size).toBe(1)
    expect(Array.from(starts, (start) => start - starts[order.indexOf(0)])).toEqual(
      order.map((index) => index * stride),
    )
  })

  test('is not seen in windows that only touch, or in sparse counts', () => {
    expect(relationsOf(windowsOf(noise(20_000), 32, 32)).found).toBeUndefined()
    expect(
      relationsOf(range(2000).map(() => noise(32).map((value) => Math.floor(Math.abs(value))))).found,
    ).toBeUndefined()
  })
})

describe('rows without times', () => {
  function table(memory) {
    let state = noise(4)
    const rows = range(1200).map((row) => [
      ...(state = state.map((value) => memory * value + random.normal())),
      Math.floor(row / 100) % 2,
    ])
    return convert(fileWith('a.csv', ['a,b,c,d,label', ...rows].join('\n')))
  }

  test('that follow on from each other are split into blocks, with a gap', () => {
    const { by, folds } = foldsOf(table(0.95))
    expect(by).toBe('blocks')
    for (const { roles } of folds) {
      const trained = samplesIn(roles, 'train')
      const nearest = Math.min(
        ...samplesIn(roles, 'test').map((sample) => Math.min(...trained.map((other) => Math.abs(other - sample)))),
      )
      expect(nearest).toBeGreaterThan(8)
    }
  })

  test('that are only sorted by class are not', () => expect(foldsOf(table(0)).by).toBe('stratified'))
})

test('windows of one recording never share a point across the parts of a fold, wherever it is cut', () => {
  const text = [
    'time,x,label',
    ...range(1200).map((row) => `${row / 10},${random.normal()},${row < 600 ? 'a' : 'b'}`),
  ].join('\n')
  const found = convert(fileWith('a.csv', text), { window: 2, stride: 0.3 })
  const { starts } = found.index.relations.stated
  for (const asked of [{}, { folds: 1 }, { folds: 8 }, { cuts: [50, 250] }]) {
    for (const { roles } of foldsOf(found, asked).folds) {
      const used = range(found.samples).filter((sample) => roles[sample] > 0)
      const clashes = used.filter(
        (sample, at) =>
          at > 0 && roles[sample] !== roles[used[at - 1]] && starts[sample] - starts[used[at - 1]] < 2 - 1e-9,
      )
      expect(clashes).toEqual([])
    }
  }
})

test('relatives are those that a search of all pairs finds', () => {
  const sample = fc.record({
    line: fc.integer({ min: -1, max: 2 }),
    start: fc.nat(40),
    length: fc.integer({ min: 1, max: 9 }),
    isChosen: fc.boolean(),
  })
  fc.assert(
    fc.property(fc.array(sample), fc.nat(3), (all, gap) => {
      const stated = {
        gap,
        lines: Int32Array.from(all, ({ line }) => line),
        starts: Float64Array.from(all, ({ start }) => start),
        ends: Float64Array.from(all, ({ start, length }) => start + length),
      }
      const meet = (a, b) =>
        a.line >= 0 && a.line === b.line && a.start < b.start + b.length + gap && b.start < a.start + a.length + gap
      expect([...relativesOf({ stated }, all.length, (at) => all[at].isChosen, true)]).toEqual(
        all.map((own) => Number(!own.isChosen && all.some((other) => other.isChosen && meet(own, other)))),
      )
    }),
  )
})
