// A small file of each format, for each way in which the format says that it is read.
import { npyHeader } from '#electron/files/npy'
import { range } from '#shared/arrays'
import signals from '../oracles/signals.json' with { type: 'json' }
import { orders, sesOf } from './conversations'
import { edfBytes } from './edf'
import * as arrays from './formats/arrays'
import * as images from './formats/images'
import * as recordings from './formats/recordings'
import * as sound from './formats/sound'
import * as tables from './formats/tables'
import * as volumes from './formats/volumes'
import { EVENTS, LABELS, POINTS, SERIES } from './formats/series'
import { balls, nifti } from './volumes'

const npy = (values, shape) => Buffer.concat([npyHeader('<f4', shape), Buffer.from(Float32Array.from(values).buffer)])
const words = (names) =>
  Buffer.concat([npyHeader('|S4', [names.length]), Buffer.from(names.map((name) => name.padEnd(4, '\0')).join(''))])
const lines = (rows, separator) => rows.map((cells) => cells.join(separator)).join('\n')
const labelled = (cellsOf) => SERIES.map((values, sample) => cellsOf(values, LABELS[sample]))

const delimited = (separator) => ({
  sample: (values) => ['x', ...values].join('\n'),
  recording: lines([['time', 'x'], ...POINTS.map((value, point) => [point / 4, value])], separator),
  annotations: lines([['onset', 'duration', 'label'], ...EVENTS], separator),
})

const volume = balls(0)

/**
 * By the format's name. `dataset` is a file's content, and `folder` a folder's files; both hold SERIES and LABELS unless
 * `holdsOther` says so. `sample` writes one series, `recording` holds POINTS, and `annotations` EVENTS.
 */
export const FORMAT_EXAMPLES = {
  '.npy folder': { folder: { 'signals.npy': npy(POINTS, [4, 4]), 'labels.npy': words(LABELS) } },
  conversations: { dataset: sesOf(orders(4)), holdsOther: true },
  volumes: {
    folder: { 'images/a.nii': nifti(volume.image, volume.size), 'labels/a.nii': nifti(volume.mask, volume.size) },
    holdsOther: true,
  },
  'recordings and folders of files': {
    folder: {
      'manifest.csv': lines([['file', 'label'], ...LABELS.map((label, sample) => [`${sample}.npy`, label])], ','),
      ...Object.fromEntries(SERIES.map((values, sample) => [`${sample}.npy`, npy(values, [4])])),
    },
  },
  CSV: {
    dataset: lines([['label', 't0', 't1', 't2', 't3'], ...labelled((values, label) => [label, ...values])], ','),
    ...delimited(','),
  },
  'UCR text': {
    dataset: lines(
      labelled((values, label) => [label, ...values]),
      '\t',
    ),
    ...delimited('\t'),
  },
  '.ts': {
    dataset: `@classLabel true up down\n@data\n${lines(
      labelled((values, label) => [values, label]),
      ':',
    )}`,
  },
  '.arff': {
    dataset: [
      ...range(4).map((point) => `@attribute att${point} numeric`),
      '@attribute class {up,down}',
      '@data',
      lines(
        labelled((values, label) => [...values, label]),
        ',',
      ),
    ].join('\n'),
  },
  '.npz': { dataset: Buffer.from(signals.npz.plain, 'base64'), holdsOther: true },
  '.npy': { dataset: npy(POINTS, [4, 4]), hasNoLabels: true, sample: (values) => npy(values, [4]) },
  EDF: {
    recording: edfBytes({ signals: [{ name: 'x', rate: 4, values: POINTS }] }),
    annotations: edfBytes({ annotations: EVENTS }),
  },
  ...arrays.examples,
  ...tables.examples,
  ...recordings.examples,
  ...sound.examples,
  ...images.examples,
  ...volumes.examples,
}
