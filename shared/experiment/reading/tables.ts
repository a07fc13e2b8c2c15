// The settings that say how tables and files of arrays are read.
import { z } from 'zod'
import { LIMITS } from '../../limits'
import { about, choice, whole } from '../fields'
import { column, name } from './names'

const LAYOUTS = {
  rows: 'Each row is one whole sample, such as a trial or a patient.',
  long: 'Each row is one point in time, and a column says which sample it belongs to.',
  recording: 'Each row is one point in time of a continuous recording.',
  manifest: 'Each row names a data file, with its subject and its label or annotations.',
} as const

export const ofTables = {
  header: choice(
    { yes: 'The first row holds the names of the columns.', no: 'The first row is data, like the others.' },
    'Header',
    'Whether the first row of a table holds the names of the columns. Set it if that row was misread.',
    'judged from the first row',
  ),
  label: z
    .union([
      z
        .string()
        .min(1)
        .max(LIMITS.labelLength * LIMITS.targets),
      whole(1, LIMITS.valuesPerSample),
      z.array(column).min(1).max(LIMITS.targets),
    ])
    .optional()
    .meta(
      about(
        'Label column',
        'The column or array to predict, by name or position from 1; several as `a, b`. For files, give `folder`, `triggers` or a pattern such as `{label}_*`.',
        'the column named label, class, target or y',
      ),
    ),
  group: column
    .optional()
    .meta(
      about(
        'Subject column',
        'The column or array that says who each sample is from, so that nobody is both trained on and scored. Set it if it was not found.',
        'found by its name, or else by its values',
      ),
    ),
  ignore: z
    .array(column)
    .max(1000)
    .optional()
    .meta(
      about(
        'Columns to ignore',
        'Columns or channels to hide from the model. List any that would give the label away, or that new data will not have.',
      ),
    ),
  channels: whole(1, 65_536)
    .optional()
    .meta(
      about(
        'Channels in a row',
        'How many channels lie one after another in each row of a table. Set it if the names of the columns do not show that.',
        'from the names of the columns, or else 1',
      ),
    ),
  decimal: choice(
    {
      point: 'Reads 1.234 as a little over one, and 1,234 as over a thousand.',
      comma: 'Reads 1,234 as a little over one, and 1.234 as over a thousand.',
    },
    'Decimal mark',
    'Whether a table writes one and a half as 1.5 or as 1,5. Set it if numbers such as 1,234 could be read either way.',
    'judged from the numbers',
  ),
  layout: choice(
    LAYOUTS,
    'Layout',
    'What one row of a table stands for. Set it if the samples that were found are not the ones you meant.',
    'judged from the header',
  ),
  array: name
    .optional()
    .meta(
      about(
        'Array',
        'The array of a MAT, HDF5 or .npz file that holds the signals or images; for volumes, several as `a, b`. Set it if the file has more than one.',
        'the one named signals, x, data or raw, or the large one that the labels fit',
      ),
    ),
  axes: name
    .optional()
    .meta(
      about(
        'Axes',
        "The array's axes in order, as in `channels,time,samples`; images have `height` and `width`. Set it if they were mixed up.",
        'the samples are where the labels fit, and time is the longest of the rest',
      ),
    ),
  sheet: column
    .optional()
    .meta(
      about(
        'Sheet',
        'The sheet of an Excel workbook to read, by name or position from 1. Set it if more than one holds a table.',
        'the only one that holds a table',
      ),
    ),
}
