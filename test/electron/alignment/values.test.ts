import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { alignSignals } from '#electron/datasets/alignment/align'
import { batchesOf } from '#electron/datasets/alignment/batches'
import { readNpy, writeNpy } from '#electron/files/npy'
import { referenceKernels } from '#electron/trainer/kernels/reference/index'
import { range, sum } from '#shared/arrays'
import { randomFor } from '#shared/random'
import oracle from '../../oracles/alignment.json'
import { compiledKernels } from '../../support/kernels'
import { largestGap } from '../../support/runs'
import { scratch } from '../../support/setting'

const METHODS = ['standardize', 'euclidean', 'riemannian']
const [SAMPLES, CHANNELS, LENGTH] = oracle.shape
const BATCHES = [0, 1].map((subject) => range(SAMPLES).filter((sample) => sample % 2 === subject))
const channelOf = (at) => Math.floor(at / LENGTH) % CHANNELS
const sampleOf = (at) => Math.floor(at / (LENGTH * CHANNELS))

describe.each([['JavaScript', referenceKernels], ...compiledKernels()])('with the kernels for %s', (_, kernels) => {
  function aligned(values, alignment, shape = oracle.shape) {
    const path = join(scratch(), 'signals.npy')
    writeNpy(path, Float32Array.from(values), shape)
    alignSignals(path, BATCHES, { by: 'subject', ...alignment }, kernels)
    return [...readNpy(path, '<f4')]
  }

  test.each([
    ['standardize', { method: 'standardize' }],
    ['perFeature', { method: 'standardize', isPerFeature: true }],
    ['euclidean', { method: 'euclidean' }],
    ['riemannian', { method: 'riemannian' }],
    ['filtered', { method: 'riemannian', filter: { method: 'iir', bands: [8, 30], isStop: false, rate: 100 } }],
  ])("%s equals scikit-learn's or pyRiemann's", (name, alignment) => {
    expect(largestGap(aligned(oracle.signals, alignment), oracle[name])).toBeLessThan(2e-5)
  })

  test("samples with more channels than points are re-centred by pyRiemann's shrunk covariances", () => {
    expect(largestGap(aligned(oracle.signals, { method: 'riemannian' }, [SAMPLES, 8, 6]), oracle.short)).toBeLessThan(
      2e-5,
    )
  })

  test.each(METHODS)('%s does not depend on the unit, or on any other subject', (method) => {
    const rescaled = oracle.signals.map((value, at) => value * (sampleOf(at) % 2 ? 1e-6 : 1e4))
    expect(largestGap(aligned(rescaled, { method }), oracle[method])).toBeLessThan(1e-4)
  })

  test.each(['euclidean', 'riemannian'])('%s makes no noise out of what an average reference lacks', (method) => {
    const sumAt = (values, at) => sum(range(CHANNELS).map((own) => values[at + (own - channelOf(at)) * LENGTH]))
    const referenced = oracle.signals.map((value, at) => value - sumAt(oracle.signals, at) / CHANNELS)
    const found = aligned(referenced, { method })
    expect(Math.max(...found.map((_, at) => Math.abs(sumAt(found, at))))).toBeLessThan(1e-3)
    expect(Math.max(...found)).toBeGreaterThan(1)
    expect(Math.max(...found)).toBeLessThan(10)
  })

  test.each(METHODS)('%s leaves a flat channel at 0, and bears flat samples and subjects', (method) => {
    const isDead = (at) => channelOf(at) === 1
    const found = aligned(
      oracle.signals.map((value, at) => (isDead(at) || sampleOf(at) === 0 || sampleOf(at) % 2 ? 7.1 : value)),
      { method },
    )
    expect(found.filter((value, at) => (isDead(at) || sampleOf(at) % 2) && value !== 0)).toEqual([])
    expect(Math.max(...found.map(Math.abs))).toBeGreaterThan(0.5)
    expect(Math.max(...found.map(Math.abs))).toBeLessThan(20)
  })
})

test('every sample is in one batch, with just those of its own subject and session', () => {
  for (const seed of range(20)) {
    const random = randomFor('batches', seed)
    const pick = (names) => names[Math.floor(random.uniform() * names.length)]
    const occasions = range(50).map(() => ({ subject: pick(['a', 'a / b', 'b']), session: pick(['b', undefined]) }))
    const batches = batchesOf(occasions.length, 'session', (sample) => occasions[sample])
    const kindsIn = (samples) => new Set(samples.map((sample) => JSON.stringify(occasions[sample]))).size
    expect(batches.flatMap(({ samples }) => samples).sort((a, b) => a - b)).toEqual(range(50))
    expect(batches.map(({ samples }) => kindsIn(samples))).toEqual(range(kindsIn(range(50))).map(() => 1))
  }
})
