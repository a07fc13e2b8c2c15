import { afterEach, describe, expect, test, vi } from 'vitest'
import { range } from '#shared/arrays'
import { placeAfter } from '../../../renderer/components/chart/reading'
import { keepOptions } from '../../../renderer/components/results/rescoring'
import TimelineView from '../../../renderer/components/timeline/TimelineView.vue'
import RunView from '../../../renderer/views/RunView.vue'
import { address, buttonOf, settle, show } from '../../support/mount'
import { service } from '../../support/renderer'
import { analysisOf, foldOf, runOf } from './runs'

// There is no canvas here to draw on.
vi.mock('../../../renderer/components/chart/turns', () => ({ drawInTurn() {} }))

const { id } = runOf()
const CURVE = { fold: 0, steps: [1], seconds: [1], values: [1], nonFinite: [], stepsPerEpoch: 3 }
const training = (more = {}) => runOf({ status: 'running', progress: 0.5, finishedFolds: 0, pooled: null, ...more })
const lastCall = (name) => service.calls.findLast((call) => call.name === name).input
const tabOf = (view) => view.get('[role=tab][aria-selected=true]').text()
const summaryOf = (view) => view.get('[aria-label=Summary]').text()
const chartsOf = (view) => view.findAll('figure h3').map((title) => title.text())

async function open(run, query = '', answers = {}) {
  const view = await show(RunView, {
    at: `/runs/${id}${query}`,
    props: { id },
    answers: {
      readRun: () => run,
      analyseRun: (options) => analysisOf(options),
      readExplanation: () => null,
      readCurves: ({ series }) => Object.fromEntries(series.map((name) => [name, [CURVE]])),
      ...answers,
    },
  })
  await settle()
  return view
}

function reload(view, run, answers = {}) {
  const query = address().replace(`/runs/${id}`, '')
  view.unmount()
  return open(run, query, answers)
}

async function press(view, text) {
  await buttonOf(view, text).trigger('click')
  await settle()
}

afterEach(() => keepOptions(id, {}))

describe('what leads', () => {
  test.for(['trained', 'predictions'])('a finished run (%s) gives its answer, and opens on Results', async (kind) => {
    const view = await open(runOf({ kind }))
    expect(summaryOf(view)).toMatch(/0\.800 ± 0\.141.*0\.750 to 0\.840.*0\.333.*better than chance/)
    expect(view.get('[aria-label="Next step"] button').text()).toBe(
      kind === 'trained' ? 'See what it learnt' : 'Save a report…',
    )
    expect(tabOf(view)).toBe('Results')
    expect(view.get('summary').text()).toContain('2 held-out folds by subject')
    expect(view.find('[aria-label=Folds]').exists()).toBe(false)
  })

  test('a run in training gives its progress, and keeps its tab when it finishes', async () => {
    const view = await open(training())
    expect(summaryOf(view)).toContain('Time left')
    expect(tabOf(view)).toBe('Curves')

    service.answers.readRun = () => runOf()
    service.changed()
    await expect.poll(() => summaryOf(view), { timeout: 20_000 }).toContain('0.750 to 0.840')
    await settle()
    expect(tabOf(view)).toBe('Curves')
    expect(tabOf(await reload(view, runOf()))).toBe('Curves')
  })

  test('a run that was warned of too few updates leads to more of them', async () => {
    const view = await open(runOf({ warnings: [{ code: 'few-steps', message: 'Too few.' }] }))
    expect(view.get('[aria-label="Next step"] button').text()).toBe('Train longer…')
  })

  test('an adapted run leads to its baseline only while it has none', async () => {
    const run = runOf({ settings: { task: 'adapt' } })
    const view = await open(run, '', { readBaseline: () => null, startBaseline: () => ({ id: 'twin' }) })
    await press(view, 'Train the baseline')
    expect(address()).toBe(`/compare?ids=${id},twin`)
    expect(summaryOf(await open(run, '', { readBaseline: () => ({ id: 'twin' }) }))).toContain('See what it learnt')
  })
})

describe('what a reload keeps', () => {
  test('the tab, and how its charts are looked at', async () => {
    const view = await open(runOf())
    await press(view, 'Curves')
    await view.get('[aria-label="Zoom in"]').trigger('click')
    await view.get('select').setValue('0.08')
    await view.findAll('input[type=checkbox]').at(-1).setValue(true)
    await settle()
    const asked = lastCall('readCurves')
    expect(asked).toMatchObject({ smoothing: 0.08, span: { from: 8.5, to: 25.5 } })

    const again = await reload(view, runOf())
    expect(lastCall('readCurves')).toEqual(asked)
    expect(again.findAll('input[type=checkbox]').at(-1).element.checked).toBe(true)
  })

  test('nothing of an address that makes no sense', async () => {
    const view = await open(runOf(), '?tab=none&cell=9,x&zoom=5,1&smoothing=7')
    expect(tabOf(view)).toBe('Results')
    expect(view.find('dialog').exists()).toBe(false)
    await press(view, 'Curves')
    expect(lastCall('readCurves')).toMatchObject({ smoothing: 0 })
    expect(lastCall('readCurves').span).toBeUndefined()
  })

  test('a merge, which is shown on every tab, scores every fold, reaches the report and can be undone', async () => {
    const view = await open(runOf())
    await press(view, 'Merge classes')
    for (const name of ['a', 'b']) await view.get(`[aria-label="Score ${name} as"]`).setValue('x')
    await view.get('dialog .primary').trigger('click')
    await settle()
    expect(view.get('[role=tabpanel] tbody tr').text()).toContain('0.950')
    expect(localStorage.getItem('foldwise.rescoring')).toContain('"x":["a","b"]')

    view.unmount()
    const later = await open(runOf(), '?tab=details&dialog=report', { writeReport: () => Promise.reject(new Error()) })
    expect(later.get('[role=note]').text()).toContain('x = a + b')
    expect(summaryOf(later)).toMatch(/0\.950 ± 0\.000.*0\.900 to 0\.990.*0\.667/)
    await later.get('dialog .primary').trigger('click')
    await settle()
    expect(lastCall('writeReport').merge).toEqual({ x: ['a', 'b'] })

    await press(later, 'Undo the merge')
    expect(summaryOf(later)).toContain('0.800 ± 0.141')
    expect(later.find('[role=note]').exists()).toBe(false)
  })

  test('notes that could not be saved, until they can', async () => {
    const view = await open(runOf(), '?tab=details', { annotateRun: () => Promise.reject(new Error('Disk full.')) })
    await view.get('textarea').setValue('Half a thou')
    await settle()
    expect(view.text()).toContain('Not saved')

    const again = await reload(view, runOf(), { annotateRun: () => null })
    expect(again.get('textarea').element.value).toBe('Half a thou')
    expect(lastCall('annotateRun')).toMatchObject({ notes: 'Half a thou' })
    expect(localStorage.getItem(`foldwise.unsaved.${id}.notes`)).toBeNull()
  })

  test('a confusion cell, at any page of its samples', async () => {
    const readConfused = ({ offset, limit }) => ({
      total: 30,
      samples: range(30)
        .slice(offset, offset + limit)
        .map((sample) => ({ sample, fold: 0, confidence: null, channels: [[0, 1]] })),
    })
    const view = await open(runOf(), '', { readConfused })
    await view.get('[aria-label="30 of b predicted as b"]').trigger('click')
    await settle()
    await press(view, 'Last')
    const again = await reload(view, runOf(), { readConfused })
    expect(again.get('dialog').text()).toMatch(/Class b, predicted as b.*25 to 30 of 30/)
    expect(again.findAll('dialog figure')).toHaveLength(6)
  })
})

describe('what is left out', () => {
  test('charts of another task, of validation that there is not, and of what an ended run never logged', async () => {
    const usual = ['Training loss', 'Validation loss', 'Training accuracy', 'Validation accuracy', 'Learning rate']
    expect(chartsOf(await open(training()))).toEqual(usual)
    const unvalidated = training({ folds: [foldOf(0, { sizes: { train: 48, validation: 0, heldOut: 60 } })] })
    expect(chartsOf(await open(unvalidated))).toEqual(['Training loss', 'Training accuracy', 'Learning rate'])
    const readCurves = () => ({ 'step/lr': [CURVE] })
    expect(chartsOf(await open(runOf({ status: 'stopped' }), '', { readCurves }))).toEqual(['Learning rate'])
  })

  test('whatever needs weights, until there is a checkpoint', async () => {
    const stoppedWith = (checkpoints) =>
      training({
        status: 'interrupted',
        settings: { task: 'suggest' },
        folds: [foldOf(0, { status: 'interrupted', metrics: null, checkpoints })],
      })
    const early = await open(stoppedWith([]), '?tab=suggest')
    expect(early.text()).toContain('No model to ask')
    expect(early.text()).not.toMatch(/Export…|Predict…/)
    const later = await open(stoppedWith(['last']), '?tab=suggest')
    expect(later.get('[aria-label=Model]').text()).toBe('Fold 0, its last checkpoint')
    expect(later.text()).toContain('Export…')
  })

  test('the scores and charts that predictions without probabilities do not have', async () => {
    const view = await open(runOf({ kind: 'predictions' }))
    expect(view.get('[role=tabpanel]').text()).not.toContain('AUC')
    expect(chartsOf(view)).toEqual([])
  })

  test('the sections of settings that a model does not have', async () => {
    const view = await open(runOf({ settings: { optimizer: {} } }), '?tab=details')
    expect(view.get('pre').text()).toContain('split:')
    expect(view.get('pre').text()).not.toContain('optimizer')
  })
})

test('a double click starts an explanation once, and does not cancel it', async () => {
  const view = await open(runOf(), '?tab=explain', { explainRun: () => new Promise(() => {}) })
  const button = view.get('[role=tabpanel] button')
  await button.trigger('click', { detail: 1 })
  await button.trigger('click', { detail: 2 })
  await view.get('[role=tabpanel] form').trigger('submit')
  await settle()
  expect(button.text()).toBe('Cancel')
  expect(service.calls.filter(({ name }) => name === 'explainRun')).toHaveLength(1)
})

describe('the keyboard', () => {
  test('has one stop in the confusion matrix, and arrows within it', async () => {
    const matrix = (await open(runOf())).get('[aria-label="Confusion matrix"]')
    for (const key of ['ArrowDown', 'End', 'ArrowRight']) await matrix.get('[tabindex="0"]').trigger('keydown', { key })
    expect(document.activeElement.getAttribute('aria-label')).toBe('5 of b predicted as c')
    expect(matrix.findAll('[tabindex="0"]')).toHaveLength(1)
  })

  test('stays in the header when Stop has gone', async () => {
    const view = await open(training())
    buttonOf(view, 'Stop').element.focus()
    service.answers.readRun = () => training({ status: 'stopped' })
    service.changed()
    await expect.poll(() => document.activeElement.tagName, { timeout: 20_000 }).toBe('H1')
  })

  test('steps through the events of a timeline', async () => {
    const events = ['a', 'b', 'c'].map((label, place) => ({ onset: 10 * place, duration: 10, label }))
    const drawing = { starts: [0, 10, 20], ends: [10, 20, 30], bins: 100, channels: [], truth: [], others: [] }
    const recording = { name: 'night', start: 0, end: 30, events, trials: [], drawing }
    const timeline = { shows: 'classes', names: ['a', 'b', 'c'], channels: 0, recordings: [recording] }
    const view = await show(TimelineView, { props: { timeline, recording, drawing } })
    const plot = view.get('[role=group]')
    for (const key of ['ArrowDown', '+', '+', 'ArrowDown', 'ArrowDown']) await plot.trigger('keydown', { key })
    expect(view.get('[aria-live]').text()).toMatch(/^At 25.*predicted c/)
    await plot.trigger('keydown', { key: 'ArrowUp' })
    expect(view.get('[aria-live]').text()).toMatch(/^At 15.*predicted b/)
  })

  test("reads along a chart's lines, and passes over their decoration", () => {
    const lineOf = (label, xs) => ({ label, data: xs.map((x) => ({ x, y: 0 })) })
    const lines = [lineOf('Mean', [1, 2, 3]), lineOf(undefined, [1]), lineOf('Fold 0', [0, 1, 2, 2.9, 5])]
    expect(placeAfter('ArrowRight', undefined, lines)).toEqual({ datasetIndex: 0, index: 0 })
    const last = placeAfter('End', undefined, lines)
    expect(placeAfter('ArrowRight', last, lines)).toEqual({ datasetIndex: 0, index: 2 })
    expect(placeAfter('ArrowDown', last, lines)).toEqual({ datasetIndex: 2, index: 3 })
    expect(placeAfter('Tab', last, lines)).toBeUndefined()
  })
})
