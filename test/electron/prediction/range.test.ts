import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { Signals } from '#electron/datasets/cache'
import { findDepartures } from '#electron/datasets/prediction/departures'
import { rangeOf } from '#electron/datasets/prediction/ranges'
import { writeNpy } from '#electron/files/npy'
import { rangeWarnings } from '#electron/trainer/prediction/out-of-range'
import { range } from '#shared/arrays'
import { randomFor } from '#shared/random'
import { convert } from '../../support/convert'
import { DATA, lacksData, scratch } from '../../support/setting'

const NAMES = ['Cz', 'Pz', 'EMG']

function signalsOf(values, shape) {
  const path = join(scratch(), 'signals.npy')
  writeNpy(path, values, shape)
  const signals = new Signals(path)
  onTestFinished(() => signals.close())
  return signals
}

/** Normal noise of three channels, which `change` gets with its channel and its sample. */
function noise(samples, length, change = (value) => value) {
  const random = randomFor('range test', samples)
  const values = Float32Array.from({ length: samples * 3 * length }, (_, at) =>
    change(random.normal(), Math.floor(at / length) % 3, Math.floor(at / (3 * length))),
  )
  return signalsOf(values, [samples, 3, length])
}

const departuresOf = (change, { samples = 60, length = 32, groupOf = () => undefined } = {}) =>
  findDepartures(noise(samples, length, change), rangeOf(noise(200, length), 'channel'), NAMES, groupOf)

const inEmg = (change) => (value, channel, sample) => (channel === 2 ? change(value, sample) : value)

test.each([
  [1000, 'larger', 1000],
  [1400, 'larger', 1000],
  [9.81, 'larger', 10],
  [18, 'larger', 18],
  [1e-6, 'smaller', 1e-6],
])('a channel that is multiplied by %d is named as %s by %d', (gain, kind, factor) => {
  expect(departuresOf(inEmg((value) => gain * value))).toMatchObject([{ channel: 'EMG', index: 2, kind, factor }])
})

test('an offset and a dead channel are told from a unit', () => {
  expect(departuresOf(inEmg((value) => value + 273))).toMatchObject([{ kind: 'shifted', found: 273, factor: null }])
  expect(departuresOf(inEmg(() => 0))).toMatchObject([{ kind: 'flat', factor: null }])
})

test('one recording in another unit is found among many, and named', () => {
  const change = (value, _, sample) => (sample < 5 ? value / 1000 : value)
  const found = departuresOf(change, { samples: 100, groupOf: (sample) => `night ${Math.floor(sample / 5)}` })
  const warnings = rangeWarnings(found, { of: 'channel' })
  expect(warnings).toHaveLength(1)
  expect(warnings[0].message).toMatch(/in "night 0".*Cz, Pz, EMG are about 1,000 times smaller/)
})

test('a single sample in another unit is found', () => {
  expect(
    departuresOf(
      inEmg((value) => 1000 * value),
      { samples: 1 },
    ),
  ).toMatchObject([{ factor: 1000 }])
})

test.each([
  ['three times the gain', (value) => 3 * value],
  ['a third of it', (value) => value / 3],
  ['a few artefacts', (value, _, sample) => (sample % 20 === 0 ? 1e4 * value : value)],
])('%s is no alarm', (_, change) => expect(departuresOf(change)).toEqual([]))

test('artefacts in the training data do not hide a wrong unit', () => {
  const trained = rangeOf(
    noise(400, 32, (value, _, sample) => (sample === 7 ? 1e6 * value : value)),
    'channel',
  )
  expect(
    findDepartures(
      noise(
        20,
        32,
        inEmg((value) => 100 * value),
      ),
      trained,
      NAMES,
      () => undefined,
    ),
  ).toMatchObject([{ channel: 'EMG', factor: 100 }])
})

test('a feature is too small if all its values are, and not if a few rows are near 0', () => {
  const tiny = inEmg((value) => value / 1000)
  expect(departuresOf(tiny, { length: 1 })).toMatchObject([{ channel: 'EMG', kind: 'smaller', factor: 0.001 }])
  expect(departuresOf(tiny, { length: 1, samples: 2 })).toEqual([])
})

test.skipIf(lacksData('emg'))('no subject of the EMG data is far from any other', { tags: ['slow'] }, () => {
  const { values, groupOf, channels, length } = convert(join(DATA, 'emg'))
  const width = channels * length
  const subjects = [...new Set(groupOf)].map((subject) => {
    const own = groupOf.flatMap((group, sample) =>
      group === subject ? values.slice(sample * width, (sample + 1) * width) : [],
    )
    return signalsOf(Float32Array.from(own), [own.length / width, channels, length])
  })
  const ranges = subjects.map((signals) => rangeOf(signals, 'channel'))
  const names = range(channels).map(String)
  expect(subjects).toHaveLength(17)
  expect(
    subjects.flatMap((signals) => ranges.flatMap((own) => findDepartures(signals, own, names, () => undefined))),
  ).toEqual([])
})
