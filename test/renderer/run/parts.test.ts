import { describe, expect, test } from 'vitest'
import { h, ref } from 'vue'
import { range } from '#shared/arrays'
import { InputError } from '#shared/errors'
import CountField from '../../../renderer/components/base/CountField.vue'
import LogPanel from '../../../renderer/components/run/LogPanel.vue'
import PreviewsCard from '../../../renderer/components/run/PreviewsCard.vue'
import RunView from '../../../renderer/views/RunView.vue'
import SweepView from '../../../renderer/views/SweepView.vue'
import { address, buttonOf, settle, show } from '../../support/mount'
import { analysisOf, runOf } from './runs'

describe('a count', () => {
  async function field(more = {}) {
    const count = ref(5)
    const own = { label: 'Shuffles', least: 1, most: 9999, ...more }
    const render = () =>
      h(CountField, { ...own, modelValue: count.value, 'onUpdate:modelValue': (now) => (count.value = now) })
    const view = await show({ render })
    return { view, count, input: view.get('input') }
  }

  test.for(['many', '1.5', '0', '10000', ''])('refuses %j in a sentence, and keeps the text', async (text) => {
    const { view, count, input } = await field()
    await input.setValue(text)
    expect(view.get('[role=alert]').text()).toBe('Type a whole number from 1 to 9,999.')
    expect(input.element.value).toBe(text)
    expect(input.element.checkValidity()).toBe(false)
    expect(count.value).toBe(5)
  })

  test('is read as it is shown, steps with the arrows, and may be left to the program', async () => {
    const { count, input } = await field({ whenEmpty: 'auto' })
    await input.setValue('1,200')
    expect(count.value).toBe(1200)
    await input.trigger('keydown', { key: 'ArrowUp' })
    expect(input.element.value).toBe('1201')
    await input.setValue('')
    expect(count.value).toBeUndefined()
    expect(input.element.checkValidity()).toBe(true)
  })
})

describe('what is in the trash', () => {
  const refuse = () => Promise.reject(new InputError('It is in the trash.'))
  const listing = (...entries) => ({ listTrash: () => ({ entries }) })

  test('is restored from its own address', async () => {
    const run = runOf()
    let isRestored = false
    const view = await show(RunView, {
      props: { id: run.id },
      answers: {
        readRun: () => (isRestored ? run : refuse()),
        restoreRuns: ({ ids }) => (isRestored = ids[0] === run.id),
        analyseRun: () => analysisOf(),
        readExplanation: () => null,
        ...listing({ kind: 'run', id: run.id, name: run.name }),
      },
    })
    expect(view.text()).toContain('This run is in the trash.')
    await buttonOf(view, 'Restore').trigger('click')
    await settle()
    expect(view.get('[aria-label=Summary]').text()).toContain('0.800')
  })

  test('may be a sweep, and any other refusal is shown as it is', async () => {
    const open = (answers) => show(SweepView, { props: { id: 's' }, answers: { readSweep: refuse, ...answers } })
    expect((await open(listing({ kind: 'sweep', id: 's', name: 'Rates' }))).text()).toContain('This sweep is in')
    expect(buttonOf(await open(listing()), 'Try again')).toBeDefined()
  })
})

test('a preview keeps its step over a reload, and follows the training from the far end', async () => {
  const props = { run: runOf(), titles: ['a', 'b'], read: async () => [10, 20, 30].map((step) => ({ step })) }
  const first = await show(PreviewsCard, { props })
  expect(first.text()).toContain('Step 30')
  await first.get('input[type=range]').setValue(1)
  await settle()
  expect(address()).toBe('/?step=20')
  first.unmount()

  const again = await show(PreviewsCard, { props, at: '/?step=20' })
  expect(again.text()).toContain('Step 20')
  await again.get('input[type=range]').setValue(2)
  await settle()
  expect(address()).toBe('/')
})

test('a long log offers what came before its newest entries', { tags: 'slow' }, async () => {
  const all = range(2001).map((at) => ({ at, fold: null, level: 'info', text: `Entry ${at}.` }))
  const view = await show(LogPanel, { props: { run: runOf() }, answers: { readLog: ({ most }) => all.slice(-most) } })
  expect(view.get('td.text').text()).toBe('Entry 1.')
  await view.get('input').setValue(true)
  await settle()
  expect(view.get('td.text').text()).toBe('Entry 0.')
  expect(address()).toBe('/?wholeLog=true')
})
