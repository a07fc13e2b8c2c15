// A synthetic clinical study: each subject has one diagnosis, two visits and a few noisy windows in each.
import { range } from '#shared/arrays'
import { randomFor } from '#shared/random'
import { fileWith } from './data'

const POINTS = 8

/** `spread` is that of the subjects, and `noise` that of the points. `change` may alter each row before it is written. */
export function clinicTable({
  subjects = 24,
  windows = 6,
  illEvery = 3,
  spread = 0.5,
  noise = 3,
  change = (row) => row,
} = {}) {
  const random = randomFor('clinic')
  const rows = range(subjects).flatMap((subject) => {
    const isIll = subject % illEvery === 0
    const level = 1.5 * Number(isIll) + spread * random.normal()
    return range(windows).map((window) => ({
      subject: `P${subject + 10}`,
      recording: `take ${1 + (window % 2)}`,
      label: isIll ? 'AD' : 'HC',
      values: range(POINTS).map(() => level + noise * random.normal()),
    }))
  })
  const lines = rows
    .map(change)
    .map(({ subject, recording, label, values }) => [subject, recording, label, ...values.map((own) => own.toFixed(3))])
  const header = ['subject', 'recording', 'label', ...range(POINTS).map((point) => `t${point}`)]
  return fileWith('clinic.csv', [header, ...lines].join('\n'))
}
