// Synthetic BIDS studies.
import { range } from '#shared/arrays'
import { randomFor } from '#shared/random'
import { edfBytes } from '../edf'

export const RATE = 16
export const tsv = (...rows) => rows.map((cells) => cells.join('\t')).join('\n')

/** In steps of 0.01, as EDF stores it. */
export function noiseOf(name, channel, seconds = 4) {
  const random = randomFor(name, channel)
  return range(seconds * RATE).map(() => Math.round(100 * random.normal()) / 100)
}

export const recordingOf = (name, channels = ['Fz', 'Cz'], annotations = []) =>
  edfBytes({ signals: channels.map((own) => ({ name: own, rate: RATE, values: noiseOf(name, own) })), annotations })

/** `beside` gives a recording's sidecars, by the ends of their names. */
export function studyOf({ subjects = ['01', '02', '03', '04'], tasks = ['rest'], channels, beside = () => ({}), top }) {
  const files = { 'dataset_description.json': '{"Name": "Synthetic", "BIDSVersion": "1.9.0"}', ...top }
  for (const subject of subjects) {
    for (const task of tasks) {
      const stem = `sub-${subject}/eeg/sub-${subject}_task-${task}`
      files[`${stem}_eeg.edf`] = recordingOf(`${subject} ${task}`, channels)
      for (const [end, content] of Object.entries(beside(subject, task))) files[`${stem}_${end}`] = content
    }
  }
  return files
}

export const PARTICIPANTS = tsv(
  ['participant_id', 'age', 'sex', 'group'],
  ['sub-01', 61, 'F', 'PD'],
  ['sub-02', 58, 'M', 'HC'],
  ['sub-03', 70, 'M', 'PD'],
  ['sub-04', 66, 'F', 'HC'],
)

const SIDECARS = {
  'participants.tsv': PARTICIPANTS,
  'task-rest_eeg.json': '{"Manufacturer": "Synthetic", "SamplingFrequency": 16}',
  'task-rest_channels.tsv': tsv(
    ['name', 'type', 'units', 'status'],
    ['Fz', 'EEG', 'uV', 'good'],
    ['Cz', 'EEG', 'uV', 'bad'],
  ),
  'task-rest_events.tsv': tsv(['onset', 'duration', 'trial_type'], [1, 0.5, 'BAD_blink'], [2, 'n/a', 'n/a']),
}

export const seeds = () => [
  {
    name: 'BIDS at rest',
    files: studyOf({ subjects: ['01', '02'], top: SIDECARS }),
    path: '.',
    options: { window: 1 },
  },
]
