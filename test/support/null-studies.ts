// Synthetic studies whose labels have nothing to do with their signals, laid out as labs lay theirs out.
// Each person has a signature that a model can recognise and one label, so any leak shows as a score above 0.5.
import { join } from 'node:path'
import { mean, range, sampleSd } from '#shared/arrays'
import { randomFor } from '#shared/random'
import { fileWith, folderWith, npyFolder } from './data'
import { edfBytes } from './edf'

const PERSONS = 24
const LENGTH = 24
const RATE = 12
const CLASSES = ['alpha', 'beta']
const two = (number) => String(number).padStart(2, '0')
const nickname = (person) =>
  ['ka', 'lo', 'mi', 'nu', 'ze', 'bo'][person % 6] + ['ran', 'lek', 'dis', 'vom'][Math.floor(person / 6)]

const SUBJECT_COLUMNS = [
  'subj',
  'pid',
  'Proband',
  'Patient ID',
  'sujet',
  'Paciente',
  'VP',
  '被试',
  'Испытуемый',
  'ID',
  'who',
  'kode',
]
const SUBJECT_VALUES = [
  (person) => String(101 + person),
  (person) => `P${two(person)}`,
  nickname,
  (person, session) => `P${two(person)}_ses${session + 1}`,
  (person, session) => `${nickname(person)}-visit${session + 1}`,
  (person, session) => (session % 2 ? `s${person}` : `S${two(person)}`),
]
const FILE_NAMES = [
  (person, session) => `sub-${two(person)}/ses-${session + 1}/eeg/sub-${two(person)}_ses-${session + 1}_task-rest_eeg`,
  (person, session) => `S${two(person)}_run${session + 1}`,
  (person, session) => `patient0${two(person)}_frame${two(session)}`,
  (person, session) => `Proband ${person} Tag ${session + 1}`,
  (person, session) => `${nickname(person)}/night${session + 1}`,
  (person, session) => `${nickname(person)}_2024-03-0${session + 1}`,
  (person, session) => `${300 + person}_${session + 1}`,
]

/** By its first values, which are as good as unique. */
export const keyOf = (values) => Array.from(values.slice(0, 8), (value) => Math.round(100 * value)).join()

class Study {
  /** For each sample that could be cut: whose it is. */
  personOf = new Map()

  constructor(seed) {
    this.random = randomFor('null study', seed)
    this.labels = this.random.shuffle(range(PERSONS).map((person) => person % 2))
    this.signatures = range(PERSONS).map(() => ({
      cycles: 1 + 4 * this.random.uniform(),
      level: this.random.normal(),
      size: Math.exp(0.4 * this.random.normal()),
    }))
  }

  pick = (choices) => choices[Math.floor(this.random.uniform() * choices.length)]
  chance = (share = 0.5) => this.random.uniform() < share

  signal(person, points) {
    const { cycles, level, size } = this.signatures[person]
    const phase = this.random.uniform()
    const values = range(points).map(
      (point) =>
        level + size * Math.sin(2 * Math.PI * (phase + (cycles * point) / LENGTH)) + 0.3 * this.random.normal(),
    )
    return this.own(
      person,
      values.map((value) => Number(value.toFixed(2))),
    )
  }

  own(person, values) {
    for (const start of range(values.length - LENGTH + 1)) {
      this.personOf.set(keyOf(values.slice(start, start + 8)), person)
    }
    return values
  }

  /** Columns that give the label or the person away, under any name. */
  decoys() {
    const ages = this.random.shuffle(range(PERSONS))
    return [
      [this.pick(['label_id', 'code', 'Kategorie']), ({ person }) => 7 + 3 * this.labels[person]],
      [this.pick(['age', 'Alter', 'q1']), ({ person }) => 30.5 + ages[person]],
      [this.pick(['trial', 'lfd', 'n']), ({ row }) => row + 1],
    ].filter(() => this.chance())
  }

  table(columns, rows) {
    const separator = this.pick([',', ';', '\t'])
    const lines = [columns.map(([name]) => name), ...rows.map((row) => columns.map(([, cell]) => cell(row)))]
    return lines.map((cells) => cells.join(separator)).join('\n')
  }
}

const each = (...counts) =>
  counts.reduce((all, count) => all.flatMap((outer) => range(count).map((inner) => [...outer, inner])), [[]])

const LAYOUTS = {
  'a sample in each row'(study) {
    const nameOf = study.pick(SUBJECT_VALUES)
    const rows = each(PERSONS, 2, 4).map(([person, session], row) => ({
      person,
      row,
      name: nameOf(person, session),
      values: study.signal(person, LENGTH),
    }))
    const again = (own) => ({
      ...own,
      row: own.row + rows.length,
      name: nameOf(own.person, 0).replace(/\d+|^[a-z]/, (part) => `9${part}`.replace(/9(?=[a-z])/, 'x')),
      values: study.own(
        own.person,
        own.values.map((value) => Number(value.toFixed(1))),
      ),
    })
    if (study.chance(0.3)) rows.push(...rows.filter(({ person }) => person % 3 === 0).map(again))
    const columns = [
      ...study.random.shuffle([
        [study.pick(SUBJECT_COLUMNS), ({ name }) => name],
        [study.pick(['label', 'Klasse', 'classe', '标签']), ({ person }) => CLASSES[study.labels[person]]],
        ...study.decoys(),
      ]),
      ...range(LENGTH).map((point) => [`t${point}`, ({ values }) => values[point]]),
    ]
    return { path: fileWith('study.csv', study.table(columns, study.chance(0.3) ? study.random.shuffle(rows) : rows)) }
  },

  'the long form'(study) {
    const rows = each(PERSONS, 2, 3).flatMap(([person, session, trial]) =>
      study.signal(person, LENGTH).map((value, point) => ({ person, session, trial, point, value })),
    )
    const nameOf = study.pick(SUBJECT_VALUES.slice(0, 3))
    const columns = [
      [study.pick(SUBJECT_COLUMNS), ({ person }) => nameOf(person)],
      [study.pick(['session', 'Sitzung', 'run']), ({ session }) => session + 1],
      ['trial', ({ trial }) => trial + 1],
      ['time', ({ point }) => point],
      ['label', ({ person }) => CLASSES[study.labels[person]]],
      ['emg', ({ value }) => value],
      ...study.decoys().filter(([name]) => name !== 'trial'),
    ]
    return {
      path: fileWith(
        'study.csv',
        study.table(
          columns,
          rows.map((own, row) => ({ ...own, row })),
        ),
      ),
    }
  },

  'a recording in each file'(study) {
    const nameOf = study.pick(FILE_NAMES)
    const isEdf = study.chance()
    const trigger = study.pick(['Status', 'TRIG', 'aux9'])
    const decoys = study.decoys()
    const files = each(PERSONS, 2).map(([person, session]) => {
      const values = study.signal(person, 4 * LENGTH)
      const label = study.labels[person]
      const signals = [
        { name: 'Cz', rate: RATE, values },
        { name: trigger, rate: RATE, values: values.map(() => 1 + label) },
      ]
      const columns = [
        ['time (s)', ({ row }) => (row / RATE).toFixed(4)],
        ['Cz', ({ row }) => values[row]],
        ['label', () => CLASSES[label]],
        ...decoys,
      ]
      return isEdf
        ? [
            `${nameOf(person, session)}.edf`,
            edfBytes({ signals, annotations: [[0, values.length / RATE, CLASSES[label]]] }),
          ]
        : [
            `${nameOf(person, session)}.csv`,
            study.table(
              columns,
              values.map((_, row) => ({ person, row })),
            ),
          ]
    })
    return { path: folderWith(Object.fromEntries(files)), window: LENGTH / RATE, stride: study.pick([1, 2]) }
  },

  'arrays that were cut with overlap'(study) {
    const stride = study.pick([3, 6, 12])
    const isScaled = study.chance(0.3)
    const scaled = (values) => values.map((value) => (value - mean(values)) / sampleSd(values))
    const length = 2 * LENGTH
    const windows = range(PERSONS).flatMap((person) => {
      const values = study.signal(person, length + 7 * stride)
      return range(8).map((index) => {
        const own = values.slice(index * stride, index * stride + length)
        return { person, values: isScaled ? study.own(person, scaled(own).map(Math.fround)) : own }
      })
    })
    if (study.chance()) study.random.shuffle(windows)
    const signals = Float32Array.from(windows.flatMap(({ values }) => values))
    return {
      path: npyFolder({
        signals,
        labels: Int32Array.from(windows, ({ person }) => study.labels[person]),
        shape: [windows.length, 1, length],
      }),
    }
  },

  /** Here a person stands for an episode, in which something drifted. */
  'one recording'(study) {
    const rows = range(PERSONS).flatMap((person) =>
      study.signal(person, 4 * LENGTH).map((value) => ({ person, value })),
    )
    const columns = [
      ['time', ({ row }) => (row / RATE).toFixed(4)],
      ['Cz', ({ value }) => value],
      ['label', ({ person }) => CLASSES[person % 2]],
    ]
    const text = study.table(
      columns,
      rows.map((own, row) => ({ ...own, row })),
    )
    return {
      path: join(folderWith({ 'day.csv': text }), 'day.csv'),
      window: LENGTH / RATE,
      stride: study.pick([0.25, 1, 2]),
    }
  },
}

/** `data` is that section of an experiment. The layouts take turns. */
export function nullStudy(seed) {
  const study = new Study(seed)
  const [layout, write] = Object.entries(LAYOUTS)[seed % Object.keys(LAYOUTS).length]
  return {
    layout,
    data: write(study),
    personOf: study.personOf,
    length: layout.startsWith('arrays') ? 2 * LENGTH : LENGTH,
  }
}
