import { join } from 'node:path'
import { Worker } from 'node:worker_threads'
import { expect, test } from 'vitest'
import { augmentWith, chooseAugmentations } from '#electron/datasets/signals/augment'
import { Signals } from '#electron/datasets/cache'
import { magnitudesOf, spectrumOf } from '#electron/datasets/dsp/fourier'
import { resample } from '#electron/datasets/dsp/resample'
import { BatchMaker, Feeder } from '#electron/datasets/signals/feeder'
import { Pipeline } from '#electron/datasets/signals/pipeline'
import { fitStandardize, fixedSteps } from '#electron/datasets/signals/preprocess'
import { mean, range, sum } from '#shared/arrays'
import { AUGMENTATIONS } from '#shared/experiment/catalogue'
import signals from '../../oracles/signals.json'
import { npyFolder, sines } from '../../support/data'
import { pattern, relativeGap } from '../../support/models'
import { largestGap } from '../../support/runs'
import { BUILT } from '../../support/setting'

const signal = () => Float32Array.from(pattern('signal', 150))
const apply = (steps, values, channels = 1, more = {}) =>
  new Pipeline({ shape: { channels, length: values.length / channels }, steps, ...more }).batch(
    1,
    () => values,
    more.key,
  )

test.each(signals.steps)('$step matches SciPy, NumPy or PyWavelets', ({ step, values }) => {
  expect(largestGap(apply([step], signal()), values)).toBeLessThan(2e-6)
})

test.each(signals.resampled)('resampling from $from to $to Hz matches SciPy', ({ from, to, values }) => {
  expect(
    largestGap(
      resample(
        signal().map((value) => value + 37),
        from,
        to,
      ),
      values,
    ),
  ).toBeLessThan(2e-5)
})

test.each(['z-score', 'maxmin', '5_95'])('%s is per sample and channel, and a flat channel gives zeros', (kind) => {
  expect([...apply([{ kind }], Float32Array.of(-3, 3, 7, 7, 0, 0), 3)]).toEqual([-1, 1, 0, 0, 0, 0])
})

test('standardize is fitted per channel on the training samples alone', () => {
  const values = Float32Array.of(...[1e6, 1e6 + 2, 5, 5], ...[9e9, 9e9, 9e9, 9e9], ...[1e6 + 6, 1e6 + 8, 5, 5])
  const stored = new Signals(
    join(npyFolder({ signals: values, labels: new Int32Array(3), shape: [3, 2, 2] }), 'signals.npy'),
  )
  const step = fitStandardize(stored, [0, 2])
  stored.close()
  expect(step).toEqual({ kind: 'standardize', mean: [1e6 + 4, 5], sd: [Math.sqrt(10), 0] })
  expect([...apply([step], Float32Array.of(1e6 + 4, 1e6 + 14, 5, 6), 2)]).toEqual([0, Math.fround(Math.sqrt(10)), 0, 1])
})

test.each([
  [{ filter: 'iir', bands: [1, 40] }, { rate: undefined }, 'needs the sampling rate'],
  [{ filter: 'fir', bands: [1, 60] }, {}, 'a cut-off may be up to 50'],
  [{ filter: 'fft', bands: [1, 5, 9] }, {}, 'come in pairs'],
  [{ filter: 'fft', bands: [10.1, 10.2] }, {}, 'so a band has none'],
  [{ filter: 'iir', bands: [1, 5, 9, 12] }, {}, 'passes one band'],
  [{ crop: 200 }, {}, 'a sample has only 150 points'],
  [{ wavelet: 'haar' }, { image: [10, 15] }, 'preprocess.wavelet is for signals'],
])('%j is refused with a reason', (preprocess, data, message) => {
  expect(() => fixedSteps({ preprocess }, { channels: 1, length: 150, rate: 100, ...data })).toThrow(message)
})

const wave = () => new Float32Array(1024).map((_, at) => Math.sin(at / 9) + Math.sin(at / 31) ** 3)
const augmented = (name, key) => augmentWith([name], [wave(), wave()], 1, [key])

test.each(Object.keys(AUGMENTATIONS))(
  '%s changes a sample as its key says, and shares only changes of time among channels',
  (name) => {
    const [first, second] = augmented(name, 1)
    expect(augmented(name, 1)[0]).toEqual(first)
    expect(first.every(Number.isFinite)).toEqual(true)
    expect(first).not.toEqual(wave())
    expect(first.join() === second.join()).toBe(['scale', 'warp', 'flip'].includes(name))
    expect(Math.abs(first.length / 1024 - 1)).toBeLessThanOrEqual(name === 'scale' || name === 'warp' ? 0.201 : 0)
  },
)

test.each(Object.entries({ white: 0, pink: -1, brown: -2, blue: 1, violet: 2 }))(
  "%s noise's power goes as frequency to the %i",
  (name, slope) => {
    const clean = wave()
    const slopes = range(40).map((key) => {
      const powers = magnitudesOf(spectrumOf(augmented(name, key)[0].map((value, at) => value - clean[at]))).map(
        (value) => value ** 2,
      )
      return Math.log2(sum(powers.subarray(256, 512)) / 8 / sum(powers.subarray(32, 64))) / 3
    })
    expect(Math.abs(mean(slopes) - slope)).toBeLessThan(0.1)
  },
)

test.each([1000, 1023, 1024])('app leaves the bins outside its two ranges as they are, at %i points', (length) => {
  const clean = Float32Array.from(pattern('signal', length))
  const shares = range(40).map((key) => {
    const [changed] = augmentWith(['app'], [clean.slice()], 1, [key])
    const gaps = magnitudesOf(spectrumOf(changed.map((value, at) => value - clean[at])))
    return gaps.filter((gap) => gap < 1e-3).length / length
  })
  expect(Math.min(...shares)).toBeLessThan(0.05)
  expect(shares.filter((share) => share > 0.3 && share < 0.95).length).toBeGreaterThan(3)
})

test.each([
  ['aaft', 0.5],
  ['iaaft', 0.1],
])('%s keeps the very values, and the spectrum within %f', (name, gap) => {
  const [surrogate] = augmented(name, 3)
  expect(surrogate.toSorted()).toEqual(wave().sort())
  expect(relativeGap(magnitudesOf(spectrumOf(surrogate)), magnitudesOf(spectrumOf(wave())))).toBeLessThan(gap)
})

test('with m augmentations, each is on for m of m + 1 batches, in the fixed order', () => {
  const chosen = range(2000).map((step) => chooseAugmentations(['flip', 'white', 'scale'], [step]))
  expect(mean(chosen.map(({ length }) => length)) / 3).toBeCloseTo(0.75, 1)
  expect(chosen.find(({ length }) => length === 3)).toEqual(['scale', 'white', 'flip'])
})

test('a crop is in the middle for evaluation, and in training anywhere, at one place for all channels', () => {
  const crop = (key) =>
    [...apply([{ kind: 'crop', length: 2 }], Float32Array.of(0, 1, 2, 3, 10, 11, 12, 13), 2, { key })].join()
  expect(crop(undefined)).toBe('1,2,11,12')
  expect(new Set(range(40).map((key) => crop([key])))).toEqual(new Set(['0,1,10,11', '1,2,11,12', '2,3,12,13']))
})

function feederWith(count, started = []) {
  const path = join(npyFolder(sines({ length: 64 })), 'signals.npy')
  const recipe = {
    shape: { channels: 2, length: 64 },
    steps: [{ kind: 'z-score' }],
    augment: { methods: Object.keys(AUGMENTATIONS) },
  }
  const start = (workerData) => started[started.push(new Worker(join(BUILT, 'batches.cjs'), { workerData })) - 1]
  return new Feeder(
    new BatchMaker(recipe),
    count,
    (step) => ({ parts: [{ signals: path, samples: [step, 3] }], key: [step] }),
    100,
    start,
  )
}

test('batches are the same with any number of workers, from any first step', async () => {
  const [alone, ...others] = await Promise.all(
    [0, 1, 3].map(async (count) => {
      const feeder = feederWith(count)
      const batches = []
      for (let step = 90; step < 100; step++) batches.push(await feeder.batchAt(step))
      feeder.close()
      return batches
    }),
  )
  expect(others).toEqual([alone, alone])
})

test('a worker that dies is reported instead of waited for', async () => {
  const started = []
  const feeder = feederWith(2, started)
  const waiting = feeder.batchAt(0).then(() => feeder.batchAt(1))
  void started[1].terminate()
  await expect(waiting).rejects.toThrow(/Worker 2 of 2, which prepares batches, died.*Resume/)
  feeder.close()
})
