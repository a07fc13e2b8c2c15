import { expect, test } from 'vitest'
import SweepView from '../../../renderer/views/SweepView.vue'
import { address, buttonOf, settle, show } from '../../support/mount'

const caveats = { chance: {}, leaks: [], summary: {} }
const trials = [2, 10, 1].map((width, place) => ({
  ...{ ...caveats, id: `t${width}`, name: `width ${width}`, status: 'finished', foldsBehind: 0 },
  ...{ values: { width }, validation: { mean: 0.9 - place / 10, sd: null }, rank: place + 1 },
}))
const sweep = {
  ...{ ...caveats, id: 's', name: 'widths', status: 'finished', warnings: [], trials },
  ...{ repeats: 2, foldCount: 4, trialCount: 3, madeTrials: 3 },
  design: { metric: 'accuracy', method: 'grid', vary: { width: [1, 2, 10] } },
  choices: [{ index: 2, repeat: 1, fold: 0, trial: 't2', validation: 0.9, metrics: {} }],
}

const open = (at = '/sweeps/s') => show(SweepView, { at, props: { id: 's' }, answers: { readSweep: () => sweep } })
const listed = (view) => view.findAll('[aria-label=Trials] tbody th').map((cell) => cell.text())

test('a reload keeps the order, the brushes and the ticks', async () => {
  const view = await open()
  expect(listed(view)).toEqual(['width 2', 'width 10', 'width 1'])
  for (const name of ['width 1', 'width 10']) await view.find(`[aria-label="Tick ${name}"]`).setValue(true)
  await buttonOf(view, 'Trial').trigger('click')
  await view.find('[aria-label="width, upper end"]').setValue(1)
  await settle()
  const left = address()
  view.unmount()

  const again = await open(left)
  expect(listed(again)).toEqual(['width 1', 'width 2'])
  expect(again.find('[aria-label="width, upper end"]').attributes('aria-valuetext')).toBe('2')
  const link = again.findAll('a').find((own) => own.text() === 'Compare the 2 ticked')
  expect(link.attributes('href')).toContain('ids=t10,t1')
  await buttonOf(again, 'Show all trials').trigger('click')
  expect(listed(again)).toEqual(['width 1', 'width 2', 'width 10'])
})

test('what does not fit the sweep in an address is passed over', async () => {
  const view = await open('/sweeps/s?brush=width:2-9&brush=other:0-1&brush=x&sort=luck&ticked=gone')
  expect(listed(view)).toEqual(['width 2', 'width 10', 'width 1'])
})

test('the keys go through the lines by rank, and open one', async () => {
  const view = await open()
  const plot = view.find('[role=listbox]')
  await plot.trigger('focus')
  for (const key of ['End', 'ArrowDown', 'ArrowUp']) await plot.trigger('keydown', { key })
  const active = view.find(`[id="${plot.attributes('aria-activedescendant')}"]`)
  expect(active.attributes('aria-label')).toBe('Rank 2, 0.800: width 10')
  await plot.trigger('keydown', { key: 'Enter' })
  await settle()
  expect(address()).toBe('/runs/t10')
})

test('with repeats, a fold is shown with its repeat', async () => {
  expect((await open()).find('.choices tbody th').text()).toBe('Fold 2, repeat 1')
})
