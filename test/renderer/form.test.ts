import { beforeEach, describe, expect, test } from 'vitest'
import { parseSweep } from '#shared/sweep/trials'
import { isShown } from '../../renderer/components/form/shown'
import { draft, replaceDraft } from '../../renderer/composables/draft'
import { beginSweep, isSweep, startVarying, stopVarying, varied, vary } from '../../renderer/composables/sweep-draft'

const data = { path: 'x' }
beforeEach(() => replaceDraft({ data }))

test.each([
  ['train.lr', {}, true],
  ['train.lr', { sweep: { vary: { train: { lr: [1, 2] } } } }, false],
  ['train.momentum', {}, false],
  ['train.momentum', { train: { optimizer: 'sgd' } }, true],
  ['train.momentum', { train: { optimizer: 'adam', momentum: 0.5 } }, true],
  ['split.cuts', { split: { by: 'cuts' } }, true],
  ['split.file', { split: { by: 'cuts' } }, false],
  ['slurm.partition', {}, false],
  ['slurm.partition', { runtime: { on: 'slurm' } }, true],
  ['train.classWeights', { task: 'classify' }, true],
  ['train.classWeights', { task: 'autoencode' }, false],
  ['split.validation', { train: { select: 'validation' } }, true],
  ['split.validation', { train: { select: 'last' } }, false],
])('whether the form shows %s with %j is %s', (key, settings, expected) => {
  replaceDraft({ data, ...settings })
  expect(isShown(key)).toBe(expected)
})

describe('a sweep', () => {
  test.each([
    ['classify', 'model.name'],
    ['segment', 'model.name'],
    ['suggest', 'model.name'],
    ['autoencode', 'model.codeSize'],
  ])('of the task %s begins with values of %s that can be run', (task, key) => {
    replaceDraft({ data, task })
    beginSweep()
    expect(Object.keys(parseSweep(draft.value).design.vary)).toEqual([key])
  })

  test('that has begun is left as it is', () => {
    vary('seed', [1, 2])
    beginSweep()
    expect([...varied.value]).toEqual([['seed', [1, 2]]])
  })

  test.each([
    ['train.batch', [16, 64]],
    ['train.classWeights', [false, true]],
    ['train.optimizer', ['adam', 'adamw', 'sgd']],
    ['train.epochs', []],
  ])('starts %s with %j', (key, values) => {
    startVarying(key)
    expect(varied.value.get(key)).toEqual(values)
  })

  test('keeps a setting in its place when its values change, however the file wrote it', () => {
    replaceDraft({ data, sweep: { seed: 4, vary: { train: { lr: [1, 2] }, seed: [1, 2] } } })
    vary('train.lr', [3, 4])
    expect([...varied.value.keys()]).toEqual(['train.lr', 'seed'])
    expect(draft.value.sweep).toEqual({ seed: 4, vary: { 'train.lr': [3, 4], seed: [1, 2] } })
  })

  test('is a single run again once nothing varies', () => {
    replaceDraft({ data, sweep: { method: 'random', vary: { 'train.lr': [1, 2], seed: [1, 2] } } })
    stopVarying('seed')
    expect(isSweep.value).toBe(true)
    stopVarying('train.lr')
    expect(draft.value).toEqual({ data })
  })
})
