import { range } from '#shared/arrays'
import { edfBytes } from '../edf'
import { plainEdfBytes } from '../writers/bdf'
import { brainVisionFiles, moments } from '../writers/brainvision'
import { eeglabFiles } from '../writers/eeglab'
import { structs } from '../writers/mat'
import { annotationBytes, wfdbFiles } from '../writers/wfdb'
import { EVENTS, LABELS, POINTS } from './series'

const segments = (name) =>
  brainVisionFiles(name, {
    rows: [POINTS],
    common: { SegmentationType: 'MARKERBASED', SegmentDataPoints: 4 },
    markers: LABELS.flatMap((label, index) => [
      `New Segment,,${4 * index + 1},1,0,2020010112000${2 * index}000000`,
      `Time 0,,${4 * index + 2},1,0`,
      `Stimulus,${label},${4 * index + 2},1,0`,
    ]),
  })

const epochs = (name) =>
  eeglabFiles(name, {
    rows: [POINTS],
    epochs: 4,
    events: LABELS.map((type, index) => ({ type, latency: 4 * index + 1, epoch: index + 1, urevent: index + 1 })),
    fields: {
      urevent: structs(range(4).map((index) => ({ latency: 9 * index + 1 }))),
      reject: { rejmanual: [0, 0, 0, 0] },
    },
  })

const notes = annotationBytes(
  EVENTS.map(([second, , label]) => [4 * second, '"', label]),
  4,
)

/** By the format's name, as in format-examples.ts. */
export const examples = {
  BrainVision: { recording: (name) => brainVisionFiles(name, { rows: [POINTS] }), dataset: segments, trials: segments },
  EEGLAB: {
    recording: (name) => eeglabFiles(name, { rows: [POINTS], beside: '.fdt' }),
    dataset: epochs,
    trials: epochs,
  },
  WFDB: {
    recording: (name) => wfdbFiles(name, { rows: [POINTS] }),
    sample: (values) => (name) => wfdbFiles(name, { rows: [values] }),
  },
  'WFDB annotations': { annotations: notes },
}

const ROWS = [POINTS, POINTS.toReversed(), POINTS.map((value) => value * value)]
const MARKERS = [
  'New Segment,,1,1,0,20200101120000000000',
  'Stimulus,S  1,1,1,0',
  'Comment,a\\1b,3,1,0',
  'Bad Interval,,6,2,0',
  'New Segment,,9,1,0',
  'Response,R  2,9,4,0',
]
const LATENCIES = [
  { type: 'up', latency: 1, duration: 4 },
  { type: 'boundary', latency: 8.5, duration: 3 },
  { type: 2, latency: 9.25, duration: [] },
]
const BEATS = [[0, '+', '(N'], [4, 'N'], [8, 'V'], [9, '~'], [12, 'a'], [5000, '+', '(AFIB']] // prettier-ignore
const NOISE = Buffer.from(range(240).map((index) => (index * 37 + 11) % 251))
const CODES = [0, 1, 1, 0, 0, 0, 0, 0, 2, 2, 2, 0, 0, 0, 0, 0]
const text = (rows) => rows.map((cells) => cells.join(' ')).join('\n')

const cut = (name, path, files, options) => ({ name, path, files, options: { window: 1, ...options } })
const brainVision = (name, options) =>
  cut(`BrainVision, ${name}`, 'a.vhdr', brainVisionFiles('a', { rows: ROWS, markers: MARKERS, ...options }))
const eeglab = (name, options) =>
  cut(`EEGLAB, ${name}`, 'a.set', eeglabFiles('a', { rows: ROWS, events: LATENCIES, ...options }))
const triggered = (name, isBdf) =>
  plainEdfBytes({ isBdf, claimed: -1, signals: [{ name: 'Cz', values: POINTS }, { name, values: CODES }] }) // prettier-ignore

/** What the fuzzer damages. */
export const seeds = () => [
  cut('EDF+ with gaps', 'a.edf', {
    'a.edf': edfBytes({
      signals: ROWS.map((values, row) => ({ name: `C${row}`, rate: 4, values })),
      annotations: EVENTS,
      onsets: [0, 1, 3, 4],
    }),
  }),
  cut('EDF with a trigger channel', 'a.edf', { 'a.edf': triggered('Trigger', false) }),
  cut('BDF with a Status channel', 'a.bdf', { 'a.bdf': triggered('Status', true) }),
  brainVision('multiplexed'),
  brainVision('vectorized', {
    common: { DataOrientation: 'VECTORIZED', DataPoints: 16 },
    binary: { BinaryFormat: 'IEEE_FLOAT_32', UseBigEndianOrder: 'YES', DataOffset: 0 },
  }),
  brainVision('text', { ascii: { SkipLines: 1 }, data: text([['a', 'b', 'c'], ...moments(ROWS)]) }),
  brainVision('vectorized text', {
    common: { DataOrientation: 'VECTORIZED' },
    ascii: { SkipColumns: 1, DecimalSymbol: ',' },
    data: text(ROWS.map((row) => ['name', ...row])),
  }),
  { name: 'BrainVision, segments', path: 'a.vhdr', files: segments('a.vhdr') },
  eeglab('in one file'),
  eeglab('with .fdt', { beside: '.fdt', isNested: false }),
  eeglab('with .dat, compressed', { beside: '.dat', isCompressed: true }),
  { name: 'EEGLAB, epochs', path: 'a.set', files: epochs('a.set') },
  cut('EEGLAB, epochs in windows', 'a.set', epochs('a.set'), { window: 0.5 }),
  cut('WFDB, beats', 'a.hea', wfdbFiles('a', { rows: ROWS, annotators: { atr: BEATS } })),
  cut('WFDB, every format', 'a.hea', {
    'a.hea': [
      'a 10 4/8(1) 16 10:00:00 01/02/2003',
      ...['8', '16x2', '24:1', '32+8', '61', '80', '160', '212', '310', '311'].map(
        (format, index) => `${index}.dat ${format} 100(3)/mV 12 0 5 0 0 lead ${index}`,
      ),
    ].join('\n'),
    ...Object.fromEntries(range(10).map((index) => [`${index}.dat`, NOISE])),
    'a.atr': annotationBytes([[0, '+', '(N'], [16, '+', '(AFIB']], 8), // prettier-ignore
  }),
  cut('WFDB, segments', 'a.hea', {
    'a.hea': 'a/4 2 4 40\nlayout 0\nb 16\n~ 8\nc 16\n',
    'layout.hea': 'layout 2 4 0\n~ 0 1/mV 16 0 0 0 0 II\n~ 0 1/mV 16 0 0 0 0 I\n',
    ...wfdbFiles('b', { rows: ROWS.slice(1) }),
    ...wfdbFiles('c', { rows: ROWS }),
    'a.atr': annotationBytes([[0, '"', '## annotation type definitions'], [0, '"', '42 z own'], [0, '"', '## end of definitions'], [4, 42], [30, 'N']]), // prettier-ignore
  }),
  {
    name: 'WFDB, a record for each sample',
    path: '.',
    files: {
      ...wfdbFiles('a', { rows: ROWS, comments: ['Dx: 1,2'] }),
      ...wfdbFiles('b', { rows: ROWS.toReversed() }),
      'REFERENCE.csv': 'b,2\n',
      ANNOTATORS: 'qrs\tbeats\n',
    },
  },
]
