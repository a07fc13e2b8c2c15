// The settings that say how a dataset's files are read.
import { z } from 'zod'
import { keysOf } from '../arrays'
import { LIMITS } from '../limits'
import { WORD_RULES } from '../samples/conversations'
import { ROLES } from '../samples/roles'
import { about, choice, pathSchema, whole } from './fields'
import { millimetres, sides } from './segmenting'

const name = z.string().min(1).max(LIMITS.labelLength)
const column = z.union([name, whole(1, LIMITS.valuesPerSample)])
const seconds = z.number().positive().max(1e7)

export const LENGTH_RULES = {
  pad: 'Extends a shorter sample with its last value, or sound with silence.',
  resample: 'Stretches or squeezes each sample to the common length.',
  cut: 'Cuts the end off a longer sample.',
  refuse: 'Stops with an error if the lengths differ.',
} as const
export type LengthRule = keyof typeof LENGTH_RULES

const MISSING_RULES = {
  interpolate: 'Bridges a gap with a straight line. A gap at either end takes the nearest value.',
  zero: 'Puts 0 in place of each missing value.',
  drop: 'Leaves out every sample that has a missing value.',
  refuse: 'Stops with an error at the first missing value.',
} as const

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

export const ofRecordings = {
  window: seconds
    .optional()
    .meta(
      about(
        'Window',
        'Cuts continuous recordings into samples of this many seconds. Choose the length of one trial or scored epoch, such as 30 for sleep.',
      ),
    ),
  stride: seconds
    .optional()
    .meta(
      about(
        'Stride',
        "The seconds from the start of one window to the start of the next. Set it below the window's length for more, overlapping samples.",
        "the window's length",
      ),
    ),
  offset: z
    .number()
    .min(-1e7)
    .max(1e7)
    .optional()
    .meta(
      about(
        'Offset',
        "The seconds from an event's onset to the start of its first window. Use 0.5 to skip a reaction time, or a negative number to start before it.",
        '0',
      ),
    ),
  rate: z
    .number()
    .positive()
    .max(1e12)
    .optional()
    .meta(
      about(
        'Sampling rate',
        'The points per second, in Hz. Give it if the files do not say, or give a lower rate to resample recordings and train faster.',
        'what the files say; the lowest if they differ',
      ),
    ),
  pick: z
    .array(column)
    .min(1)
    .max(65_536)
    .optional()
    .meta(
      about(
        'Channels to use',
        'The channels that the model sees, by name or position from 1. List them to leave out noisy or irrelevant ones.',
        'all',
      ),
    ),
  annotations: pathSchema
    .optional()
    .meta(
      about(
        'Annotations',
        'An EDF+ file, or a table of onset, duration and label, with the events of one recording. Set it if they are kept in another place.',
        "the recording's own, or those in a file beside it",
      ),
    ),
  files: name
    .optional()
    .meta(
      about(
        'Files to use',
        'Reads only the files with all these words in their paths, as in `ses-1 task-rest`; commas separate alternatives. Use it to take part of a folder.',
        'all',
      ),
    ),
  subject: name
    .optional()
    .meta(
      about(
        'Subject pattern',
        "Where the subject stands in a file's name, as in `sub-{subject}_*`; `*` is any text and `?` one character. Set it if the subjects were misread.",
        'found in the names of folders and files',
      ),
    ),
}

export const ofImages = {
  imageSize: z
    .array(whole(1, 4096))
    .min(1)
    .max(2)
    .optional()
    .meta(
      about(
        'Image size',
        'The height and width, in pixels, that every picture is resized to. Raise it if fine detail matters, or lower it to train faster.',
        'from the pictures',
      ),
    ),
}

export const ofVolumes = {
  series: name
    .optional()
    .meta(
      about(
        'Series',
        'The DICOM series to read, by its number or by words from its description. Set it if a patient has several.',
        "each patient's only one",
      ),
    ),
  weights: name
    .optional()
    .meta(
      about(
        'Weight map',
        'The HDF5 array that says how much each voxel counts in training. Set it if you have one under another name than `weight`.',
        'the one named weight, if any',
      ),
    ),
  voxelSize: sides(millimetres).meta(
    about(
      'Voxel size',
      'The depth, height and width of a voxel, in mm. Set it if the files give no size or a wrong one, since distances in the scores depend on it.',
      'from the files',
    ),
  ),
}

export const ofConversations = {
  conversation: column
    .optional()
    .meta(
      about(
        'Conversation column',
        'The column that says which conversation a turn belongs to. Set it if that column has an unusual name.',
        'the one named conversation, dialogue or session',
      ),
    ),
  text: column
    .optional()
    .meta(
      about(
        'Text column',
        'The column with the text of a turn or, in JSON Lines, the key that holds the turns. Set it if that has an unusual name.',
        'the one named text, utterance, message or query',
      ),
    ),
  words: choice(
    WORD_RULES,
    'Split into words',
    'How text is divided into the words that the model reads. Choose spaces if you have already tokenised it.',
    'spaces for .ses files, otherwise punctuation',
  ),
  case: choice(
    { keep: 'Counts "Apple" and "apple" as two words.', lower: 'Puts all text in lower case.' },
    'Letter case',
    'Whether capital letters make a different word. Keep them if they carry meaning, as in names or codes.',
    'keep for .ses files, otherwise lower',
  ),
}

export const ofMeaning = {
  roles: z
    .record(z.string().min(1).max(1000), z.enum(keysOf(ROLES)))
    .refine((map) => Object.keys(map).length <= 10_000, 'a section of up to 10,000 entries')
    .optional()
    .meta({
      ...about(
        'Roles',
        'Says what a column, channel or folder stands for, as in `age=signal, code=subject`. Use it to correct a role that was guessed wrongly.',
        'from the format, the names and the values',
      ),
      kind: 'map',
    }),
  exactNames: z
    .boolean()
    .optional()
    .meta(
      about(
        'Exact names',
        'Stops similar names, such as S1 and s-01, and subjects with copied samples from being merged. Turn it on if they really are different.',
      ),
    ),
  literal: z
    .boolean()
    .optional()
    .meta(
      about(
        'Read literally',
        'Turns off all guessing from paths and values, and all conversion of units, rates and orientations. Use it for files that you have prepared exactly.',
      ),
    ),
}

export const ofAnyData = {
  labelMap: z
    .record(name, z.union([name, z.number()]))
    .refine((map) => Object.keys(map).length <= 10_000, 'a section of up to 10,000 entries')
    .optional()
    .meta({
      ...about(
        'Label map',
        'Renames labels, as in `N3=deep, N4=deep`, and leaves out samples whose label is not listed. Use it to merge classes or to keep only some.',
      ),
      kind: 'map',
    }),
  unlabelled: z
    .boolean()
    .optional()
    .meta(
      about(
        'Without labels',
        'Accepts samples that have no label, instead of stopping with an error. Turn it on to look at data that has not been labelled yet.',
      ),
    ),
  missing: choice(
    MISSING_RULES,
    'Missing values',
    'What is done about gaps in the data. Choose drop if a filled-in value could mislead the model.',
    'interpolate',
  ),
  lengths: choice(
    LENGTH_RULES,
    'Unequal lengths',
    'How samples of different lengths are brought to one length. Choose resample if the shape of a signal matters more than its speed.',
    'pad',
  ),
  length: whole(1, LIMITS.valuesPerSample)
    .optional()
    .meta(
      about(
        'Common length',
        'The number of points that every sample is brought to. Set it if a few very long samples would make all the others mostly padding.',
        'that of the longest sample; with cut, of the shortest',
      ),
    ),
}
