import { zipSync } from 'fflate'
import { npyHeader } from '#electron/files/npy'
import { range } from '#shared/arrays'
import { hdf5File, mat73File } from '../writers/hdf5'
import { cell, chars, compressed, mat4File, matFile, matHeader, matrix, object, structs } from '../writers/mat'
import { LABELS, POINTS, SERIES } from './series'

export const npy = (values, shape = [values.length]) =>
  Buffer.concat([npyHeader('<f4', shape), Buffer.from(Float32Array.from(values).buffer)])
export const words = (names) =>
  Buffer.concat([npyHeader('|S4', [names.length]), Buffer.from(names.map((name) => name.padEnd(4, '\0')).join(''))])

export const npzFile = (arrays) =>
  Buffer.from(zipSync(Object.fromEntries(Object.entries(arrays).map(([name, bytes]) => [`${name}.npy`, bytes]))))

const floats = (values, shape) => ({ data: Float32Array.from(values), shape })

const npz = npzFile({ x: npy(POINTS, [4, 4]), y: words(LABELS) })
const trials = matFile({ trials: cell(SERIES), labels: cell(LABELS) })
const hdf5 = await hdf5File({ x: floats(POINTS, [4, 4]), y: { data: LABELS } })
const hdf5Series = await Promise.all(SERIES.map((values) => hdf5File({ x: floats(values) })))

/** By the format's name, as in format-examples.ts. */
export const examples = {
  '.npz': {
    dataset: npz,
    trials: npz,
    sample: (values) => npzFile({ x: npy(values) }),
    recording: npzFile({ x: npy(POINTS), fs: npy([4]) }),
  },
  MAT: {
    dataset: trials,
    trials,
    sample: (values) => matFile({ x: values }),
    recording: matFile({ x: POINTS, fs: 4 }),
  },
  HDF5: {
    dataset: hdf5,
    trials: hdf5,
    sample: (values) => hdf5Series[SERIES.indexOf(values)],
    recording: await hdf5File({ x: floats(POINTS), attrs: { fs: 4 } }),
  },
}

const ARRAYS = {
  X: matrix([4, 2, 3], range(24), 'i2'),
  y: chars(LABELS),
  subject: [1, 1, 2, 2],
  fs: 4,
  s: object('table'),
}
const FIELDTRIP = {
  data: {
    trial: cell(SERIES.map((values) => matrix([2, 2], values))),
    label: cell(['a', 'b']),
    fsample: 4,
    trialinfo: matrix([4, 2], [1, 2, 1, 2, 0.3, 0.4, 0.5, 0.6]),
    sampleinfo: matrix([4, 2], [1, 5, 9, 13, 2, 6, 10, 14]),
  },
}
const STRUCTS = { trials: structs(SERIES.map((x, trial) => ({ x, label: LABELS[trial], note: [] }))) }
const CONTINUOUS = { emg: matrix([8, 2], POINTS), fs: 4, label: [1, 1, 1, 1, 2, 2, 2, 2], subject: 3 }
const EVENTS = { cnt: POINTS, fs: 4, mrk: { pos: [1, 5, 9], y: [1, 2, 1] } }
const version73 = await mat73File({ ...FIELDTRIP, empty: [] })

/** Compresses the one variable after it has been damaged, so that the checksum holds. */
const pack = ({ 'a.mat': bytes }) => ({ 'a.mat': Buffer.concat([matHeader(), compressed(bytes.subarray(128))]) })

const seed = (name, content, more = {}, path = 'a.mat') => ({ name, files: { [path]: content }, path, ...more })

/** What the fuzzer damages, as fuzz.ts describes. */
export const seeds = () => [
  seed('MAT arrays', matFile(ARRAYS)),
  seed('MAT big-endian', matFile(ARRAYS, { isBig: true })),
  seed('MAT compressed', matFile(ARRAYS, { isCompressed: true })),
  seed('MAT FieldTrip', matFile(FIELDTRIP)),
  seed('MAT FieldTrip, compressed', matFile(FIELDTRIP), { pack }),
  seed('MAT struct array', matFile(STRUCTS)),
  seed('MAT cell for each subject', matFile({ X: cell([ARRAYS.X, ARRAYS.X]), y: cell([chars(LABELS), cell(LABELS)]) })),
  seed('MAT labelled points', matFile(CONTINUOUS), { options: { window: 0.5 } }),
  seed('MAT events', matFile(EVENTS), { options: { window: 1 } }),
  seed('MAT 4', mat4File({ X: matrix([4, 4], POINTS), y: matrix([4, 1], [1, 2, 1, 2], 'u1'), note: 'x' })),
  seed('MAT 7.3', version73),
  { name: 'MAT folder', files: { 's1.mat': trials, 's2.mat': matFile(STRUCTS) }, path: '.' },
  seed('HDF5 arrays', hdf5, {}, 'a.h5'),
  seed('.npz', npz, {}, 'a.npz'),
]
