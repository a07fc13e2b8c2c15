// A draft outlives the page, and nothing takes its place without a way back.
import { beforeEach, describe, expect, test, vi } from 'vitest'

/** The window's code as a reload finds it: with nothing but what was stored. */
async function reload() {
  vi.resetModules()
  return {
    ...(await import('../../../renderer/composables/drafts/store')),
    ...(await import('../../../renderer/composables/drafts/yaml')),
    ...(await import('../../../renderer/composables/draft')),
  }
}

const data = { path: 'x' }
const mine = { data, train: { lr: 0.5 } }
const other = { data: { path: 'y' }, seed: 3 }
const form = await reload()

beforeEach(() => {
  form.replaceDraft({ data })
  form.forgetReplaced()
  form.change('train.lr', 0.5)
})

test('a reload keeps a sweep, a bad value, half-typed YAML and the way back', async () => {
  form.replaceDraft({ ...other, sweep: { vary: { seed: [1, 2] } } })
  form.change('train.batch', 'many')
  form.yaml.value = '# mine\ndata: { path: '
  const again = await reload()
  expect(again.draft.value).toEqual({ ...other, sweep: { vary: { seed: [1, 2] } }, train: { batch: 'many' } })
  expect(again.yaml.value).toBe('# mine\ndata: { path: ')
  expect(again.yamlFault.value).toMatch(/^YAML, line 2/)
  again.undoReplacing()
  expect(again.draft.value).toEqual(mine)
})

test('a stored draft that is damaged gives an empty form', async () => {
  localStorage.setItem('foldwise-draft', '{"current":{"settings":[]}}')
  expect((await reload()).draft.value).toEqual({})
})

describe('YAML', () => {
  test('stays as it was typed until the form changes', () => {
    form.yaml.value = '# mine\ndata: { path: x }'
    expect(form.draft.value).toEqual({ data })
    expect(form.yaml.value).toContain('# mine')
    form.change('seed', 2)
    expect(form.yaml.value).toBe('data:\n  path: x\nseed: 2\n')
  })

  test('with a fault outlives a change in the form, until it is discarded', () => {
    form.yaml.value = 'data: ['
    form.change('seed', 2)
    expect(form.yaml.value).toBe('data: [')
    form.discardYaml()
    expect(form.yamlFault.value).toBeNull()
    expect(form.draft.value).toEqual({ ...mine, seed: 2 })
  })
})

describe('a draft can be had back', () => {
  test.each([
    ['a clone or a file', () => form.replaceDraft(other)],
    ['other data', () => form.chooseDataset(other.data)],
    ['Clear', () => form.clearDraft()],
    ['two clones in a row', () => [other, { data }].forEach(form.replaceDraft)],
  ])('after %s', (_, replace) => {
    form.yaml.value = 'data: ['
    replace()
    expect(form.yamlFault.value).toBeNull()
    form.undoReplacing()
    expect(form.draft.value).toEqual(mine)
    expect(form.yaml.value).toBe('data: [')
    expect(form.replaced.value).toBeUndefined()
  })

  test('after an undo, if it had been edited', () => {
    form.replaceDraft(other)
    form.change('seed', 4)
    form.undoReplacing()
    form.undoReplacing()
    expect(form.draft.value).toEqual({ ...other, seed: 4 })
  })
})

test('nothing is set aside that is not lost, or that a run has been started from', () => {
  form.replaceDraft({ ...mine, seed: 1 })
  expect(form.replaced.value).toBeUndefined()
  form.markStarted()
  form.replaceDraft(other)
  expect(form.replaced.value).toBeUndefined()
})
