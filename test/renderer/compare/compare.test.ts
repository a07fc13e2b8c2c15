import { expect, test, vi } from 'vitest'
import RepeatButton from '../../../renderer/components/compare/RepeatButton.vue'
import CompareView from '../../../renderer/views/CompareView.vue'
import { address, buttonOf, settle, show } from '../../support/mount'
import { service } from '../../support/renderer'

// A chart needs a canvas, which only the real window has.
vi.mock('../../../renderer/components/chart/LineChart.vue', () => ({
  default: {
    inheritAttrs: false,
    setup:
      (_, { slots }) =>
      () =>
        slots.controls?.(),
  },
}))

const STEM = 'resnet on the overnight recordings of the second cohort, seed'

const standingOf = (id) => ({
  ...{ id, name: `${STEM} ${id}`, kind: 'trained', status: 'finished', foldCount: 2, finishedFolds: 2 },
  ...{ mean: 0.8, sd: 0.1, interval: [0.7, 0.9], parameters: 10, bytes: 40, secondsPerFold: 1 },
  ...{ leaks: [], chance: {}, byClass: [], byGroup: [], axes: [] },
})
const pairOf = (a, b) => ({
  ...{ a, b, method: 'bootstrap', unit: 'samples', count: 9, models: [1, 1], scores: [], verdict: `Of ${a} and ${b}.` },
  ...{ difference: 0, interval: [0, 0], p: 1, pHolm: 1, worse: 0, equal: 1, better: 0 },
})
const comparisonFor = ({ ids, metric = 'accuracy', margin = 0.01, by = 'fold' }) => ({
  ...{ metric, margin, by, hasSubjects: true, metrics: ['accuracy', 'f1'], mainMetrics: ['accuracy'] },
  ...{ unpaired: [], settings: [], sweeps: [], toRepeat: [], verdict: `A verdict on ${ids.join()}.` },
  runs: ids.map(standingOf),
  pairs: ids.slice(1).map((id) => pairOf(ids[0], id)),
})

/** The view waits for typing to rest, so this waits for what the service is asked. */
async function compared(request) {
  const last = () => service.calls.findLast(({ name }) => name === 'compareRuns')?.input
  await expect.poll(last, { interval: 10 }).toEqual(request)
  await settle()
}

function open(at, trash = []) {
  service.calls = []
  const answers = {
    listRuns: ({ ids, trash: isTrash = false }) => ({
      runs: ids.filter((id) => id !== 'nobody' && trash.includes(id) === isTrash).map(standingOf),
    }),
    restoreRuns: () => void trash.splice(0),
    compareRuns: comparisonFor,
    readDisagreements: () => ({ compared: 9, total: 0, samples: [] }),
  }
  return show(CompareView, { at, answers })
}

test('a reload keeps the metric, margin, pairing, pair and cost', async () => {
  const ids = ['1', '2', '3']
  const view = await open('/compare?ids=1,2,3')
  await compared({ ids })
  const [metric, pairing] = view.findAll('header select')
  await metric.setValue('f1')
  await pairing.setValue('subject')
  await view.find('header input').setValue('0.05')
  await view.findAll('[aria-label=Pairs] button')[1].trigger('click')
  await view.find('[aria-label=Cost]').setValue('bytes')
  await settle()
  const left = address()
  view.unmount()

  const again = await open(left)
  await compared({ ids, metric: 'f1', margin: 0.05, by: 'subject' })
  expect(again.find('header input').element.value).toBe('0.05')
  expect(again.find('[aria-label=Cost]').element.value).toBe('bytes')
  expect(again.text()).toContain('Of 1 and 3.')
  const names = again.findAll('[aria-label=Leaderboard] tbody th').map((cell) => cell.text())
  expect(names).toEqual(ids.map((id) => expect.stringMatching(new RegExp(`….*seed ${id}$`))))
})

test('a bad margin gets a sentence beside its field, and the comparison stays', async () => {
  const view = await open('/compare?ids=1,2&margin=-1')
  await compared({ ids: ['1', '2'] })
  const field = view.find('header input')
  for (const typed of ['-1', 'wide', '1e99']) {
    await field.setValue(typed)
    expect(view.find(`#${field.attributes('aria-describedby')}`).text()).toMatch(/^Type a number/)
  }
  expect(view.text()).toContain('A verdict on 1,2.')
  await field.setValue('0.1')
  expect(view.find('[role=alert]').exists()).toBe(false)
})

test('runs that have gone are left out, and can be restored or forgotten', async () => {
  const view = await open('/compare?ids=1,2,3,nobody', ['2'])
  await compared({ ids: ['1', '3'] })
  expect(view.text()).toMatch(/seed 2" is in the trash.*no run "nobody"/s)
  await buttonOf(view, 'Restore').trigger('click')
  await compared({ ids: ['1', '2', '3'] })
  await buttonOf(view, 'Go on without').trigger('click')
  await settle()
  expect(address()).toBe('/compare?ids=1,2,3')
})

test('with one run left, the page says what to do', async () => {
  const view = await open('/compare?ids=1,2', ['2'])
  await expect.poll(() => view.text(), { interval: 10 }).toMatch(/in the trash.*Nothing to compare/s)
})

test('repeats start from what was chosen, and only once', async () => {
  const choices = { 1: { model: { name: 'fcn' } } }
  const answers = {
    readChoices: ({ id }) => choices[id],
    listRuns: () => ({ runs: Object.entries(choices).map(([id, { name }]) => ({ id, name, status: 'running' })) }),
    startRun(chosen) {
      choices.five = chosen
      return { id: 'five' }
    },
  }
  const props = { ids: ['1', '2'], runs: ['1', '2'].map(standingOf), toRepeat: ['1'] }
  const view = await show(RepeatButton, { at: '/compare?metric=f1', props, answers })
  for (let click = 0; click < 2; click++) {
    await view.find('button').trigger('click')
    await settle()
    expect(address()).toBe('/compare?ids=five,2&metric=f1')
  }
  expect(service.calls.filter(({ name }) => name === 'startRun').map(({ input }) => input)).toEqual([
    { model: { name: 'fcn' }, name: `${STEM} 1 × 5`, split: { repeats: 5 } },
  ])
})
