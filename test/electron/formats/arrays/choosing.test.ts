// Which arrays and axes are taken, and what is asked.
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { holdsSamplesOnly, locateDataset } from '#electron/datasets/formats/index'
import { readOrigins } from '#electron/datasets/origins'
import { NeedsWindow } from '#electron/datasets/recordings/recording'
import { withLibraries } from '#electron/files/on-demand'
import { product, range } from '#shared/arrays'
import { convert, convertLoading } from '../../../support/convert'
import { fileWith, folderWith } from '../../../support/data'
import { edfBytes } from '../../../support/edf'
import { npy, npzFile, words } from '../../../support/formats/arrays'
import { warningsOf } from '../../../support/runs'
import { hdf5File } from '../../../support/writers/hdf5'
import { cell, matFile, matrix, object, structs } from '../../../support/writers/mat'

let drawn = 0
const noise = (count) => range(count).map(() => Math.fround(Math.sin(++drawn * drawn)))
const block = (...shape) => matrix(shape, noise(product(shape)))
const inTurn = (count) => range(count).map((sample) => 1 + (sample % 2))
const read = (variables, options) => convert(fileWith('a.mat', matFile(variables)), options)

function errorOf(variables, options) {
  try {
    return read(variables, options)
  } catch (error) {
    return error
  }
}
const offered = ({ choice }) => [choice.key, ...choice.options.map(({ value }) => value)]

describe('the arrays', () => {
  test('are asked for where two could be the signals', () => {
    const variables = { before: block(6, 9), after: block(6, 9), y: inTurn(6) }
    const error = errorOf(variables)
    expect(error.message).toContain('"before" ([6, 9]), "after" ([6, 9]), "y" ([1, 6]). Choose with data.array.')
    expect(offered(error)).toEqual(['data.array', 'before', 'after'])
    expect(read(variables, { array: 'after' }).notes).toContain('From the arrays "after" (signals), "y" (labels).')
  })

  test('are asked for where two could be the labels', () => {
    const variables = { X: block(6, 9), mood: inTurn(6), task: [1, 1, 1, 2, 2, 2] }
    expect(offered(errorOf(variables))).toEqual(['data.label', 'mood', 'task'])
    expect(read(variables, { label: 'task' }).labelOf).toEqual([...'111222'])
  })

  test('never take the subjects for labels', () => {
    expect(errorOf({ X: block(6, 9), subject: inTurn(6) }).message).toContain('no array is named labels or y')
  })

  test('give one column of a matrix as labels, or all as targets', () => {
    const variables = { X: block(6, 9), labels: matrix([6, 2], [...noise(6), ...inTurn(6)]) }
    expect(read(variables, { label: 'labels2' }).labelOf).toEqual([...'121212'])
    expect(read(variables).targets).toHaveLength(2)
  })

  test('of the training part go together, and the others are named', () => {
    const found = read({ XTest: block(4, 9), YTest: inTurn(4), XTrain: block(6, 9), YTrain: inTurn(6), Fs: 50 })
    expect(found).toMatchObject({ samples: 6, rate: 50 })
    expect(warningsOf(found)).toContain('Not read: the arrays "XTest", "YTest"')
  })

  test('are refused if the labels fit no axis', () => {
    expect(errorOf({ X: block(6, 9), y: inTurn(5) }).message).toContain('one value for each of the 6 signals')
  })

  test.each([
    [{ T: object('table') }, "writetable(T, 'data.csv')"],
    [{ X: block(6, 9), y: object('categorical') }, 'y = cellstr(y);'],
    [{ X: block(6, 9), y: inTurn(6), subject: object('string') }, 'subject = cellstr(subject);'],
    [
      { d: { X: block(6, 9), trialinfo: object('table') } },
      "d.trialinfo = table2struct(d.trialinfo, 'ToScalar', true);",
    ],
  ])("that are MATLAB's objects are refused with the line that converts them", (variables, line) => {
    expect(errorOf(variables).message).toContain(line)
  })
})

describe('the axes', () => {
  test('are asked for where the labels fit two', () => {
    const variables = { X: block(6, 20, 6), y: inTurn(6) }
    const error = errorOf(variables)
    expect(error.choice.options[0]).toEqual({
      value: 'samples,time,channels',
      detail: '6 samples × 20 points × 6 channels',
    })
    const found = read(variables, { axes: 'chan x time x trials' })
    expect(found.values.slice(0, 2)).toEqual([variables.X.values[0], variables.X.values[6]])
  })

  test('are asked for where time is not clearly the longest, unless an array shows it', () => {
    const variables = { X: block(6, 5, 4), y: inTurn(6) }
    expect(offered(errorOf(variables))).toContain('samples,height,width')
    expect(read({ ...variables, times: range(4) })).toMatchObject({ channels: 5, length: 4 })
    expect(read({ ...variables, chanlocs: structs([...'abcd'].map((labels) => ({ labels }))) })).toMatchObject({
      channelNames: [...'abcd'],
      length: 5,
    })
  })

  test('must each be named once', () => {
    const error = errorOf({ X: block(6, 9), y: inTurn(6) }, { axes: 'time,time' })
    expect(offered(error)).toEqual(['data.axes', 'samples,time', 'time,samples'])
  })

  test('of images have few colours', () => {
    expect(read({ X: block(8, 5, 3, 6), y: inTurn(6) })).toMatchObject({ image: [8, 5], channels: 3, samples: 6 })
  })

  test('of grey images are told by their name', () => {
    expect(read({ images: block(8, 5, 6), y: inTurn(6) })).toMatchObject({ image: [8, 5], channels: 1, samples: 6 })
  })

  test('of an .npz stay in the usual order', () => {
    const path = fileWith('a.npz', npzFile({ x: npy(noise(120), [6, 10, 2]), y: npy(inTurn(6)) }))
    expect(convert(path)).toMatchObject({ channels: 10, length: 2 })
    expect(convert(path, { axes: 'samples,time,channels' })).toMatchObject({ channels: 2, length: 10 })
  })

  test.each([
    ['one point', 'x', [6, 10, 1], {}, { channels: 1, length: 10 }],
    ['the names of its channels', 'x', [6, 10, 2], { channels: words(['a', 'b']) }, { channels: 2, length: 10 }],
    ['colours', 'x', [6, 8, 5, 3], {}, { channels: 3, image: [8, 5] }],
    ['the name images', 'train_images', [6, 8, 5], {}, { channels: 1, image: [8, 5] }],
  ])('of an .npz follow %s, unless it is read literally', (_, name, shape, more, expected) => {
    const path = fileWith('a.npz', npzFile({ [name]: npy(noise(product(shape)), shape), y: npy(inTurn(6)), ...more }))
    expect(convert(path)).toMatchObject(expected)
    expect(convert(path, { literal: true }).channels).toBe(shape[1])
  })
})

const fieldTrip = (more = {}) => ({
  trial: cell([4, 5, 4, 4].map((points) => block(6, points))),
  time: cell([4, 5, 4, 4].map((points) => range(points))),
  label: cell(['a', 'b', 'c', 'd', 'e', 'STI 014']),
  fsample: 10,
  trialinfo: matrix([4, 2], [0.31, 0.52, 0.4, 0.47, 7, 9, 7, 9]),
  sampleinfo: matrix([4, 2], [1, 11, 13, 31, 4, 15, 16, 34]),
  hdr: { label: cell(['x']), orig: { patient: 'Ada Lovelace' } },
  ...more,
})

describe("FieldTrip's trials", () => {
  test('may differ in length, lose their triggers and keep their times', () => {
    const found = read({ data: fieldTrip() })
    expect(found).toMatchObject({ channelNames: [...'abcde'], length: 5, rate: 10, labelOf: [...'7979'] })
    expect(found.roleOf['STI 014']).toBe('ignored')
    expect([...found.index.relations.stated.starts]).toEqual([0, 1, 1.2, 3])
  })

  test('ask for the column of trialinfo if several could be the labels', () => {
    const data = fieldTrip({ trialinfo: matrix([4, 2], [1, 1, 2, 2, 7, 9, 7, 9]) })
    expect(offered(errorOf({ data }))).toEqual(['data.label', 'data.trialinfo1', 'data.trialinfo2'])
    expect(read({ data }, { label: 'trialinfo1', pick: ['b'] })).toMatchObject({ labelOf: [...'1122'], channels: 1 })
  })

  test('of several subjects are kept apart', () => {
    expect(read({ all: cell([fieldTrip(), fieldTrip()]) }).groupOf).toEqual([...'11112222'])
  })

  test('are a recording if there is one long one', () => {
    const event = structs([201, 701].map((sample, value) => ({ type: 'trigger', sample, value })))
    const trial = block(2, 1000)
    const data = { trial: cell([trial]), label: cell([...'ab']), fsample: 100, sampleinfo: [101, 1100], cfg: { event } }
    expect(errorOf({ data })).toBeInstanceOf(NeedsWindow)
    const found = read({ data }, { window: 1 })
    expect(found).toMatchObject({ channelNames: [...'ab'], labelOf: [...'01'] })
    expect(found.values[0]).toBe(trial.values[2 * 100])
  })
})

describe('an array for each class', () => {
  test('is evident by the names, and the axis that differs is the samples', () => {
    const right = block(2, 9, 3)
    const found = read({ eeg_left: block(2, 9, 4), eeg_right: right, fs: 50 })
    expect(found).toMatchObject({ channels: 2, length: 9, rate: 50, groupOf: null })
    expect(found.labelOf).toEqual([...new Array(4).fill('left'), ...new Array(3).fill('right')])
    expect(found.values.slice(72, 74)).toEqual([right.values[0], right.values[2]])
  })

  test('is offered under other names', () => {
    const variables = { faces: block(2, 9, 4), houses: block(2, 9, 3) }
    expect(offered(errorOf(variables))).toEqual(['data.array', 'faces,houses', 'faces', 'houses'])
    expect(read(variables, { array: 'faces, houses' }).samples).toBe(7)
  })

  test('has its own subjects', () => {
    const left = { X: block(4, 2, 9), subject: [1, 1, 2, 2] }
    const right = { X: block(4, 2, 9), subject: [2, 3, 3, 3] }
    expect(read({ left, right }).groupOf).toEqual([...'11222333'])
  })

  test("may be FieldTrip's trials", () => {
    const trials = (count) => ({ trial: cell(range(count).map(() => block(2, 9))), label: cell([...'ab']) })
    expect(read({ rest: trials(2), task: trials(1) }).labelOf).toEqual(['rest', 'rest', 'task'])
  })

  test('is not what two sensors beside labels or in a labelled folder are', () => {
    const feet = { left: block(6, 2, 9), right: block(6, 2, 9) }
    expect(offered(errorOf({ ...feet, y: inTurn(6) }))).toEqual(['data.array', 'left', 'right'])
    const folder = folderWith({ 'walk/a.mat': matFile(feet), 'jump/b.mat': matFile(feet) })
    expect(() => convert(folder)).toThrow('not evident which array')
  })
})

describe('a continuous matrix', () => {
  const runs = (...values) =>
    matrix(
      [1200, 1],
      range(1200).map((point) => values[Math.floor((point * values.length) / 1200)]),
    )
  const emg = block(1200, 2)

  test('with a label for each point is cut into windows, never into points', () => {
    const variables = { emg, stimulus: runs(5, 6), restimulus: runs(0, 3, 0), repetition: runs(1, 2), subject: 4 }
    expect(errorOf(variables)).toBeInstanceOf(NeedsWindow)
    expect(holdsSamplesOnly(fileWith('a.mat', matFile(variables)))).toBe(false)
    expect(errorOf(variables, { window: 2 }).message).toContain('Set data.rate')
    const found = read(variables, { window: 2, rate: 100 })
    expect(found).toMatchObject({ channels: 2, labelOf: [...'003300'], groupOf: [...'444444'] })
    expect(found.values.slice(200, 400)).toEqual(emg.values.slice(1200, 1400))
    expect(read(variables, { window: 2, rate: 100, label: 'stimulus' }).labelOf).toEqual([...'555666'])
  })

  test('has its rate from its times, and is divided where the subject changes', () => {
    const t = range(1200).map((point) => point / 100)
    const found = read({ data: block(2, 1200), t, y: runs(1, 2, 1, 2), subject: runs(7, 8) }, { window: 3 })
    expect(found).toMatchObject({ rate: 100, labelOf: [...'1212'], groupOf: [...'7788'] })
  })

  test('is asked for its rate where its times may be milliseconds', () => {
    const variables = { data: block(2, 1200), t: range(1200).map((point) => point / 2), y: runs(1, 2, 1, 2) }
    expect(() => read(variables, { window: 0.1 })).toThrow('Set data.rate')
    expect(read(variables, { window: 0.1, rate: 2000 })).toMatchObject({ samples: 4, length: 200 })
  })

  test('has events where a trigger is set', () => {
    const trigger = range(1200).map((point) => ({ 100: 4, 500: 5 })[point] ?? 0)
    const found = read({ emg, fs: 100, trigger }, { window: 1 })
    expect(found.labelOf).toEqual([...'45'])
    expect(found.values[0]).toBe(emg.values[100])
  })

  test('in each cell has events at the points beside it, as in the BCI competitions', () => {
    const run = (trial, y) => ({ X: emg, trial, y, fs: 100, classes: cell(['left', 'right']) })
    const variables = { data: cell([run([], []), run([11, 301], [1, 2]), run([501, 801, 1001], [2, 1, 1])]) }
    expect(errorOf(variables)).toBeInstanceOf(NeedsWindow)
    const found = read(variables, { window: 1 })
    expect(found.labelOf).toEqual([...'12211'])
    expect(found.values[0]).toBe(emg.values[10])
  })

  test('is not what samples in an array are', () => {
    const path = fileWith('a.mat', matFile({ X: block(6, 2, 9), y: inTurn(6), fs: 3 }))
    expect(holdsSamplesOnly(path)).toBe(true)
    expect(() => convert(path, { window: 1 })).toThrow('this holds samples')
  })
})

describe('a folder', () => {
  const trials = (more) => matFile({ data: block(2, 9, 4), y: inTurn(4), fs: 50, ...more }, { isCompressed: true })

  test('has a file of trials for each subject, beside a file of settings', () => {
    const found = convert(
      folderWith({ 'S01.mat': trials(), 'S02.mat': trials(), 'setup.mat': matFile({ gain: [1, 2] }) }),
    )
    expect(found).toMatchObject({ samples: 8, channels: 2, length: 9, rate: 50, labelOf: [...'12121212'] })
    expect(found.groups).toHaveLength(2)
    expect(warningsOf(found)).toContain('Not read: setup.mat')
  })

  test('has trials whose labels have no usual name, in a shape that a picture could have', () => {
    const file = () => matFile({ d: { eeg: block(3, 12, 6), cond: inTurn(6) } })
    const found = convert(folderWith({ 'S01/a.mat': file(), 'S02/a.mat': file() }))
    expect(found).toMatchObject({ channels: 3, length: 12, labelOf: [...'121212121212'] })
  })

  test("takes a subject's code from a file, and never a name", () => {
    const named = (patient) => folderWith({ 'a.mat': trials({ patient }), 'b.mat': trials({ patient }) })
    expect(convert(named('P07')).groupOf).toEqual(new Array(8).fill('P07'))
    const found = convert(named('Ada Lovelace'))
    expect(JSON.stringify([found, readOrigins(found.folder).names])).not.toContain('Lovelace')
  })

  test('has a file for each sample in a folder for each class, whichever way time runs', () => {
    const files = { 'up/a.mat': matFile({ first: block(9, 2) }), 'down/b.mat': matFile({ second: block(2, 9) }) }
    expect(convert(folderWith(files))).toMatchObject({ channels: 2, length: 9, labelOf: ['down', 'up'], groupOf: null })
  })

  test('has files that each name their label', () => {
    const files = Object.fromEntries(
      range(4).map((n) => [`${n}.npz`, npzFile({ x: npy(noise(18), [2, 9]), y: npy([n % 2]) })]),
    )
    expect(convert(folderWith(files))).toMatchObject({ channels: 2, labelOf: [...'0101'] })
  })

  test('has recordings', () => {
    const file = () => matFile({ eeg: block(2, 40), fs: 10 })
    const found = convert(folderWith({ 'rest/s1.mat': file(), 'task/s2.mat': file() }), { window: 2 })
    expect(found.labelOf).toEqual(['rest', 'rest', 'task', 'task'])
  })

  test('of EDF files stays one with a list of events in a MAT file', () => {
    const edf = edfBytes({ signals: [{ name: 'x', rate: 4, values: range(8) }], annotations: [[0, 2, 'a']] })
    const files = {
      'r.edf': edf,
      'e1.mat': matFile({ events: block(9, 3) }),
      'e2.mat': matFile({ events: block(9, 3) }),
    }
    expect(convert(folderWith(files), { window: 1 }).samples).toBe(2)
  })

  test.each(['', 'har_'])('of %strain.npz and its test file stands for the first, but never as test data', (stem) => {
    const file = (count) => npzFile({ x: npy(noise(9 * count), [count, 9]), y: npy(inTurn(count)) })
    const path = folderWith({ [`${stem}train.npz`]: file(6), [`${stem}test.npz`]: file(4) })
    const found = convert(path)
    expect(found.samples).toBe(6)
    expect(found.testSibling).toBe(join(path, `${stem}test.npz`))
    expect(locateDataset({ path }).passedOver).toEqual([`${stem}test.npz`])
    if (stem === '') expect(() => locateDataset({ path, like: found.conventions })).toThrow('Choose one of its files')
  })
})

describe('an HDF5 file', () => {
  const floats = (...shape) => ({ data: Float32Array.from(noise(product(shape))), shape })
  const y = { data: Int32Array.from(inTurn(6)) }

  test.each([
    ['volumes', { raw: floats(6, 5, 5), label: floats(6, 5, 5) }],
    ['volumes', { data: floats(3, 5, 5), spacing: floats(3) }],
    ['signals', { data: floats(6, 5, 5), label: y }],
    ['signals', { data: floats(6, 2, 9), attrs: { sfreq: 100 } }],
    ['signals', { data: floats(6, 9) }],
  ])('holds %s, alone and in a folder', async (kind, members) => {
    const bytes = await hdf5File(members)
    for (const path of [fileWith('a.h5', bytes), folderWith({ 'a.h5': bytes, 'b.h5': bytes })]) {
      expect((await withLibraries(() => locateDataset({ path }))).kind).toBe(kind)
    }
  })

  const groups = (keys, member) => Object.fromEntries(keys.map((key) => [key, member()]))
  const readGroups = async (members, options) => convertLoading(fileWith('a.h5', await hdf5File(members)), options)
  const trials = () => ({ x: floats(6, 9), y })
  const subjectsOf = (found) => found.groups.map(({ name }) => name)

  test('has a group for each subject, of whichever cohort', async () => {
    const keys = ['HC1', 'HC2', 'PD1']
    expect(subjectsOf(await readGroups(groups(keys, trials)))).toEqual(keys)
  })

  test.each([
    [
      ['S1', 'S2'],
      ['day1', 'day2'],
    ],
    [
      ['day1', 'day2'],
      ['S1', 'S2'],
    ],
  ])('has its subjects in %j, each holding %j', async (outer, inner) => {
    const found = await readGroups(groups(outer, () => groups(inner, trials)))
    expect(found.samples).toBe(24)
    expect(subjectsOf(found)).toEqual(['S1', 'S2'])
  })

  test('keeps the recordings of its subjects apart', async () => {
    const recording = () => ({ eeg: floats(2, 40), label: { data: Int32Array.from(range(40), (point) => point / 20) } })
    const found = await readGroups(groups(['S1', 'S2'], recording), { window: 2, rate: 10 })
    expect(found.groupOf).toEqual(['S1', 'S1', 'S2', 'S2'])
  })

  test('never has its channels read one after the other', async () => {
    const channels = groups(['ch1', 'ch2', 'ch3', 'ch4'], () => floats(1000))
    await expect(readGroups(channels, { window: 1, rate: 10, unlabelled: true })).rejects.toThrow('not evident')
  })

  test('has its rate in an attribute', async () => {
    const bytes = await hdf5File({ x: { ...floats(6, 9), attrs: { sampling_rate: 250 } }, y })
    expect((await convertLoading(fileWith('a.h5', bytes))).rate).toBe(250)
  })
})
