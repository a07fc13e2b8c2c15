import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { resample } from '#electron/datasets/dsp/resample'
import { overlapTest } from '#electron/datasets/recordings/bad'
import { LongChannel } from '#electron/datasets/recordings/long-channel'
import { fillGaps } from '#electron/datasets/signals/missing'
import { range } from '#shared/arrays'
import { randomFor } from '#shared/random'
import { convert } from '../../../support/convert'
import { fileWith, folderWith } from '../../../support/data'
import { edfBytes } from '../../../support/edf'
import { recordingOf } from '../../../support/formats/studies'

describe('a mark of a bad stretch', () => {
  const labelsWith = (annotations, options) =>
    convert(fileWith('a.edf', recordingOf('a', ['Cz'], annotations)), { window: 1, ...options }).labelOf
  const CLASSES = [
    [0, 2, 'left'],
    [2, 2, 'right'],
  ]

  test.each(['BAD_blink', 'BAD', 'bad segment', 'BAD_ACQ_SKIP', 'boundary'])(
    '%s costs the windows that it touches',
    (mark) => {
      expect(labelsWith([...CLASSES, [1.5, 0.25, mark]])).toEqual(['left', 'right', 'right'])
    },
  )

  test('spares the windows that only border on it', () => {
    expect(labelsWith([...CLASSES, [1, 1, 'BAD_blink']])).toEqual(['left', 'right', 'right'])
    expect(labelsWith([...CLASSES, [1, 0, 'boundary']])).toEqual(['left', 'left', 'right', 'right'])
    expect(labelsWith([...CLASSES, [2.5, 0, 'boundary']])).toEqual(['left', 'left', 'right'])
  })

  test('is no mark beside a good class, in a longer word, or where the label map lists it', () => {
    expect(
      labelsWith([
        [0, 1, 'good_posture'],
        [1, 1, 'bad_posture'],
      ]),
    ).toEqual(['good_posture', 'bad_posture'])
    expect(
      labelsWith([
        [0, 1, 'BADMINTON'],
        [1, 1, 'badminton doubles'],
      ]),
    ).toEqual(['BADMINTON', 'badminton doubles'])
    const labelMap = { left: 'clean', BAD_blink: 'blink' }
    expect(
      labelsWith(
        [
          [0, 1, 'left'],
          [1, 1, 'BAD_blink'],
        ],
        { labelMap },
      ),
    ).toEqual(['clean', 'blink'])
  })

  const labelsOfAll = (...recordings) => {
    const files = recordings.map((labels, place) => {
      const annotations = labels.map((label, second) => [second, 1, label])
      return [`r${place}.edf`, recordingOf(`r${place}`, ['Cz'], annotations)]
    })
    return convert(folderWith(Object.fromEntries(files)), { window: 1 }).labelOf
  }

  test('is told from a class by the labels of all the recordings', () => {
    expect(labelsOfAll(['walk', 'bad_posture'], ['good_posture'])).toEqual(['walk', 'bad_posture', 'good_posture'])
    expect(labelsOfAll(['BAD'], ['GOOD'])).toEqual(['BAD', 'GOOD'])
    expect(() => labelsOfAll(['bad blink'], ['left', 'right'])).toThrow('r0.edf has no annotations or labels')
  })

  test('is never a class under a label for the whole recording', () => {
    const files = { 'manifest.csv': 'file,label\na.edf,ill', 'a.edf': recordingOf('a', ['Cz'], [[1, 1, 'bad_blink']]) }
    expect(convert(folderWith(files), { window: 1 }).samples).toBe(3)
  })

  test('counts once where a file of events repeats it', () => {
    const files = {
      'a.edf': recordingOf('a', ['Cz'], [[1.5, 0.25, 'BAD_blink']]),
      'a_events.tsv': 'onset\tduration\tlabel\n0\t4\tleft\n1.5\t0.25\tBAD_blink',
    }
    const { warnings } = convert(folderWith(files), { window: 1 })
    expect(warnings.find(({ code }) => code === 'bad-stretches').message).toMatch(/^1 stretch is/)
  })

  test('that covers everything is named as the cause', () => {
    expect(() => labelsWith([...CLASSES, [0, 4, 'BAD_all']])).toThrow(
      'every window of 1 s touches a stretch that is marked bad',
    )
  })

  test('is found among any others', () => {
    const span = fc.record({ onset: fc.nat(30), duration: fc.nat(8) })
    fc.assert(
      fc.property(fc.array(span), span, (marks, { onset, duration }) => {
        const touches = marks.some((mark) => mark.onset < onset + duration && mark.onset + mark.duration > onset)
        expect(overlapTest(marks)(onset, onset + duration)).toBe(touches)
      }),
      { seed: 1 },
    )
  })
})

describe('a long recording', () => {
  test('has the same bits in any part as when it is mended and resampled whole', () => {
    const gap = fc.tuple(fc.nat(5000), fc.nat(2400))
    const rates = fc.constantFrom([100, 100], [250, 100], [100, 256], [1, 30])
    fc.assert(
      fc.property(fc.array(gap, { maxLength: 2 }), rates, fc.nat(999), (gaps, [ownRate, rate], place) => {
        const random = randomFor(place)
        const raw = new Float32Array(5000).map(() => 40 + random.normal())
        for (const [from, count] of gaps) raw.fill(NaN, from, from + count)
        const read = (from, count) => raw.slice(from, from + count)
        const channel = new LongChannel({ read, points: raw.length, ownRate, rate, place: '' })
        const filled = raw.slice()
        fillGaps(filled, undefined, '')
        const whole = resample(filled, ownRate, rate)
        const first = Math.round((place / 999) * (whole.length - 50))
        expect(channel.resampled(first, 50)).toEqual(whole.slice(first, first + 50))
      }),
      { seed: 1, numRuns: 40 },
    )
  })

  test('gives the same windows in blocks as in one piece, and its trigger is still found', () => {
    const random = randomFor('long')
    const seconds = 400
    const noise = (rate) => range(rate * seconds).map(() => Math.round(100 * random.normal()) / 100)
    const annotations = range(seconds / 10).map((trial) => [10 * trial, 10, 'ab'[trial % 2]])
    const steps = range(1000 * seconds).map((point) => Math.floor(point / 10_000) % 2)
    const signals = [
      { name: 'Cz', rate: 1000, values: noise(1000) },
      { name: 'Pz', rate: 1000, values: noise(1000) },
      { name: 'Chin', rate: 200, values: noise(200) },
      { name: 'Aux7', rate: 1000, values: steps },
    ]
    const path = fileWith('long.edf', edfBytes({ signals, annotations }))
    const options = { window: 3, stride: 7 }
    const inBlocks = convert(path, options)
    expect(inBlocks.channelNames).toEqual(['Cz', 'Pz', 'Chin'])
    expect(inBlocks.fingerprint).toBe(convert(path, { ...options, missing: 'refuse' }).fingerprint)
  })
})
