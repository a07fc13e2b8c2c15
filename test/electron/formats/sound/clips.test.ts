import { describe, expect, test } from 'vitest'
import { melFor, melShape } from '#electron/datasets/dsp/mel'
import { lowPass, resample } from '#electron/datasets/dsp/resample'
import { LAWS } from '#electron/datasets/formats/sound/laws'
import { mean, range } from '#shared/arrays'
import { melOfSound } from '#shared/experiment/mel'
import { randomFor } from '#shared/random'
import { convert } from '../../../support/convert'
import { folderWith } from '../../../support/data'
import { glide, spokenWords } from '../../../support/sounds'
import { wavBytes } from '../../../support/writers/wav'

const clipsIn = ({ values, samples }) =>
  range(samples).map((sample) =>
    values.slice((sample * values.length) / samples, ((sample + 1) * values.length) / samples),
  )

function noise(seed, points, sd) {
  const random = randomFor('noise', seed)
  return new Float32Array(points).map(() => sd * random.normal())
}

/** The most that the two classes differ by in any band of the default spectrum, in decibels. */
function gapBetween(first, second, options) {
  const files = range(8).flatMap((take) => [
    [`a/${take}.wav`, first(take)],
    [`b/${take}.wav`, second(take + 100)],
  ])
  const found = convert(folderWith(Object.fromEntries(files)), options)
  const mel = melOfSound(found)
  const [bands, frames] = melShape(mel, found.length)
  const spectra = clipsIn(found).map((clip) =>
    melFor(mel, found.length)(Float32Array.from(clip, (value) => 30 * value)),
  )
  const levelOf = (own, band) =>
    mean(own.map((spectrum) => mean([...spectrum.subarray(band * frames, (band + 1) * frames)])))
  return Math.max(
    ...range(bands).map((band) => 10 * Math.abs(levelOf(spectra.slice(0, 8), band) - levelOf(spectra.slice(8), band))),
  )
}

describe('classes of the same sound from two recorders', () => {
  const wide = (seed) => noise(seed, 8000, 0.05)
  const faint = (seed) => glide([300, 500], { seconds: 0.5, level: 0.05, noise: 0.02, seed })
  const cases = {
    rate: [
      (seed) => wavBytes([wide(seed)], { rate: 16_000 }),
      (seed) => wavBytes([lowPass(resample(wide(seed), 16_000, 8000), 0.87)], { rate: 8000 }),
    ],
    'bit depth': [(seed) => wavBytes([faint(seed)], { bits: 24 }), (seed) => wavBytes([faint(seed)], { bits: 8 })],
  }

  test.each(Object.entries(cases))('cannot be told apart by their %s', (_, [first, second]) => {
    expect(gapBetween(first, second)).toBeLessThan(1.5)
    expect(gapBetween(first, second, { literal: true })).toBeGreaterThan(3)
  })

  test('cannot be told apart by their channels', () => {
    const mono = (seed) => wavBytes([wide(seed)])
    expect(gapBetween(mono, (seed) => wavBytes([wide(seed), wide(-seed)]))).toBeLessThan(1.5)
  })

  test('have the same levels if one is in mu-law', () => {
    const path = folderWith({
      'a/1.wav': wavBytes([range(256)], { tag: 7, bits: 8, rate: 250 }),
      'b/1.wav': wavBytes([noise(0, 256, 0.2)], { rate: 250 }),
    })
    const { values, conventions } = convert(path)
    expect(conventions.sound).toEqual({ rate: 250, channels: 1, coarsest: 'mu-law' })
    expect(values.filter((value) => !LAWS['mu-law'].includes(value))).toEqual([])
  })

  test('are made alike as recordings too', () => {
    const path = folderWith({
      'a/1.wav': wavBytes([wide(1), wide(2)], { rate: 16_000, bits: 24 }),
      'b/1.wav': wavBytes([wide(3)]),
    })
    const found = convert(path, { window: 0.25 })
    expect(found).toMatchObject({ samples: 6, channels: 1, length: 2000, rate: 8000 })
    expect(melOfSound(found).highest).toBe(3000)
  })
})

describe('clips of unequal length', () => {
  const lengths = [4, 6, 5, 6, 3, 5000]
  const clipOf = (length, take) => wavBytes([range(length).map((point) => (1 + take + (point % 2)) / 16)])
  const path = () =>
    folderWith(
      Object.fromEntries(lengths.map((length, take) => [`${'ab'[take % 2]}/${take}.wav`, clipOf(length, take)])),
    )

  test('are padded with silence, and one that is far longer is cut', () => {
    const found = convert(path())
    expect(found).toMatchObject({ length: 6, lengthRule: 'pad' })
    expect(clipsIn(found)[0]).toEqual([1 / 16, 2 / 16, 1 / 16, 2 / 16, 0, 0])
    expect(found.warnings).toContainEqual({
      code: 'unequal-lengths',
      message: expect.stringMatching(/^1 clip .* 5\.wav/),
    })
  })

  test.each([
    [{ lengths: 'pad' }, 5000],
    [{ lengths: 'cut' }, 3],
    [{ length: 10 }, 10],
    [{ lengths: 'resample', length: 8 }, 8],
  ])('follow %o', (options, length) => {
    expect(convert(path(), options).length).toBe(length)
  })
})

test('data.pick chooses among the channels, and data.rate resamples', () => {
  const stereo = wavBytes([range(40).fill(0.25), range(40).fill(0.5)])
  const found = convert(folderWith({ 'a/1.wav': stereo, 'b/1.wav': stereo }), { pick: [2], rate: 4000 })
  expect(found).toMatchObject({ channels: 1, length: 20, rate: 4000, values: range(40).fill(0.5) })
})

describe('a flat folder', () => {
  test('offers the words of its names as the class', () => {
    const options = [
      { value: '{label}_*', detail: '2 classes: rise, sink' },
      { value: '*_{label}_*', detail: expect.stringContaining('4 classes: anna') },
    ]
    expect(() => convert(spokenWords({ takes: 1, isFlat: true }))).toThrow(
      expect.objectContaining({ choice: { key: 'data.label', options } }),
    )
  })

  test('is then the same dataset as in class folders, with its speakers', () => {
    const flat = convert(spokenWords({ takes: 2, isFlat: true }), { label: '{label}_*' })
    expect(flat.groups.map(({ name }) => name)).toEqual(['anna', 'ben', 'chen', 'dara'])
    expect(flat.fingerprint).toBe(convert(spokenWords({ takes: 2 })).fingerprint)
  })
})
