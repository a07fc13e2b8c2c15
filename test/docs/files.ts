// The reader's own files, under the names that the docs give them. All are tiny and synthetic.
import { cpSync, existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { npyHeader } from '#electron/files/npy'
import { range } from '#shared/arrays'
import { randomFor } from '#shared/random'
import { orders, sesOf } from '../support/conversations'
import { folderWith, sines } from '../support/data'
import { edfBytes } from '../support/edf'
import { npy } from '../support/formats/arrays'
import { studyOf, tsv } from '../support/formats/studies'
import { ROOT } from '../support/setting'
import { balls, nifti } from '../support/volumes'

const CLASSES = ['rest', 'left', 'right']
const SUBJECTS = range(6)

/** 72 trials of 3 channels by 64 points. Each subject has each class twice in each of two sessions. */
const trials = (seed = 0) => sines({ samples: 72, channels: 3, length: 64, groups: SUBJECTS.length, noise: 2, seed })

const csv = (rows) => rows.map((cells) => cells.join()).join('\n')
const filesFor = (items, filesOfItem) => Object.assign({}, ...items.map(filesOfItem))
const names = (texts) =>
  Buffer.concat([npyHeader('|S8', [texts.length]), Buffer.from(texts.map((text) => text.padEnd(8, '\0')).join(''))])

function arrays() {
  const { signals, labels, domains, shape } = trials()
  return {
    'signals.npy': npy(signals, shape),
    'labels.npy': names(Array.from(labels, (label) => CLASSES[label])),
    'domains.npy': names(Array.from(domains, (subject) => `s${subject + 1}`)),
    'session.npy': names(Array.from(labels, (_, trial) => (trial < labels.length / 2 ? '1' : '2'))),
    'site.npy': names(Array.from(domains, (subject) => ['north', 'south', 'east'][subject % 3])),
  }
}

function newTrials() {
  const { signals } = trials(1)
  const header = ['x', 'y', 'z'].flatMap((channel) => range(64).map((point) => `${channel}_${point}`))
  const rowOf = (trial) => Array.from(signals.subarray(trial * header.length, (trial + 1) * header.length))
  return csv([header, ...range(6).map(rowOf)])
}

/** A row's 24 points are noise around the numbers that `draw` gives as its labels. */
function table(labels, draw) {
  const random = randomFor('docs', ...labels)
  const rows = range(72).map((row) => {
    const values = draw(random)
    const points = range(24).map((point) => values[point % values.length] + 0.3 * random.normal())
    return [`s${row % SUBJECTS.length}`, ...values, ...points]
  })
  return [['subject', ...labels, ...range(24).map((point) => `t${point}`)], ...rows]
}

/** Six annotated stretches of 4 seconds, in which each class has a rhythm of its own. */
function recording(name) {
  const rate = 64
  const random = randomFor('docs', name)
  const annotations = range(6).map((stretch) => [4 * stretch, 4, CLASSES[stretch % CLASSES.length]])
  const rhythm = (label) =>
    range(4 * rate).map(
      (point) => Math.sin((8 * Math.PI * (CLASSES.indexOf(label) + 1) * point) / rate) + random.normal(),
    )
  const signals = ['C3', 'Cz', 'C4'].map((channel) => ({
    name: channel,
    rate,
    values: annotations.flatMap(([, , label]) => rhythm(label)),
  }))
  return edfBytes({ signals, annotations })
}

const recordings = () => filesFor(SUBJECTS, (subject) => ({ [`sub-0${subject + 1}.edf`]: recording(String(subject)) }))

function volume(seed, folders) {
  const { size, ...arrays } = balls(seed)
  return filesFor(Object.entries(folders), ([array, folder]) => ({
    [`${folder}case${seed}.nii`]: nifti(arrays[array], size),
  }))
}

function bids() {
  const subjects = range(8).map((subject) => `0${subject + 1}`)
  const rows = subjects.map((subject, index) => [`sub-${subject}`, 50 + 3 * index, index % 2 ? 'PD' : 'HC'])
  return studyOf({ subjects, top: { 'participants.tsv': tsv(['participant_id', 'age', 'group'], ...rows) } })
}

const FILES = {
  'new-data.csv': newTrials,
  'new-recording.edf': () => recording('new'),
  'pressure.csv': () =>
    csv(table(['systolic', 'diastolic'], (random) => [120, 80].map((usual) => usual + 10 * random.normal()))),
  'ecg.csv': () => csv(table(['AF', 'LBBB', 'PVC'], (random) => range(3).map(() => Number(random.uniform() < 0.5)))),
  'chats.jsonl': () =>
    orders(40)
      .map((turns) => `${JSON.stringify(turns)}\n`)
      .join(''),
  'contexts.ses': () => sesOf(orders(2).map((turns) => turns.slice(0, -1))),
}

const FOLDERS = {
  'my-data': arrays,
  'my-recordings': recordings,
  'my-bids': bids,
  'my-volumes': () => filesFor(range(4), (seed) => volume(seed, { image: 'images/', mask: 'labels/' })),
  'new-volumes': () => volume(9, { image: '' }),
}

/** Puts into `folder` those that `text` names, unless they are there already. */
export function layOut(text, folder) {
  for (const name of new Set(text.split(/[^\w.-]+/))) {
    const path = join(folder, name)
    if (existsSync(path)) continue
    if (name === 'examples') cpSync(join(ROOT, name), path, { recursive: true })
    if (Object.hasOwn(FOLDERS, name)) cpSync(folderWith(FOLDERS[name]()), path, { recursive: true })
    if (Object.hasOwn(FILES, name)) writeFileSync(path, FILES[name]())
  }
}
