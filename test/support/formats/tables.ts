import { parquetBytes } from '../writers/parquet'
import { xlsxBytes } from '../writers/xlsx'
import { EVENTS, LABELS, POINTS, SERIES } from './series'

const SAMPLES = [['label', 't0', 't1', 't2', 't3'], ...SERIES.map((values, sample) => [LABELS[sample], ...values])]

const examplesIn = (write) => ({
  dataset: write(SAMPLES),
  sample: (values) => write([['x'], ...values.map((value) => [value])]),
  recording: write([['time', 'x'], ...POINTS.map((value, point) => [point / 4, value])]),
  annotations: write([['onset', 'duration', 'label'], ...EVENTS]),
})

/** By the format's name, as in format-examples.ts. */
export const examples = {
  Excel: examplesIn((rows) => xlsxBytes({ Sheet1: rows })),
  Parquet: examplesIn(parquetBytes),
  'Parquet in parts': {
    folder: {
      'part-0.parquet': parquetBytes(SAMPLES.slice(0, 3)),
      'part-1.parquet': parquetBytes([SAMPLES[0], ...SAMPLES.slice(3)]),
    },
  },
}

/** What the fuzzer damages, as fuzz.ts describes. */
export const seeds = () => []
