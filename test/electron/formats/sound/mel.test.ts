import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { melFor, melShape } from '#electron/datasets/dsp/mel'
import { usualMel } from '#shared/experiment/mel'
import { EXPORT_FORMATS } from '#shared/runs/export'
import oracle from '../../../oracles/formats/sound.json' with { type: 'json' }
import { csvRows, fileWith } from '../../../support/data'
import { largestGap, probabilitiesIn } from '../../../support/runs'
import { testService } from '../../../support/service'
import { lacksNative, scratch } from '../../../support/setting'
import { glide, spokenWords } from '../../../support/sounds'
import { wavBytes } from '../../../support/writers/wav'

const floatsIn = (text) => new Float32Array(Uint8Array.from(Buffer.from(text, 'base64')).buffer)

test.each(oracle.spectra)("the log-mel spectrum is librosa's at $mel.rate Hz", ({ mel, shape, values }) => {
  const signal = floatsIn(oracle.signal)
  expect(melShape(mel, signal.length)).toEqual(shape)
  expect([...melFor(mel, signal.length)(signal)]).toEqual([...floatsIn(values)].map((own) => expect.closeTo(own, 5)))
})

test.each([
  [2000, { size: 64, hop: 20, bands: 16 }],
  [16_000, { size: 512, hop: 160, bands: 40 }],
  [48_000, { size: 1024, hop: 480, bands: 64 }],
  [384_000, { size: 2048, hop: 1024, bands: 64 }],
])('its sizes follow from a rate of %d Hz', (rate, sizes) => {
  expect(usualMel(rate, {})).toMatchObject({ rate, highest: rate / 2, ...sizes })
})

test('only sound gets it by default, and it can be turned off', async () => {
  const { api } = testService()
  const path = spokenWords({ takes: 1 })
  const inputOf = async (experiment) =>
    (await api.previewSample({ experiment: { data: { path }, ...experiment } })).input
  expect(await inputOf()).toEqual({ channels: 40, length: 21 })
  expect(await inputOf({ model: { name: 'light' } })).toMatchObject({ channels: 1, image: [40, 21] })
  expect(await inputOf({ preprocess: { spectrum: 'mel', melBands: 8 } })).toEqual({ channels: 8, length: 21 })
  expect(await inputOf({ preprocess: { spectrum: 'none' } })).toEqual({ channels: 1, length: 1600 })
  expect(await inputOf({ data: { path: spokenWords({ takes: 1, rate: 250 }) } })).toEqual({ channels: 1, length: 50 })
})

describe.skipIf(lacksNative())('a run on sound', { tags: 'slow' }, () => {
  const MEL = { normalize: 'z-score', spectrum: 'mel', stftSize: 256, stftHop: 80, melBands: 40, melHighest: 4000 }

  async function expectExportsToAgree(api, id, data) {
    const scored = csvRows(await api.readPredictions({ id })).filter(({ fold }) => fold === '1')
    for (const format of Object.keys(EXPORT_FORMATS)) {
      const { path, manifest } = await api.exportRun({ id, fold: 1, format, path: join(scratch(), 'export') })
      expect(manifest.input.shape).toEqual([null, 1, 1920])
      const rows = csvRows((await api.predict({ model: path, data })).csv)
      const same = scored.map(({ sample }) => rows[sample])
      expect(largestGap(probabilitiesIn(same), probabilitiesIn(scored)), format).toBeLessThan(1e-4)
    }
  }

  test('learns with folds by speaker, and predicts, explains and exports from the waveform', async () => {
    const { api, train } = testService()
    const data = { path: spokenWords() }
    const { id, settings, summary } = await train({ data, split: { folds: 2 }, model: { name: 'minirocket' } })
    expect(settings).toMatchObject({ preprocess: MEL, split: { by: 'group' } })
    expect(summary.accuracy.mean).toBeGreaterThan(0.9)
    await expectExportsToAgree(api, id, data)

    const predict = (rows, rate) =>
      api.predict({ model: id, data: { path: fileWith('new.wav', wavBytes(rows, { rate, bits: 24 })) } })
    const sink = glide([1700, 450], { rate: 44_100, seconds: 0.22 })
    expect(csvRows((await predict([sink, sink], 44_100)).csv)).toMatchObject([{ predicted: 'sink' }])
    const rise = glide([450, 1700], { seconds: 0.24 })
    const long = await predict([[...rise, ...glide([1700, 450], { seconds: 0.24 }), ...rise]], 8000)
    expect(csvRows(long.csv).map(({ predicted }) => predicted)).toEqual(['rise', 'sink', 'rise'])
  })

  test('of a 2D network is exported with its spectrum', async () => {
    const { api, train } = testService()
    const data = { path: spokenWords() }
    const { id, settings } = await train({ data, split: { folds: 2 }, model: { name: 'light' }, train: { epochs: 2 } })
    expect(settings.preprocess).toEqual(MEL)
    await expectExportsToAgree(api, id, data)
  })
})
