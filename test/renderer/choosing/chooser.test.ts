// The chooser of data, as Datasets has it.
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest'
import { InputError } from '#shared/errors'
import { namedIn } from '../../../renderer/components/choosing/reading'
import { kindViewOf } from '../../../renderer/components/data/kinds'
import { labelWordsOf } from '../../../renderer/components/data/labels'
import PathField from '../../../renderer/components/data/PathField.vue'
import FileBrowser from '../../../renderer/components/data/FileBrowser.vue'
import DatasetsView from '../../../renderer/views/DatasetsView.vue'
import { address, buttonOf, settle, show } from '../../support/mount'
import { service } from '../../support/renderer'

const tallies = (...names) => names.map((name) => ({ name, count: 10 }))
const entry = (source, more = {}) => ({
  id: 7,
  name: 'study.v2',
  source,
  fingerprint: 'f',
  format: 'recordings',
  samples: 20,
  channels: 2,
  length: 300,
  classes: tallies('awake', 'asleep'),
  groups: tallies('a', 'b'),
  conventions: { roles: [{ name: 'EEG', role: 'signal', why: '' }] },
  notes: [],
  warnings: [],
  ...more,
})

function needingWindow(source) {
  if (source.window === undefined) throw new InputError('It is a continuous recording. Set data.window to seconds.')
  return entry(source)
}

function answersWith(inspectDataset, listed = []) {
  return {
    inspectDataset,
    identifyPath: () => ({ kind: 'dataset' }),
    describePath: ({ path }) => ({ path, settings: ['window', 'stride', 'subject'] }),
    readSamples: () => [{ sample: 0, label: 'awake', group: 'a', channels: [[0, 1]] }],
    listDatasets: () => listed,
    addDataset(source) {
      listed.unshift(entry(source))
      return listed[0]
    },
  }
}

beforeEach(() =>
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'], shouldAdvanceTime: true, advanceTimeDelta: 1 }),
)
afterEach(() => vi.useRealTimers())
async function rest() {
  await settle()
  await vi.advanceTimersByTimeAsync(400)
  await settle()
}

const pathOf = (view) => view.get('[aria-label="Path of the data"]')
const fieldOf = (view, name) => view.find(`[data-setting="data.${name}"] input`)
const callsOf = (name) => service.calls.filter((call) => call.name === name).map(({ input }) => input)

async function enter(view, path) {
  await pathOf(view).setValue(path)
  await view.get('form').trigger('submit')
  await rest()
}

async function unfold(view, title) {
  const fold = view.findAll('details').find((details) => details.text().startsWith(title))
  fold.element.open = true
  await fold.trigger('toggle')
  await rest()
}

const openFolds = (view) => view.findAll('details[open] summary').map((summary) => summary.text())

test('recordings are asked for their window, and saved by Add alone', async () => {
  const view = await show(DatasetsView, { at: '/datasets', answers: answersWith(needingWindow) })
  await enter(view, ' "~/study.v2" ')
  expect(view.text()).toContain('Set “Window” to seconds.')
  expect(buttonOf(view, 'Add').element.disabled).toBe(true)

  const field = fieldOf(view, 'window')
  for (const typed of ['3', '30']) {
    await field.setValue(typed)
    await rest()
  }
  expect(fieldOf(view, 'window').element).toBe(field.element)
  expect(view.text()).not.toContain('Set “Window”')
  expect(callsOf('addDataset')).toEqual([])

  await buttonOf(view, 'Add').trigger('click')
  await rest()
  expect(callsOf('addDataset')).toEqual([{ path: '~/study.v2', window: 30 }])
  expect(address()).toBe('/datasets?dataset=7')
  expect(document.activeElement).toBe(pathOf(view).element)
})

test('a reload keeps the draft, a half-typed path and the dataset that is shown', async () => {
  const listed = [entry({ path: '/a' }, { id: 2, name: 'newer' }), entry({ path: '/b' }, { id: 1, name: 'older' })]
  const view = await show(DatasetsView, { at: '/datasets', answers: answersWith(needingWindow, listed) })
  await buttonOf(view, 'older').trigger('click')
  await enter(view, '/study.v2')
  await fieldOf(view, 'window').setValue('30')
  await pathOf(view).setValue('/stu')
  const at = address()
  view.unmount()

  const again = await show(DatasetsView, { at })
  await rest()
  expect(fieldOf(again, 'window').element.value).toBe('30')
  expect(again.get('[aria-current="true"]').text()).toContain('older')
  expect(pathOf(again).element.value).toBe('/stu')
  // The path in the field is not the one that would be added.
  expect(buttonOf(again, 'Add').element.disabled).toBe(true)
  await pathOf(again).trigger('keydown', { key: 'Escape' })
  expect(buttonOf(again, 'Add').element.disabled).toBe(false)
})

test.each(['{', '[1]', '{"path": 3, "window": {}}'])('the damaged draft %s does no harm', async (stored) => {
  localStorage.setItem('foldwise-dataset-draft', stored)
  const view = await show(DatasetsView, { answers: answersWith(entry) })
  await enter(view, '/a')
  expect(buttonOf(view, 'Add').element.disabled).toBe(false)
})

test('a value that is wrong is told beside its field, and nothing is read without it', async () => {
  const view = await show(DatasetsView, { answers: answersWith(entry) })
  await enter(view, '/a')
  await unfold(view, 'Read it differently')
  await fieldOf(view, 'stride').setValue('abc')
  await rest()
  expect(view.get('[data-setting="data.stride"] [role="alert"]').text()).toBe('Stride must be a number, not "abc".')
  expect(callsOf('inspectDataset')).toEqual([{ path: '/a' }])
  expect(buttonOf(view, 'Add').element.disabled).toBe(true)
})

test("the fields are those that the reader names, and one dataset's open folds are not the next one's", async () => {
  const view = await show(DatasetsView, { answers: answersWith(entry) })
  await enter(view, '/x.csv')
  expect(openFolds(view)).toEqual([])
  await unfold(view, 'Read it differently')
  expect(view.findAll('[data-setting]').map((field) => field.attributes('data-setting'))).toEqual([
    'data.window',
    'data.stride',
    'data.subject',
  ])
  await enter(view, '/other')
  expect(openFolds(view)).toEqual([])
})

test.each([
  ['It describes the subject.', ['How it was read Left out: age']],
  ['Set in data.ignore.', []],
])('a column that is left out because "%s" opens %j', async (why, open) => {
  const conventions = { roles: [{ name: 'age', role: 'ignored', why }] }
  const view = await show(DatasetsView, { answers: answersWith((source) => entry(source, { conventions })) })
  await enter(view, '/a.csv')
  expect(openFolds(view)).toEqual(open)
})

test("an answer to the reader's question becomes a field, so that it can be taken back", async () => {
  const choice = { key: 'data.array', options: [{ value: 'left' }, { value: 'right' }] }
  function asking(source) {
    if (!source.array) throw new InputError('Choose with data.array.', { choice })
    return entry(source)
  }
  const view = await show(DatasetsView, { answers: answersWith(asking) })
  await enter(view, '/a.mat')
  await buttonOf(view, 'right').trigger('click')
  await rest()
  expect(fieldOf(view, 'array').element.value).toBe('right')
  expect(buttonOf(view, 'Add').element.disabled).toBe(false)
})

test('a blank path gets a plain sentence, which goes with the next key', async () => {
  const view = await show(DatasetsView, { answers: answersWith(entry) })
  await enter(view, '  ')
  expect(view.get('[role="alert"]').text()).toBe('Type or paste the path of a file or a folder first.')
  await pathOf(view).setValue('/')
  expect(view.find('[role="alert"]').exists()).toBe(false)
})

test("the system's dialog opens in the folder nearest to what was typed", async () => {
  const pickPath = vi.fn(async () => null)
  Object.assign(window.foldwise, { pickPath })
  const props = { label: 'Data', kinds: ['file'], modelValue: '~/study/gone.edf' }
  const field = await show(PathField, { props, answers: { listFolder: () => ({ path: '/home/study' }) } })
  await buttonOf(field, 'Choose').trigger('click')
  await settle()
  expect(callsOf('listFolder')).toEqual([{ path: '~/study/gone.edf' }])
  expect(pickPath).toHaveBeenCalledWith('file', '/home/study')
})

test('Browse starts at the typed file, and takes it only when it is entered there', async () => {
  const file = '/home/a.csv'
  const listFolder = () => ({ path: '/home', parent: '/', file, entries: [{ name: 'a.csv', path: file }], omitted: 0 })
  const browser = await show(FileBrowser, { props: { from: '~/a.csv' }, answers: { listFolder } })
  expect(callsOf('listFolder')).toEqual([{ path: '~/a.csv' }])
  expect(browser.get('[aria-current]').text()).toBe('a.csv')
  expect(browser.emitted('pick')).toBeUndefined()
  await browser.get('input').setValue('~/a.csv')
  await browser.get('form').trigger('submit')
  await settle()
  expect(browser.emitted('pick')).toEqual([[file]])
})

test.each([
  [{ rate: 100 }, '20 samples from 2 subjects, each 2 channels of 300 points at 100 Hz, in 2 classes (awake, asleep).'],
  [{ classes: tallies('0', '1') }, /in 2 classes\.$/],
  [{ areGroupsFiles: true }, /^20 samples from 2 recordings, .*asleep\)\.$/],
  [
    { groups: [], classes: tallies('unlabelled') },
    /^20 samples, each .*, without labels; the subjects are not known\.$/,
  ],
])('what was understood of %j is one sentence', (more, sentence) => {
  const dataset = entry({}, more)
  expect(kindViewOf(dataset).describe(dataset)).toMatch(sentence)
})

test("a measurement under a sample has no digits that are only a float's noise", () => {
  const dataset = { labelKind: 'measurements', targets: [{ name: 'depth' }] }
  expect(labelWordsOf(dataset).caption('0.42200000000000004', dataset)).toBe('depth 0.422')
})

test('a part of a path is not taken for a setting', () => {
  expect(namedIn('/study/data.files: set data.window, or data.nothing.')).toEqual(['window'])
})

describe('a path that is entered while data is open', () => {
  async function opened(listFolder) {
    const view = await show(DatasetsView, { answers: { ...answersWith(needingWindow), listFolder } })
    await enter(view, '/old/study.v2')
    await fieldOf(view, 'window').setValue('30')
    await rest()
    return view
  }
  const isThere = ({ path }) => ({ path })
  const isGone = ({ path }) => ({ path: '/', missing: path })

  test.each([
    ['keeps the settings if it is the same', '/old/study.v2', isThere, 30],
    ['keeps them if the data has moved there', '/new/study.v2', isGone, 30],
    ['drops them for a namesake', '/new/study.v2', isThere, undefined],
    ['drops them for other data', '/new/other', isGone, undefined],
  ])('%s', async (_, path, listFolder, window) => {
    await enter(await opened(listFolder), path)
    expect(callsOf('inspectDataset').at(-1)).toEqual({ path, window })
  })
})

test('Use this folder takes a path that was typed and not entered, unless it leads nowhere', async () => {
  const listFolder = ({ path }) => ({
    ...(path === '/nowhere' ? { path: '/', missing: path } : { path: path.replace('~', '/home') }),
    entries: [],
    omitted: 0,
  })
  const browser = await show(FileBrowser, { props: { from: '/start' }, answers: { listFolder } })
  async function use(path) {
    await browser.get('input').setValue(path)
    await buttonOf(browser, 'Use this folder').trigger('click')
    await settle()
  }
  await use('/nowhere')
  expect(browser.text()).toContain('There is no such file or folder.')
  expect(browser.emitted('pick')).toBeUndefined()
  await use('~/study')
  expect(browser.emitted('pick')).toEqual([['/home/study']])
})
