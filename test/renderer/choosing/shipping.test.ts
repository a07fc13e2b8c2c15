// Predict and Export keep what was typed, and drop an error once it is mended.
import { expect, test, vi } from 'vitest'
import { InputError } from '#shared/errors'
import ExportDialog from '../../../renderer/components/ship/ExportDialog.vue'
import PredictDialog from '../../../renderer/components/ship/PredictDialog.vue'
import PredictView from '../../../renderer/views/PredictView.vue'
import { buttonOf, settle, show } from '../../support/mount'
import { service } from '../../support/renderer'

const runWith = (id, finished = [0, 1]) => ({
  id,
  foldCount: 3,
  finishedFolds: finished.length,
  folds: [0, 1, 2].map((index) => ({ index, status: finished.includes(index) ? 'finished' : 'queued' })),
  settings: { task: 'classify', model: { name: 'auto' }, data: { path: '/a.mat', array: 'right' } },
  data: {},
})

const fieldOf = (view, label) =>
  view
    .findAll('label')
    .find((own) => own.text().startsWith(label))
    .get('input, select')
const lastCall = () => service.calls.at(-1).input
const refuse = (message, options) => () => Promise.reject(new InputError(message, options))

async function press(view, text) {
  await buttonOf(view, text).trigger('click')
  await settle()
}

test('the Predict view keeps its paths across a reload', async () => {
  const view = await show(PredictView)
  await fieldOf(view, 'Exported folder').setValue('~/model')
  await fieldOf(view, 'Data').setValue('~/new.edf')
  view.unmount()
  const again = await show(PredictView)
  expect(fieldOf(again, 'Exported folder').element.value).toBe('~/model')
  expect(fieldOf(again, 'Data').element.value).toBe('~/new.edf')
})

test('the chosen model is the same after more folds have finished, and is kept for its run alone', async () => {
  const dialog = await show(PredictDialog, { props: { run: runWith('a', [0, 2]) } })
  await fieldOf(dialog, 'Model').setValue('{"fold":2}')
  await fieldOf(dialog, 'Data').setValue('/new.mat')
  dialog.unmount()

  const answers = { predict: refuse('No.') }
  await press(await show(PredictDialog, { props: { run: runWith('a', [0, 1, 2]) }, answers }), 'Predict')
  expect(lastCall()).toMatchObject({ model: 'a', fold: 2, data: { path: '/new.mat' } })
  expect(fieldOf(await show(PredictDialog, { props: { run: runWith('b') } }), 'Data').element.value).toBe('')
})

test('a question about new data is answered with a click', async () => {
  const choice = { key: 'data.array', options: [{ value: 'one' }, { value: 'two' }] }
  const dialog = await show(PredictDialog, {
    props: { run: runWith('a') },
    answers: { predict: refuse('Which?', { choice }) },
  })
  await fieldOf(dialog, 'Data').setValue('/new.mat')
  await press(dialog, 'Predict')
  service.answers.predict = refuse('It is too short.')
  await press(dialog, 'two')
  expect(lastCall().data).toEqual({ path: '/new.mat', array: 'two' })
  expect(dialog.get('[role="alert"]').text()).toContain('It is too short.')
})

test('Export keeps its fields, and its error goes when another folder is picked', async () => {
  const props = { run: runWith('a') }
  const dialog = await show(ExportDialog, { props })
  await fieldOf(dialog, 'In the folder').setValue(' "~/my models" ')
  await fieldOf(dialog, 'Named').setValue('first')
  await fieldOf(dialog, 'Sampling rate').setValue('250')
  dialog.unmount()

  const answers = { checkExport: refuse('It is there already.'), listFolder: () => ({ path: '/home' }) }
  const again = await show(ExportDialog, { props, answers })
  await press(again, 'Export')
  expect(lastCall()).toMatchObject({ path: '~/my models/first', samplingRate: 250 })
  expect(again.text()).toContain('It is there already.')

  Object.assign(window.foldwise, { pickPath: async () => '/elsewhere' })
  await press(again, 'Choose')
  expect(fieldOf(again, 'In the folder').element.value).toBe('/elsewhere')
  expect(again.text()).not.toContain('It is there already.')
})

test.each([
  ['Sampling rate', 'fast', 'The sampling rate must be a number above 0.'],
  ['In the folder', ' ', 'Choose a folder to save in.'],
])('Export refuses %s %j in a plain sentence', async (label, typed, sentence) => {
  const dialog = await show(ExportDialog, { props: { run: runWith('a') } })
  await fieldOf(dialog, label).setValue(typed)
  await press(dialog, 'Export')
  expect(dialog.get('[role="alert"]').text()).toContain(sentence)
  expect(service.calls).toEqual([])
})

test('predictions that have not been saved are still there after a visit to another view', async () => {
  const prediction = { task: 'classify', samples: 3, counts: [], warnings: [], notes: [], csv: '' }
  const view = await show(PredictView, {
    answers: { predict: () => prediction, describeModel: () => runWith('a').settings },
  })
  await fieldOf(view, 'Exported folder').setValue('~/model')
  await fieldOf(view, 'Data').setValue('~/new.edf')
  await vi.waitUntil(() => !buttonOf(view, 'Predict').element.disabled)
  await press(view, 'Predict')
  view.unmount()
  const again = await show(PredictView)
  expect(again.text()).toContain('For ~/new.edf')
  expect(again.text()).toContain('Save as CSV')
})
