import { beforeEach, describe, expect, test } from 'vitest'
import { parseExperiment } from '#shared/experiment/parse'
import { specOf, TASK_NAMES } from '#shared/tasks/index'
import { settingsForRole } from '../../renderer/components/choosing/roles'
import { isShown } from '../../renderer/components/form/shown'
import {
  changeSetting,
  choicesFor,
  chooseDataset,
  chooseTaskFor,
  draft,
  replaceDraft,
  task,
} from '../../renderer/composables/draft'
import { fittedTo } from '../../renderer/composables/drafts/fitting'

const data = { path: 'x' }
const FACTS = { signals: {}, volumes: { volumes: {} }, conversations: { conversations: {} } }
beforeEach(() => replaceDraft({ data }))

describe('a dataset', () => {
  test.each([
    ['signals', undefined, 'classify'],
    ['signals', 'segment', 'classify'],
    ['signals', 'regress', 'classify'],
    ['signals', 'autoencode', 'autoencode'],
    ['signals', 'adapt', 'adapt'],
    ['volumes', 'autoencode', 'segment'],
    ['conversations', undefined, 'suggest'],
  ])('of %s, after the task %s, gets %s', (kind, before, expected) => {
    replaceDraft({ data, task: before })
    chooseDataset({ path: 'y' })
    chooseTaskFor(FACTS[kind])
    expect(task.value).toBe(expected)
  })

  test.each(TASK_NAMES.filter((name) => specOf({ task: name }).defaultFor))(
    'gets %s for its kind of labels',
    (name) => {
      chooseDataset(data)
      chooseTaskFor({ labelKind: specOf({ task: name }).defaultFor })
      expect(task.value).toBe(name)
    },
  )

  test('that is chosen leaves its task automatic, and drops what that cannot use', () => {
    replaceDraft({ data, model: { name: 'fcn', head: 'linear' }, preprocess: { crop: 8 }, train: { lr: 0.1 } })
    chooseDataset({ path: 'y' })
    chooseTaskFor(FACTS.volumes)
    expect(draft.value).toEqual({ data: { path: 'y' }, train: { lr: 0.1 } })
    expect(choicesFor('model.name')).toContain('unet3d')
    expect(isShown('segment.patch')).toBe(true)
    expect(isShown('preprocess.crop')).toBe(false)
  })

  test('that is read in another way changes the task, until the user has chosen one', () => {
    chooseDataset(data)
    chooseTaskFor(FACTS.signals)
    chooseTaskFor(FACTS.conversations)
    expect(task.value).toBe('suggest')
    changeSetting('task', 'classify')
    chooseTaskFor(FACTS.conversations)
    expect(task.value).toBe('classify')
  })

  test('keeps all that was set before there was any', () => {
    replaceDraft({ name: 'mine', data: { label: 'y' }, split: { folds: 3 } })
    chooseDataset(data)
    expect(draft.value).toEqual({ name: 'mine', data: { ...data, label: 'y' }, split: { folds: 3 } })
  })

  test('gives a sweep over models of another kind its own', () => {
    replaceDraft({ sweep: { vary: { 'model.name': ['fcn', 'mlp'] } } })
    chooseDataset(data)
    chooseTaskFor(FACTS.conversations)
    expect(draft.value.sweep).toEqual({ vary: { 'model.name': ['hred', 'flat_gru'] } })
  })

  test('leaves an experiment that was opened as it is', () => {
    const opened = { data, model: { name: 'fcn' } }
    replaceDraft(opened)
    chooseTaskFor(FACTS.volumes)
    expect(draft.value).toEqual(opened)
  })
})

describe('a change of task', () => {
  const DRAFTS = [
    {
      task: 'adapt',
      model: { name: 'fcn' },
      adapt: { weight: 0.5 },
      preprocess: { normalize: 'z-score', filter: 'iir', bands: [1, 9] },
      augment: { methods: ['scale'], level: 0.1 },
      train: { classWeights: true, metric: 'kappa' },
    },
    { task: 'segment', model: { name: 'unet3d', depth: 3 }, train: { metric: 'iou' } },
    { task: 'suggest', model: { name: 'flat_gru' }, train: { metric: 'mrr' } },
  ]

  test.each(TASK_NAMES)('to %s leaves an experiment that can be run', (next) => {
    for (const before of DRAFTS) expect(parseExperiment(fittedTo({ data, ...before }, next)).task).toBe(next)
  })

  test('keeps what both tasks use, and a setting that is idle for another reason', () => {
    const train = { momentum: 0.5, metric: 'loss' }
    expect(fittedTo({ data, task: 'classify', train }, 'autoencode')).toEqual({ data, task: 'autoencode', train })
  })
})

describe('a new role', () => {
  const labelled = (...names) => names.map((name) => ({ name, role: 'label', why: '' }))
  const changesOf = (source, entries, name, role) => settingsForRole({ ...data, ...source }, entries, name, role)

  test('as the label replaces a label of one column', () => {
    const changes = changesOf({ label: 'a', roles: { z: 'label', y: 'id' } }, labelled('a'), 'b', 'label')
    expect(changes).toStrictEqual({ roles: { y: 'id', b: 'label' }, label: undefined })
  })

  test.each([[['b', 'a']], ['b, a']])('as a label joins the columns %j', (label) => {
    const changes = changesOf({ label, roles: { c: 'ignored' } }, labelled('a', 'b'), 'c', 'label')
    expect(changes).toStrictEqual({ roles: undefined, label: ['b', 'a', 'c'] })
  })

  test.each([[['a', 'b', 'c']], ['a,b,c'], [[1, 2, 3]]])('takes only its own column out of the label %j', (label) => {
    const changes = changesOf({ label }, labelled('a', 'b', 'c'), 'b', 'ignored')
    expect(changes).toStrictEqual({ roles: { b: 'ignored' }, label: ['a', 'c'] })
  })

  test('takes a run of columns out of the label', () => {
    const entries = [...labelled('age'), { name: 'y1 … y5', role: 'label', why: '', count: 5 }]
    expect(changesOf({ label: 'age, y1, y2, y3, y4, y5' }, entries, 'y1 … y5', 'signal').label).toEqual(['age'])
  })

  test('as the subject drops the settings that said otherwise', () => {
    const changes = changesOf({ label: ['a', 'b'], group: 'g', ignore: ['c', 'd'] }, labelled('a', 'b'), 'c', 'subject')
    expect(changes).toStrictEqual({ roles: { c: 'subject' }, group: undefined, subject: undefined, ignore: ['d'] })
  })
})
