import { copyFileSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { encodeSafetensors, readSafetensors } from '#electron/files/safetensors'
import { InputError } from '#shared/errors'
import { fileWith, npyFolder, sines } from '../../support/data'
import { testService } from '../../support/service'
import { scratch } from '../../support/setting'

const path = npyFolder()
const mlp = (more = {}) => ({
  data: { path },
  model: { name: 'mlp' },
  split: { folds: 2 },
  train: { steps: 60, batch: 16 },
  ...more,
})
const weightsFile = (home, { id }, fold) => join(home, 'runs', id, 'folds', String(fold), 'weights.safetensors')
const codes = ({ warnings }) => warnings.map(({ code }) => code)

function safetensorsOf(header, body) {
  const text = Buffer.from(JSON.stringify(header))
  return fileWith(
    'weights.safetensors',
    Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(text.length)).buffer), text, body]),
  )
}

test('each fold starts from its twin, frozen layers stay, and the source is untouched', async () => {
  const { train, home } = testService()
  const source = await train(mlp())
  const before = [0, 1].map((fold) => readFileSync(weightsFile(home, source, fold)))
  const run = await train(mlp({ warmStart: { from: source.id, exclude: ['head'], freeze: ['hidden1', '*2.bias'] } }))
  expect(run).toMatchObject({
    status: 'finished',
    warnings: [],
    warmStart: { frozen: ['hidden1.kernel', 'hidden1.bias', 'hidden2.bias'] },
  })
  expect(run.warmStart.skipped).toEqual(['head.kernel', 'head.bias'].map((name) => ({ name, reason: 'excluded' })))
  for (const fold of [0, 1]) {
    const [theirs, ours] = [source, run].map((each) => readSafetensors(weightsFile(home, each, fold)).arrays)
    expect(
      Object.keys(ours).filter((name) => ours[name].every((value, index) => value === theirs[name][index])),
    ).toEqual(run.warmStart.frozen.toSorted())
    expect(readFileSync(weightsFile(home, source, fold)).equals(before[fold])).toBe(true)
  }
})

test('refuses a source that has learnt from what this run holds out, by any route', { tags: ['slow'] }, async () => {
  const { api, train, home } = testService()
  const source = await train(mlp())
  const plan = (from, more = {}, warm = {}) => api.planRun(mlp({ warmStart: { from, ...warm }, ...more }))
  const refuses = (...args) => expect(plan(...args)).rejects.toThrow('starting weights were trained on')
  await refuses(source.id, {}, { fold: 0 })
  await refuses(source.id, { split: { folds: 2, seed: 3, by: 'random' } })
  const data = sines()
  await refuses(
    source.id,
    { data: { path: npyFolder({ ...data, signals: data.signals.map((value) => Number(value.toFixed(2))) }) } },
    { fold: 0 },
  )
  expect((await plan(source.id, { data: { path: npyFolder(sines({ seed: 9 })) } }, { fold: 0 })).leaks).toMatchObject([
    { code: 'warm-start-shares-groups' },
  ])

  const copy = join(scratch(), 'copy.safetensors')
  copyFileSync(weightsFile(home, source, 0), copy)
  await refuses(copy)
  await refuses((await api.listCheckpoints({ id: source.id }))[0].path)

  const between = await train(
    mlp({ data: { path: npyFolder(sines({ seed: 9, groups: 0 })) }, warmStart: { from: source.id, fold: 0 } }),
  )
  await refuses(between.id)
})

test('each fold starts from the one that held out the same samples, wherever that stands', async () => {
  const { api, train, home } = testService()
  const source = await train(mlp())
  const swapped = (await api.readSplits({ id: source.id })).replace(/,0,([01]),/g, (_, fold) => `,0,${1 - fold},`)
  const run = await train(
    mlp({ split: { file: fileWith('split.csv', swapped) }, warmStart: { from: source.id, freeze: ['hidden1'] } }),
  )
  const firstLayerOf = (each, fold) => readSafetensors(weightsFile(home, each, fold)).arrays['hidden1.kernel']
  expect(run.leaks).toEqual([])
  expect(firstLayerOf(run, 0)).toEqual(firstLayerOf(source, 1))
})

test('warns when the classes or the normalisation differ, and refuses a damaged source', async () => {
  const { api, train, home } = testService()
  const source = await train(mlp())
  const data = sines({ seed: 9, groups: 0 })
  const other = {
    data: { path: npyFolder({ ...data, labels: data.labels.map((label) => label + 1) }) },
    preprocess: { normalize: 'none' },
  }
  const plan = () => api.planRun(mlp({ ...other, warmStart: { from: source.id } }))
  expect(codes(await plan())).toEqual(['subjects-unknown', 'warm-start-classes', 'warm-start-normalisation'])
  writeFileSync(weightsFile(home, source, 1), readFileSync(weightsFile(home, source, 1)).fill(0, 5000, 6000))
  await expect(plan()).rejects.toThrow('is damaged')
})

test('a file from elsewhere loads what fits, in any float type, and reports the rest', async () => {
  const { train, home } = testService()
  const header = {
    'head.bias': { dtype: 'BF16', shape: [3], data_offsets: [0, 6] },
    'hidden3.bias': { dtype: 'F16', shape: [2], data_offsets: [6, 10] },
    counter: { dtype: 'I64', shape: [], data_offsets: [10, 18] },
  }
  const from = safetensorsOf(header, Buffer.concat([Buffer.from('803f00c0003f', 'hex'), Buffer.alloc(12)]))
  const run = await train(mlp({ warmStart: { from, include: ['*.bias'], freeze: ['head'] } }))
  expect([...readSafetensors(weightsFile(home, run, 0)).arrays['head.bias']]).toEqual([1, -2, 0.5])
  expect(run.warmStart.loaded).toEqual(['head.bias'])
  expect(codes(run)).toEqual(['warm-start-unknown', 'frozen-at-random'])
  expect(Object.fromEntries(run.warmStart.skipped.map(({ name, reason }) => [name, reason]))).toMatchObject({
    'hidden1.kernel': 'not included',
    'hidden1.bias': 'not in the source',
    'hidden3.bias': 'its shape is [2] in the source and [64] here',
    counter: 'not in this model',
  })
})

test('a warm start that cannot work is refused', async () => {
  const { api, train } = testService()
  const { id } = await train(mlp())
  const notFinite = fileWith(
    'a.safetensors',
    Buffer.concat(encodeSafetensors([{ name: 'head.bias', shape: [3], values: Float32Array.of(0, NaN, 0) }])),
  )
  for (const [warmStart, message, more] of [
    [{ from: id, freeze: ['*'] }, 'nothing to train'],
    [{ from: id, exclude: ['haed'] }, '"haed" matches nothing. The model has hidden1'],
    [{ from: id, exclude: ['*'] }, 'nothing in it can be loaded'],
    [{ from: id }, 'Choose one with warmStart.fold', { split: { folds: 3 } }],
    [{ from: notFinite }, 'not finite'],
    [{ from: fileWith('model.pt', 'PK\x03\x04 and so on') }, 'pickle'],
    [{ freeze: ['head'] }, 'only used with warmStart.from'],
  ]) {
    await expect(api.planRun(mlp({ warmStart, ...more }))).rejects.toThrow(message)
  }
})

test('a damaged safetensors file is read or refused as bad input, never a crash', () => {
  const whole = Buffer.concat(
    encodeSafetensors([{ name: 'a', shape: [2, 3], values: new Float32Array(6) }], { note: 'x' }),
  )
  fc.assert(
    fc.property(fc.nat(whole.length - 1), fc.option(fc.nat(255)), (position, byte) => {
      try {
        const { arrays } = readSafetensors(
          fileWith('a', byte === null ? whole.subarray(0, position) : whole.with(position, byte)),
        )
        expect(Object.values(arrays).flatMap((values) => [...values]).length).toBeLessThanOrEqual(6)
      } catch (error) {
        expect(error).toBeInstanceOf(InputError)
      }
    }),
    { numRuns: 300 },
  )
})
