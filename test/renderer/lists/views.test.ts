import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { AIMING_MS } from '../../../renderer/components/history/steady-rows'
import QueueView from '../../../renderer/views/QueueView.vue'
import RunsView from '../../../renderer/views/RunsView.vue'
import SweepsView from '../../../renderer/views/SweepsView.vue'
import TrashView from '../../../renderer/views/TrashView.vue'
import { address, buttonOf, settle, show } from '../../support/mount'
import { service } from '../../support/renderer'
import { idOf, lastCall, runOf, workspaceOf } from './service'

beforeEach(() => vi.useFakeTimers({ shouldAdvanceTime: true, advanceTimeDelta: 1 }))
afterEach(() => vi.useRealTimers())

async function press(element, options) {
  await element.trigger('click', options)
  await settle()
}

async function liveUpdate(milliseconds = 1100) {
  service.changed()
  await vi.advanceTimersByTimeAsync(milliseconds)
  await settle()
}

const showRuns = ({ answers }, query = '') => show(RunsView, { at: `/runs${query}`, answers })
const box = (view, number) => view.get(`[aria-label="Select run ${number}"]`)
const namesIn = (view) => view.findAll('tbody th').map((cell) => cell.text())
const ticked = () => new URLSearchParams(address().split('?')[1]).get('ticked')
const ids = (...numbers) => numbers.map(idOf).join()

test('a reload brings back the search, the filters, the order and the ticks', async () => {
  const workspace = workspaceOf(3)
  const first = await showRuns(workspace)
  await press(box(first, 1))
  await first.get('[type=search]').setValue('run 1')
  await press(buttonOf(first, 'Starred'))
  await press(buttonOf(first, 'Name'))
  const at = address()
  first.unmount()

  const second = await show(RunsView, { at })
  expect(service.calls.findLast(({ input }) => input.sort).input).toMatchObject({
    search: 'run 1',
    where: ['starred=true'],
    sort: 'name',
    descending: false,
  })
  expect(box(second, 1).element.checked).toBe(true)
})

test('what is not understood in the address is left out', async () => {
  await showRuns(workspaceOf(1), '?sort=nothing&where=junk&where=name~run&page=-1&ticked=,../x')
  expect(lastCall('listRuns')).toMatchObject({ sort: 'created', where: ['name~run'], offset: 0 })
})

test('ticks outlast a search, are counted out of sight, forget what is gone, and can be cleared', async () => {
  const workspace = workspaceOf(3)
  const view = await showRuns(workspace, `?ticked=${ids(0, 1, 2, 77)}&search=run 2`)
  await settle()
  expect(view.text()).toContain('3 ticked, 2 not shown here')
  workspace.runs.shift()
  await liveUpdate()
  expect(ticked()).toBe(ids(1, 2))
  await press(buttonOf(view, 'Show only these'))
  expect(namesIn(view)).toEqual(['run 1', 'run 2'])
  await press(buttonOf(view, 'Untick all'))
  expect(ticked()).toBe(null)
})

test('Shift ticks and unticks a range, by a click or by the arrows', async () => {
  const view = await showRuns(workspaceOf(5))
  await press(box(view, 0))
  await press(box(view, 3), { shiftKey: true })
  expect(ticked()).toBe(ids(0, 1, 2, 3))
  await press(box(view, 1), { shiftKey: true })
  expect(ticked()).toBe(ids(0))
  await box(view, 3).trigger('keydown', { key: 'ArrowDown', shiftKey: true })
  await settle()
  expect(ticked()).toBe(ids(0, 3, 4))
  expect(document.activeElement).toBe(box(view, 4).element)
})

test('a page is ticked at once, then all that match; a new search starts at the first page', async () => {
  const view = await showRuns(workspaceOf(52), '?page=1')
  await press(view.get('thead input'))
  expect(ticked()).toBe(ids(50, 51))
  await press(buttonOf(view, 'Tick all 52'))
  expect(view.text()).toContain('52 ticked, 50 not shown here')
  await view.get('[type=search]').setValue('run 51')
  await settle()
  expect(address()).not.toContain('page=')
})

test('a live update moves neither a tick, nor the focus, nor a row under the pointer', async () => {
  const workspace = workspaceOf(2)
  const view = await showRuns(workspace, `?ticked=${ids(1)}`)
  const { element } = box(view, 1)
  element.focus()
  await view.get('.list').trigger('pointermove')
  workspace.runs = [runOf(9), runOf(1, { status: 'failed' }), runOf(0)]
  await liveUpdate(600)
  expect(namesIn(view)).toEqual(['run 0', 'run 1'])
  expect(view.get('tbody').text()).toContain('failed')

  await liveUpdate(AIMING_MS)
  expect(namesIn(view)).toEqual(['run 9', 'run 1', 'run 0'])
  expect(view.findAll('tbody input').map((own) => own.element.checked)).toEqual([false, true, false])
  expect(document.activeElement).toBe(box(view, 1).element)

  workspace.runs = [runOf(9), runOf(0)]
  await liveUpdate()
  expect(document.activeElement).toBe(view.get('.list').element)
})

test('a page that has lost its last run gives way to the one before', async () => {
  const workspace = workspaceOf(51)
  const view = await showRuns(workspace, '?page=1')
  expect(view.text()).toContain('51 to 51 of 51')
  workspace.runs.pop()
  await liveUpdate()
  expect(address()).toBe('/runs')
  expect(view.text()).not.toContain('51 to')
  expect(namesIn(view)[0]).toBe('run 0')
})

test('ticked runs are deleted with one Undo, and one that is training is named and left', async () => {
  const workspace = workspaceOf(3)
  workspace.runs[2].status = 'running'
  const view = await showRuns(workspace, `?ticked=${ids(0, 1, 2)}`)
  await press(buttonOf(view, 'Delete…'))
  expect(view.get('dialog').text()).toContain('“run 2” is still training')
  await press(buttonOf(view, 'Delete only 2 runs'))
  expect(namesIn(view)).toEqual(['run 2'])
  expect(view.text()).toContain('2 runs are in the trash.')
  await press(buttonOf(view, 'Undo'))
  expect(namesIn(view)).toHaveLength(3)
  expect(address()).toBe(`/runs?ticked=${ids(2)}`)
})

test('there is no Undo for what is no longer in the trash', async () => {
  expect(buttonOf(await showRuns(workspaceOf(1), `?deleted=${ids(0)}`), 'Undo')).toBeUndefined()
})

test('tags are added to and removed from the ticked runs, with one Undo', async () => {
  const workspace = workspaceOf(2)
  workspace.runs[0].tags = ['old']
  const view = await showRuns(workspace, `?ticked=${ids(0, 1)}`)
  await press(buttonOf(view, 'Tag…'))
  await view.get('dialog input').setValue('a, b,')
  await view.get('dialog [type=checkbox]').setValue(true)
  await view.get('dialog form').trigger('submit')
  await settle()
  await press(buttonOf(view, 'Undo'))
  expect(lastCall('tagRuns').changes).toEqual([
    { id: idOf(0), add: ['old'], remove: ['a', 'b'] },
    { id: idOf(1), add: [], remove: ['a', 'b'] },
  ])
})

test('long names that differ only at the end are told apart', async () => {
  const workspace = workspaceOf(0)
  const start = 'a very long name that goes on '.repeat(5)
  workspace.runs = ['left', 'right'].map((end, number) =>
    runOf(number, { name: start + end, values: { dataset: start + end } }),
  )
  const view = await showRuns(workspace)
  for (const cells of [view.findAll('tbody th'), view.findAll(`td[title^="${start}"]`)]) {
    expect(cells.map((cell) => cell.text())).toEqual([
      expect.stringMatching(/….*left$/),
      expect.stringMatching(/….*right$/),
    ])
  }
})

test.each([RunsView, QueueView, SweepsView])('what the queue holds is called held in view %#', async (component) => {
  const workspace = workspaceOf(0)
  workspace.runs = [runOf(0, { status: 'stopped', isHeld: true, design: { method: 'grid' }, trialCount: 1 })]
  const view = await show(component, { answers: { ...workspace.answers, listSweeps: () => workspace.runs } })
  expect(view.get('tbody .status').text()).toBe('held')
})

test('sweeps are searched, and sorted by name as people read them', async () => {
  const sweeps = [10, 2, 3].map((number) =>
    runOf(number, { design: { method: number === 3 ? 'random' : 'grid' }, trialCount: 1 }),
  )
  const view = await show(SweepsView, {
    at: '/sweeps?sort=name&descending=false&search=GRID',
    answers: { ...workspaceOf(0).answers, listSweeps: () => sweeps },
  })
  expect(namesIn(view)).toEqual(['run 2', 'run 10'])
})

test('the trash has pages, and restoring the last of one leads back', async () => {
  const workspace = workspaceOf(51)
  workspace.trash = workspace.runs.splice(0)
  const view = await show(TrashView, { at: '/trash?page=1', answers: workspace.answers })
  await press(view.get('[aria-label="Restore run 50"]'), { detail: 1 })
  await settle()
  expect(workspace.runs).toMatchObject([{ name: 'run 50' }])
  expect(address()).toBe('/trash')
})
