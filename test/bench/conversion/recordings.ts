// Synthetic EEG and ECG in each format of recordings, cut into windows that cover all of it.
import { appendFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { range } from '#shared/arrays'
import { randomFor } from '#shared/random'
import { plainEdfBytes } from '../../support/writers/bdf'
import { brainVisionFiles } from '../../support/writers/brainvision'
import { eeglabFiles } from '../../support/writers/eeglab'
import { annotationBytes } from '../../support/writers/wfdb'

const BYTES = 20e6
const CHANNELS = 64
const RATE = 500
const WINDOW = 2
const LEADS = 2
const ECG_RATE = 360

/** An even number of seconds that fill the file. */
const secondsFor = (scale, bytesASecond) => 2 * Math.round((scale * BYTES) / bytesASecond / 2)
const labelAt = (window) => ['left', 'right'][window % 2]

/** Appends noise from -2000 to 2000, packed by `pack`. */
function appendNoise(path, count, pack) {
  const random = randomFor('recording')
  for (let done = 0; done < count; done += 2 ** 20) {
    const values = new Int32Array(Math.min(2 ** 20, count - done)).map(() => 4000 * random.uniform() - 2000)
    appendFileSync(path, pack(values))
  }
}

const as = (Type) => (values) => new Uint8Array(Type.from(values).buffer)

function as24(values) {
  const bytes = Buffer.alloc(3 * values.length)
  values.forEach((value, index) => bytes.writeIntLE(value, 3 * index, 3))
  return bytes
}

function as212(values) {
  const bytes = new Uint8Array(1.5 * values.length)
  for (let index = 0, at = 0; index < values.length; index += 2) {
    bytes[at++] = values[index]
    bytes[at++] = ((values[index] >> 8) & 15) | ((values[index + 1] >> 8) << 4)
    bytes[at++] = values[index + 1]
  }
  return bytes
}

function writeAll(folder, files) {
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content)
}

const mne = (reader) =>
  `import mne\nmne.io.${reader}(sys.argv[1], preload=True, verbose='error').get_data().astype('float32')`

const edf = (extension, size, pack) => ({
  name: extension.toUpperCase(),
  peer: 'MNE',
  python: mne(`read_raw_${extension}`),
  write(folder, scale) {
    const seconds = secondsFor(scale, size * CHANNELS * RATE)
    const signals = range(CHANNELS).map((channel) => ({ name: `E${channel}`, values: [] }))
    const events = range(seconds / WINDOW).map((window) => `${WINDOW * window},0,${labelAt(window)}`)
    writeAll(folder, {
      [`a.${extension}`]: plainEdfBytes({ signals, rate: RATE, isBdf: size === 3, claimed: seconds }),
      'a_events.csv': ['onset,duration,label', ...events].join('\n'),
    })
    const path = join(folder, `a.${extension}`)
    appendNoise(path, seconds * RATE * CHANNELS, pack)
    return { path, window: WINDOW }
  },
})

const brainVision = {
  name: 'BrainVision',
  peer: 'MNE',
  python: mne('read_raw_brainvision'),
  write(folder, scale) {
    const seconds = secondsFor(scale, 2 * CHANNELS * RATE)
    const markers = range(seconds / WINDOW).map(
      (window) => `Stimulus,${labelAt(window)},${window * WINDOW * RATE + 1},1,0`,
    )
    writeAll(folder, brainVisionFiles('a', { rows: range(CHANNELS), rate: RATE, markers, data: '' }))
    appendNoise(join(folder, 'a.eeg'), seconds * RATE * CHANNELS, as(Int16Array))
    return { path: join(folder, 'a.vhdr'), window: WINDOW }
  },
}

const eeglab = {
  name: 'EEGLAB',
  peer: 'MNE',
  python: mne('read_raw_eeglab'),
  write(folder, scale) {
    const seconds = secondsFor(scale, 4 * CHANNELS * RATE)
    const events = range(seconds / WINDOW).map((window) => ({
      type: labelAt(window),
      latency: window * WINDOW * RATE + 1,
    }))
    const rows = range(CHANNELS).map(() => [])
    writeAll(folder, eeglabFiles('a', { rows, rate: RATE, events, beside: '.fdt', fields: { pnts: seconds * RATE } }))
    appendNoise(join(folder, 'a.fdt'), seconds * RATE * CHANNELS, as(Float32Array))
    return { path: join(folder, 'a.set'), window: WINDOW }
  },
}

const wfdb = (format, size, pack) => ({
  name: `WFDB ${format}`,
  peer: 'wfdb',
  python: "import wfdb\nwfdb.rdrecord(sys.argv[1][:-4], return_res=32)\nwfdb.rdann(sys.argv[1][:-4], 'atr')",
  write(folder, scale) {
    const points = ECG_RATE * secondsFor(scale, size * LEADS * ECG_RATE)
    const rhythms = range(Math.floor(points / ECG_RATE / 600)).map((index) => [
      600 * ECG_RATE * index,
      '+',
      ['(N', '(AFIB'][index % 2],
    ])
    const leads = range(LEADS).map((lead) => `a.dat ${format} 200 12 0 0 0 0 ECG${lead}\n`)
    writeAll(folder, {
      'a.hea': `a ${LEADS} ${ECG_RATE} ${points}\n${leads.join('')}`,
      'a.atr': annotationBytes(rhythms),
    })
    appendNoise(join(folder, 'a.dat'), points * LEADS, pack)
    return { path: join(folder, 'a.hea'), window: 30 }
  },
})

export const cases = [
  edf('edf', 2, as(Int16Array)),
  edf('bdf', 3, as24),
  brainVision,
  eeglab,
  wfdb(212, 1.5, as212),
  wfdb(16, 2, as(Int16Array)),
]
