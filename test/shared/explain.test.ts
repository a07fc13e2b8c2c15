import { describe, expect, test } from 'vitest'
import { fitCoupling } from '#electron/trainer/explain/coupling'
import { gapBetween, Swapper } from '#electron/trainer/explain/swap'
import { referenceKernels } from '#electron/trainer/kernels/reference/index'
import { mean, range, sum, tally } from '#shared/arrays'
import { byTruth, donorsFor, evenlyFrom, pairUp } from '#shared/explain/pairs'
import { layoutOf, usualEdges } from '#shared/explain/parts'
import { randomFor } from '#shared/random'
import { largestGap } from '../support/runs'

const signal = (length, rate, channels = 1) => ({ channels, length, rate, names: range(channels).map(String) })

function swapped(own, donor, shape, cut, coupling) {
  const target = new Float32Array(own.length)
  new Swapper(Float32Array.from(own), Float32Array.from(donor), shape, coupling).write(cut, target)
  return [...target]
}

describe('the parts', () => {
  test("bands have the field's edges at the rates of EEG, and octaves at others", () => {
    expect(usualEdges(500, 250)).toEqual([0, 1, 4, 8, 13, 30, 45, 90, 125])
    expect(usualEdges(128, 128)).toEqual([0, 4, 8, 13, 30, 45, 64])
    expect(usualEdges(8000, 8000)).toEqual([0, 31.25, 62.5, 125, 250, 500, 1000, 2000, 4000])
    expect(usualEdges(32)).toEqual([0, 0.0625, 0.125, 0.25, 0.5])
    expect(usualEdges(12)).toEqual([])
  })

  test('the channels of a very wide table are taken out with their neighbours, and each just once', () => {
    const names = range(1000).map((column) => `gene${column}`)
    const { channels } = layoutOf({ channels: 1, length: 1000, names, isTable: true }, {})
    expect(channels).toHaveLength(256)
    expect(channels[0].name).toBe('gene0 … gene2')
    expect(sum(channels.map(({ cut }) => cut.channels[1] - cut.channels[0]))).toBe(1000)
  })

  test.each([
    [{ bands: [8, 4] }, 'must rise, but 4 follows 8'],
    [{ bands: [8, 60] }, 'up to 50 Hz, half the sampling rate'],
    [{ bands: [8, 8.1] }, 'too narrow for samples of 64 points'],
    [{ stretches: 65 }, 'cannot be cut into 65 stretches'],
  ])('%j is refused', (options, message) => {
    expect(() => layoutOf(signal(64, 100), options)).toThrow(message)
  })
})

describe('a swap', () => {
  test.each(range(20))('of every part of one kind adds up to the whole donor, seed %i', (seed) => {
    const random = randomFor('swap', seed)
    const length = 17 + 2 * Math.floor(100 * random.uniform())
    const rate = seed % 2 ? 20 + 500 * random.uniform() : undefined
    const centred = () => {
      const row = range(length).map(() => random.normal())
      const middle = row.toSorted((a, b) => a - b)[length >> 1]
      return row.map((value) => value - middle)
    }
    const own = [...centred(), ...centred()]
    const donor = [...centred(), ...centred()]
    const { shape, channels, times, bands } = layoutOf(signal(length, rate, 2), {})
    for (const parts of [channels, times, bands]) {
      const changed = parts.map(({ cut }) => swapped(own, donor, shape, cut))
      const together = own.map((value, at) => value + sum(changed.map((one) => one[at] - value)))
      expect(largestGap(together, donor)).toBeLessThan(1e-4)
    }
  })

  test('of a band exchanges the wave in it, and a drift does not leak in', () => {
    const wave = (hertz, point) => Math.sin((2 * Math.PI * hertz * point) / 200 + 1)
    const { shape, bands } = layoutOf(signal(400, 200), {})
    const own = range(400).map((point) => wave(10.3, point) + wave(37.1, point))
    const donor = range(400).map((point) => wave(11.1, point) + wave(20.2, point) + point / 20)
    const changed = swapped(own, donor, shape, bands.find(({ from }) => from === 8).cut)
    const expected = range(400).map((point) => wave(11.1, point) + wave(37.1, point))
    expect(largestGap(changed.slice(60, -60), expected.slice(60, -60))).toBeLessThan(0.1)
  })

  test("of a stretch leaves no step where the donor's level differs", () => {
    const { shape, times } = layoutOf(signal(160), {})
    const own = range(160).map((point) => Math.sin(point / 5))
    const donor = range(160).map((point) => 500 - Math.sin(point / 5))
    const changed = swapped(own, donor, shape, times[3].cut)
    expect(largestGap(changed.slice(1), changed.slice(0, -1))).toBeLessThan(1)
    expect(largestGap(changed.slice(0, 46), own.slice(0, 46))).toBeLessThan(1e-6)
    expect(changed[55]).toBeCloseTo(-own[55], 1)
  })
})

describe('what is unique to a channel', () => {
  const shape = { channels: 5, length: 64 }
  const random = randomFor('coupling')
  const noise = () => range(64).map(() => random.normal())
  const rowsOf = (values) => range(5).map((channel) => [...values.slice(64 * channel, 64 * (channel + 1))])
  const sizeOf = (row) => Math.sqrt(mean(row.map((value) => value ** 2)))
  const minus = (row, other) => row.map((value, at) => value - other[at])

  function swapIn(draw) {
    const gaps = range(100).map(() => gapBetween(Float32Array.from(draw()), Float32Array.from(draw())))
    const coupling = fitCoupling(gaps, shape, [[0, 0.5]], referenceKernels)
    const own = draw()
    return { coupling, own: rowsOf(own), changed: rowsOf(swapped(own, draw(), shape, { channels: [1, 2] }, coupling)) }
  }

  test('is its own noise, and not the source that all share, whatever their units', () => {
    const { coupling, own, changed } = swapIn(() => {
      const source = noise()
      return [1000, 1, 1, 1, 1].flatMap((unit) => noise().map((value, at) => unit * (value + 10 * source[at])))
    })
    // Four other channels leave a variance of 1.25 of the 101, and two such residuals differ by its double.
    expect(coupling.shared).toBeCloseTo(1 - 1.25 / 101, 2)
    expect(sizeOf(minus(changed[1], own[1]))).toBeCloseTo(Math.sqrt(2.5), 0)
    expect(sizeOf(minus(changed[2], own[2]))).toBeLessThan(0.01)
  })

  test('is still there under an average reference, which is kept', () => {
    const { own, changed } = swapIn(() => {
      const rows = range(5).map(noise)
      return rows.flatMap((row) => row.map((value, at) => value - mean(rows.map((other) => other[at]))))
    })
    expect(sizeOf(minus(changed[1], own[1]))).toBeGreaterThan(1)
    expect(sizeOf(range(64).map((at) => sum(changed.map((row) => row[at]))))).toBeLessThan(1e-3)
  })
})

describe('donors', () => {
  test.each(range(10))('are held out, never the sample itself, and of each class in its share, seed %i', (seed) => {
    const random = randomFor('donors', seed)
    const truths = { labels: Int32Array.from(range(600), () => Number(random.uniform() < 0.3)) }
    const heldOut = range(600).filter(() => random.uniform() < 0.5)
    const samples = evenlyFrom(byTruth(truths, heldOut, [seed]), 200)
    const donors = pairUp(samples, donorsFor(truths, heldOut, [seed]).pool, [seed])
    expect(new Set(samples).size).toBe(200)
    expect(heldOut).toEqual(expect.arrayContaining(donors))
    expect(donors.filter((donor, place) => donor === samples[place])).toEqual([])

    const share = heldOut.filter((sample) => truths.labels[sample]).length / heldOut.length
    const cells = tally(
      samples.map((sample, place) => 2 * truths.labels[sample] + truths.labels[donors[place]]),
      4,
    )
    const expected = [(1 - share) ** 2, share * (1 - share), share * (1 - share), share ** 2]
    expect(
      largestGap(
        cells,
        expected.map((own) => 200 * own),
      ),
    ).toBeLessThan(4)
  })

  test('come from all the data where a fold holds out one diagnosis', () => {
    const truths = { labels: Int32Array.of(0, 0, 1, 1) }
    expect(donorsFor(truths, [0, 1], []).pool.toSorted()).toEqual([0, 1, 2, 3])
    expect(donorsFor(truths, [1, 2], []).pool).toEqual([1, 2])
  })
})

test("a model of one subject gets its donors from that subject's samples alone", () => {
  const truths = { labels: Int32Array.of(0, 1, 0, 1, 0, 1, 2, 2) }
  expect(donorsFor(truths, [0, 1], ['own'], [0, 1, 2, 3]).pool).toEqual([0, 1])
  expect(donorsFor(truths, [0], ['own'], [0, 1, 2, 3]).pool.toSorted()).toEqual([0, 1, 2, 3])
})
