import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { locateDataset } from '#electron/datasets/formats/index'
import { convert } from '../../../support/convert'
import { folderWith } from '../../../support/data'
import { noiseOf, PARTICIPANTS, RATE, recordingOf, studyOf, tsv } from '../../../support/formats/studies'
import { DATA, lacksData } from '../../../support/setting'
import { eeglabFiles } from '../../../support/writers/eeglab'

const read = (study, options) => convert(folderWith(studyOf(study)), { window: 4, ...options })
const warningsOf = ({ warnings }) => warnings.map(({ message }) => message).join('\n')
const events = (...rows) => tsv(['onset', 'duration', 'trial_type', 'value'], ...rows)
const top = { 'participants.tsv': PARTICIPANTS }

function errorOf(work) {
  try {
    work()
  } catch (error) {
    return error
  }
}

describe('a study without events', () => {
  test("is labelled by its participants' group, and grouped by subject", () => {
    expect(read({ top })).toMatchObject({
      labelOf: ['PD', 'HC', 'PD', 'HC'],
      groupOf: ['sub-01', 'sub-02', 'sub-03', 'sub-04'],
      roleOf: { group: 'label' },
      warnings: expect.not.arrayContaining([expect.objectContaining({ code: 'unread-files' })]),
    })
  })

  test.each([
    ['a byte-order mark and Windows line ends', `\uFEFF${PARTICIPANTS.replaceAll('\n', '\r\n')}\r\n`],
    ['ids without sub-', PARTICIPANTS.replaceAll('sub-0', '')],
    ['another name for the column', PARTICIPANTS.replace('group', 'Diagnosis')],
    ['its rows in another order', PARTICIPANTS.replace(/\n(.*)\n(.*)/, '\n$2\n$1')],
  ])('may have a participants.tsv with %s', (_, text) => {
    expect(read({ top: { 'participants.tsv': text } }).labelOf).toEqual(['PD', 'HC', 'PD', 'HC'])
  })

  test('takes any column that is asked for, also as a measurement', () => {
    expect(read({ top }, { label: 'sex' }).labelOf).toEqual(['F', 'M', 'M', 'F'])
    expect(read({ top }, { roles: { sex: 'label' } }).labelOf).toEqual(['F', 'M', 'M', 'F'])
    expect(read({ top }, { label: 'age' })).toMatchObject({ targetOf: [61, 58, 70, 66], targets: [{ name: 'age' }] })
    expect(() => read({ top }, { label: 'weight' })).toThrow(/no table of the study has a column named "weight".*"age"/)
  })

  test('asks where no column is evident, and never offers names', () => {
    const text = PARTICIPANTS.replace('group', 'surname')
    const { choice, message } = errorOf(() => read({ top: { 'participants.tsv': text } }))
    expect(choice).toEqual({
      key: 'data.label',
      options: [
        { value: 'age', detail: '61, 58, 70, 66' },
        { value: 'sex', detail: 'F, M' },
      ],
    })
    expect(message).not.toContain('PD, HC')
  })

  test('shows no names of subjects or staff from columns of other titles', () => {
    const rows = ['Ann', 'Bob', 'Cy', 'Di', 'Ed'].map((name, place) => [
      `sub-0${place + 1}`,
      name,
      `Dr ${place % 2}`,
      60 + place,
    ])
    const text = tsv(['participant_id', 'original_file', 'examiner', 'age'], ...rows)
    const { choice, message } = errorOf(() => read({ top: { 'participants.tsv': text } }))
    expect(choice.options.map(({ value }) => value)).toEqual(['examiner', 'age'])
    expect(message).not.toMatch(/Ann|Dr /)
  })

  test('leaves out and counts the subjects whose group is n/a or who are not listed', () => {
    const text = PARTICIPANTS.replace('PD', 'n/a')
    const found = read({ subjects: ['01', '02', '03', '04', '05'], top: { 'participants.tsv': text } })
    expect(found.groupOf).toEqual(['sub-02', 'sub-03', 'sub-04'])
    expect(warningsOf(found)).toContain('2 recordings are left out')
  })

  test('is labelled by its tasks if nothing else differs, and data.files chooses among them', () => {
    const tasks = ['eyesopen', 'eyesclosed']
    expect(read({ subjects: ['01', '02'], tasks }).labelOf).toEqual([
      'eyesclosed',
      'eyesopen',
      'eyesclosed',
      'eyesopen',
    ])
    expect(read({ tasks, top }, { files: 'task-eyesopen' }).labelOf).toEqual(['PD', 'HC', 'PD', 'HC'])
    expect(read({ tasks, top }, { files: 'sub-01, sub-02 task-eyesopen' }).labelOf).toEqual(['PD', 'PD', 'HC'])
    expect(() => read({ tasks, top }, { files: 'task-eyes' })).toThrow('no path has "task-eyes" in it')
  })

  test('may be labelled by a column of its sessions', () => {
    const files = { 'dataset_description.json': '{}' }
    for (const [subject, states] of [
      ['01', ['on', 'off']],
      ['02', ['off', 'on']],
    ]) {
      files[`sub-${subject}/sub-${subject}_sessions.tsv`] = tsv(
        ['session_id', 'medication'],
        ['ses-1', states[0]],
        ['ses-2', states[1]],
      )
      for (const session of [1, 2]) {
        files[`sub-${subject}/ses-${session}/eeg/sub-${subject}_ses-${session}_task-rest_eeg.edf`] = recordingOf(
          subject + session,
        )
      }
    }
    expect(convert(folderWith(files), { window: 4, label: 'medication' })).toMatchObject({
      labelOf: ['on', 'off', 'off', 'on'],
      groupOf: ['sub-01', 'sub-01', 'sub-02', 'sub-02'],
    })
  })

  test('is still a study with a stray copy, or with more sound than recordings', () => {
    const strays = {
      'sub-01/eeg/sub-01_task-rest_eeg_old.edf': recordingOf('old'),
      ...Object.fromEntries([1, 2, 3, 4, 5, 6].map((run) => [`sub-02/beh/sub-02_run-${run}_audio.wav`, ''])),
    }
    const found = read({ top: { ...top, ...strays } })
    expect(found.fingerprint).toBe(read({ top }).fingerprint)
    expect(warningsOf(found)).toContain('Not read: sub-01/eeg/sub-01_task-rest_eeg_old.edf')
  })

  test('advises to convert its recordings only', () => {
    const scan = { 'sub-01/anat/sub-01_T1w.nii.gz': '' }
    expect(warningsOf(read({ top: { ...top, ...scan } }))).not.toContain('Among them')
    expect(warningsOf(read({ top: { ...top, ...scan, 'sub-01/meg/sub-01_task-rest_meg.fif': '' } }))).toContain(
      "MNE's FIF",
    )
  })

  test('never has its derivatives or its source data read', () => {
    const copies = Object.fromEntries(
      ['derivatives/clean', 'sourcedata'].map((folder) => [
        `${folder}/sub-01/eeg/sub-01_task-rest_eeg.edf`,
        recordingOf(folder),
      ]),
    )
    expect(read({ top: { ...top, ...copies } }).fingerprint).toBe(read({ top }).fingerprint)
  })
})

describe('events', () => {
  const trials = events([0, 1, 'left', 1], [1, 1, 'right', 2])
  const study = { subjects: ['01', '02'], tasks: ['hands'], top }

  test('label a task, unless a column of participants is asked for', () => {
    const beside = () => ({ 'events.tsv': trials })
    expect(read({ ...study, beside }, { window: 1 }).labelOf).toEqual(['left', 'right', 'left', 'right'])
    expect(read({ ...study, beside }, { window: 1, label: 'value' }).labelOf).toEqual(['1', '2', '1', '2'])
    expect(read({ ...study, beside }, { label: 'group' }).labelOf).toEqual(['PD', 'HC'])
  })

  test('are inherited from the top, unless a recording has its own', () => {
    const beside = (subject) => (subject === '02' ? { 'events.tsv': events([2, 1, 'feet', 3]) } : {})
    const inherited = {
      ...study,
      beside,
      top: { 'task-hands_events.tsv': trials, 'task-other_events.tsv': events([0, 1, 'no', 0]) },
    }
    expect(read(inherited, { window: 1 }).labelOf).toEqual(['left', 'right', 'feet'])
    const folder = folderWith(studyOf(inherited))
    expect(locateDataset({ path: folder, window: 1 }).files).toContain(join(folder, 'task-hands_events.tsv'))
    expect(convert(join(folder, 'sub-01/eeg/sub-01_task-hands_eeg.edf'), { window: 1 }).labelOf).toEqual([
      'left',
      'right',
    ])
  })

  test('go by their values where their types say nothing', () => {
    const beside = () => ({ 'events.tsv': events([0, 'n/a', 'stimulus', 11], [1, 'n/a', 'n/a', 12]) })
    expect(read({ ...study, beside }, { window: 1 }).labelOf).toEqual(['11', '12', '11', '12'])
  })

  test('of n/a are left out and counted, as are those with no onset', () => {
    const beside = () => ({ 'events.tsv': `${trials}\n2\t1\tn/a\tn/a\nn/a\t1\tleft\t1` })
    const found = read({ ...study, beside }, { window: 1 })
    expect(found.samples).toBe(4)
    expect(warningsOf(found)).toContain('4 events are left out')
  })

  test('that only start and end a rest are no classes, and its bad stretches still count', () => {
    const beside = () => ({ 'events.tsv': events([0, 0, 'start', 1], [1.5, 1, 'BAD_move', 9], [3.9, 0, 'end', 2]) })
    const found = read({ subjects: ['01', '02'], top, beside }, { window: 1 })
    expect(found.labelOf).toEqual(['PD', 'PD', 'HC', 'HC'])
    expect(warningsOf(found)).toContain('2 stretches are marked bad, and left out, with 4 windows')
  })

  const labelsOf = (rows, options) => {
    const beside = () => ({ 'events.tsv': events(...rows) })
    return read({ subjects: ['01'], tasks: ['hands'], beside }, { window: 1, ...options }).labelOf
  }

  test('start a window each if they last as long as a stimulus or a pulse', () => {
    expect(
      labelsOf([
        [0, 0.2, 'face', 1],
        [1, 0.2, 'car', 2],
        [2, 2, 'n/a', 3],
      ]),
    ).toEqual(['face', 'car'])
    expect(
      labelsOf([
        [0, 0.002, 'face', 1],
        [1, 0.5, 'cut short', 2],
        [2, 1, 'rest', 3],
      ]),
    ).toEqual(['face', 'rest'])
  })

  test('of over a second give no window that would reach into the next', () => {
    expect(() =>
      labelsOf(
        [
          [0, 1.5, 'N1', 1],
          [1.5, 1.5, 'N2', 2],
        ],
        { window: 2 },
      ),
    ).toThrow('no window of 2 s fits')
  })

  test('keep their bad stretches where the values are the classes', () => {
    const rows = [
      [0, 2, 'stimulus', 11],
      [1, 1, 'BAD_blink', 9],
      [2, 1, 'stimulus', 12],
    ]
    expect(labelsOf(rows)).toEqual(['11', '12'])
    expect(labelsOf(rows, { label: 'value' })).toEqual(['11', '12'])
  })

  test("have no class for a recorder's own marks, and lose nothing after a boundary", () => {
    const rows = [
      [0, 0, 'New Segment/', 9],
      [0, 1, 'left', 1],
      [1, 30, 'boundary', 8],
      [2, 1, 'right', 2],
    ]
    expect(labelsOf(rows)).toEqual(['left', 'right'])
  })

  test('may be an empty file', () => {
    const beside = () => ({ 'events.tsv': '' })
    expect(read({ ...study, beside }).labelOf).toEqual(['PD', 'HC'])
    expect(read({ ...study, beside }, { label: 'sex' }).labelOf).toEqual(['F', 'M'])
  })

  test('may be lacking for one task, whose recordings are then named', () => {
    const beside = (_, task) => (task === 'hands' ? { 'events.tsv': trials } : {})
    const found = read({ ...study, tasks: ['anchor', 'hands'], beside }, { window: 1 })
    expect(found.samples).toBe(4)
    expect(warningsOf(found)).toContain('2 recordings give no window')
  })
})

describe('channels', () => {
  const EEG = ['Fz', 'Cz', 'Pz', 'Oz']
  const table = (bad) =>
    tsv(
      ['name', 'type', 'units', 'status'],
      ...EEG.map((name) => [name, 'EEG', 'µV', bad.includes(name) ? 'bad' : 'good']),
      ['V1', 'EOG', 'µV', 'good'],
      ['Aux', 'TRIG', 'n/a', 'n/a'],
    )
  const withBad = (bad, more) => ({
    top: { ...top, ...more },
    channels: [...EEG, 'V1', 'Aux'],
    beside: (subject) => ({ 'channels.tsv': table(bad[subject] ?? []) }),
  })
  const rowOf = ({ values }, sample, channels, row) =>
    values.slice((sample * channels + row) * 4 * RATE).slice(0, 4 * RATE)
  const closeTo = (values) => values.map((value) => expect.closeTo(value, 4))

  test('of other types are no signal, unless the user says so', () => {
    expect(read(withBad({}))).toMatchObject({ channelNames: EEG, roleOf: { V1: 'ignored', Aux: 'ignored' } })
    expect(read(withBad({}), { roles: { V1: 'signal' } }).channelNames).toEqual([...EEG, 'V1'])
  })

  test('are left out everywhere if few are bad anywhere', () => {
    const found = read(withBad({ '03': ['Pz'] }))
    expect(found.channelNames).toEqual(['Fz', 'Cz', 'Oz'])
    expect(found.conventions.roles).toContainEqual({
      name: 'Pz',
      role: 'ignored',
      why: 'BIDS marks it bad in 1 of 4 recordings.',
    })
  })

  test('are interpolated where they are bad, if many are bad somewhere', () => {
    const found = read(withBad({ '01': ['Fz'], '02': ['Cz'] }))
    const [cz, pz, oz] = ['Cz', 'Pz', 'Oz'].map((name) => noiseOf('01 rest', name))
    expect(found.channelNames).toEqual(EEG)
    expect(rowOf(found, 0, 4, 0)).toEqual(closeTo(cz.map((value, point) => (value + pz[point] + oz[point]) / 3)))
    expect(rowOf(found, 1, 4, 0)).toEqual(closeTo(noiseOf('02 rest', 'Fz')))
  })

  test('are interpolated by their distance where the electrodes have places', () => {
    const places = tsv(
      ['name', 'x', 'y', 'z'],
      ['Fz', 0, 0, 0],
      ['Cz', 1, 0, 0],
      ['Pz', 2, 0, 0],
      ['Oz', 'n/a', 'n/a', 'n/a'],
    )
    const found = read(
      withBad({ '01': ['Fz'], '02': ['Cz'] }, { 'sub-01/eeg/sub-01_space-CapTrak_electrodes.tsv': places }),
    )
    const [cz, pz] = ['Cz', 'Pz'].map((name) => noiseOf('01 rest', name))
    expect(rowOf(found, 0, 4, 0)).toEqual(closeTo(cz.map((value, point) => 0.8 * value + 0.2 * pz[point])))
  })

  function withMontages(...montages) {
    const files = montages.flatMap((names, place) => {
      const stem = `sub-0${place + 1}/eeg/sub-0${place + 1}_task-rest`
      return [
        [`${stem}_eeg.edf`, recordingOf(stem, names)],
        [`${stem}_channels.tsv`, tsv(['name', 'type'], ...names.map((name) => [name, 'EEG']))],
      ]
    })
    return convert(folderWith({ ...top, ...Object.fromEntries(files) }), { window: 4 })
  }

  test('are left out everywhere if few are absent anywhere', () => {
    const { channelNames, notes } = withMontages(EEG, [...EEG, 'Iz'])
    expect(channelNames).toEqual(EEG)
    expect(notes).toContain('Left out, since not every recording has them: "Iz".')
  })

  test('that no two subjects share are named as the cause', () => {
    expect(() => withMontages(['A1', 'A2'], ['B1', 'B2'])).toThrow("Choose one subject's folder")
  })

  test('are those of the training data in a test set, where a bad one is interpolated', () => {
    const { conventions } = read(withBad({}))
    const found = read(withBad({ '01': ['Fz'] }), { like: conventions })
    expect(found.channelNames).toEqual(EEG)
    expect(rowOf(found, 0, 4, 0)).not.toEqual(closeTo(noiseOf('01 rest', 'Fz')))
  })
})

describe('epochs in a study', () => {
  const stem = 'sub-01/eeg/sub-01_task-faces'
  const rows = ['C1', 'C2', 'C3', 'C4'].map((name) => noiseOf('epochs', name, 2))
  const own = [
    { type: 'face', latency: 1, epoch: 1 },
    { type: 'car', latency: RATE + 1, epoch: 2 },
  ]
  const study = () =>
    folderWith({
      ...eeglabFiles(`${stem}_eeg.set`, { rows, rate: RATE, epochs: 2, events: own }),
      [`${stem}_events.tsv`]: events([1, 0, 'face', 1], [7, 0, 'car', 2]),
      [`${stem}_channels.tsv`]: tsv(
        ['name', 'type', 'status'],
        ['C1', 'EEG', 'good'],
        ['C2', 'EEG', 'good'],
        ['C3', 'EEG', 'bad'],
        ['C4', 'EOG', 'good'],
      ),
    })

  test.each([
    ['the study', '.', undefined],
    ['one file', `${stem}_eeg.set`, undefined],
    ['windows', '.', 1],
  ])('have the channels of channels.tsv and their own labels, for %s', (_, path, window) => {
    expect(convert(join(study(), path), { window })).toMatchObject({
      channelNames: ['C1', 'C2'],
      labelOf: ['face', 'car'],
    })
  })
})

test("a recording's description is inherited, and its recorder kept to score by", () => {
  const beside = (subject) => (subject > '02' ? { 'eeg.json': '{"Manufacturer": "B"}' } : {})
  const { index } = read({ top: { ...top, 'task-rest_eeg.json': '{"Manufacturer": "A"}' }, beside })
  const { values, codes } = index.attributes.find(({ name }) => name === 'manufacturer')
  expect(Array.from(codes, (code) => values[code])).toEqual(['A', 'A', 'B', 'B'])
  expect(() => read({ top: { ...top, 'task-rest_eeg.json': '{' } })).toThrow(/task-rest_eeg\.json: this is not JSON/)
})

describe.skipIf(lacksData())('the real and shared studies', () => {
  test('tiny_bids has its events from events.tsv, and its good EEG channels', () => {
    const path = join(DATA, 'formats/bids/tiny_bids')
    const found = convert(path, { window: 0.1 })
    expect(found).toMatchObject({ channels: 63, rate: 5000, labelOf: ['start_experiment', 'show_stimulus'] })
    expect(found.roleOf).toMatchObject({
      PO10: 'ignored',
      HEOG: 'ignored',
      ECG: 'ignored',
      GSR: 'ignored',
      Temperature: 'ignored',
    })
    expect(found.values[0]).toBeCloseTo(-51.2, 4)
    expect(warningsOf(found)).not.toContain('Not read')
  })

  test('bids-resting is labelled by group, and bad-annotations has two classes', () => {
    const resting = convert(join(DATA, '../cases/reading/bids-resting'), { window: 2 })
    expect(resting.classes.map(({ name }) => name)).toEqual(['HC', 'PD'])
    expect(resting.groups).toHaveLength(16)
    const marked = convert(join(DATA, '../cases/reading/bad-annotations'), { window: 1 })
    expect(marked.classes.map(({ name }) => name)).toEqual(['left', 'right'])
  })
})
