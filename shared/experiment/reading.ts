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
  pad: 'A shorter sample keeps its last value to the end. Sound is padded with silence.',
  resample: 'Each sample is stretched to the common length.',
  cut: 'A longer sample loses its end.',
  refuse: 'Unequal lengths are an error.',
} as const
export type LengthRule = keyof typeof LENGTH_RULES

const MISSING_RULES = {
  interpolate: 'A gap is bridged by a straight line, and one at an end takes the nearest value.',
  zero: 'A missing value becomes 0.',
  drop: 'A sample with a missing value is left out.',
  refuse: 'A missing value is an error.',
} as const

const LAYOUTS = {
  rows: 'One sample a row.',
  long: 'One point in time a row, with a column that names the sample.',
  recording: 'One point in time a row, in one continuous recording.',
  manifest: 'One file a row, with its subject, and its label or annotations.',
} as const

export const ofTables = {
  header: choice(
    { yes: 'The first row names the columns.', no: 'The first row is a sample.' },
    'Header',
    'For a table: whether there is one.',
    'as it looks',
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
        'A column or an array, by its name or its position from 1; several, as `a, b`; a part of file names, as `{label}_*`; `folder`; or `triggers`.',
        'the column named label, class, target or y',
      ),
    ),
  group: column
    .optional()
    .meta(
      about(
        'Group column',
        'For tables and files of arrays: the one that names the subject.',
        'by its name, else by its values',
      ),
    ),
  ignore: z
    .array(column)
    .max(1000)
    .optional()
    .meta(about('Columns to ignore', 'Columns or channels that the model does not see.')),
  channels: whole(1, 65_536)
    .optional()
    .meta(
      about(
        'Channels in a row',
        'For a table: a row holds this many channels, one after the other.',
        'from the column names, else 1',
      ),
    ),
  decimal: choice(
    { point: '1.234 is a little over 1, and 1,234 is over a thousand.', comma: 'The other way round.' },
    'Decimal mark',
    'For tables. The other mark separates thousands.',
    'as the numbers show',
  ),
  layout: choice(LAYOUTS, 'Layout', 'For a table: what a row is.', 'as the header suggests'),
  array: name
    .optional()
    .meta(
      about(
        'Array',
        'For .npz, MAT and HDF5: the one that holds the signals or the image. For volumes, several with commas between.',
        'the one named signals, x, data or raw, or the large one that the labels fit',
      ),
    ),
  axes: name
    .optional()
    .meta(
      about(
        'Axes',
        "What the array's axes are, in the order of its shape, as in `channels,time,samples`. Images have height and width.",
        'the samples are where the labels fit, and time is the longest of the rest',
      ),
    ),
  sheet: column
    .optional()
    .meta(about('Sheet', 'For .xlsx: its name, or its position from 1.', 'the only one that holds a table')),
}

export const ofRecordings = {
  window: seconds.optional().meta(about('Window', 'Cuts recordings into samples of this many seconds.')),
  stride: seconds.optional().meta(about('Stride', "Seconds from one window's start to the next.", 'the window')),
  offset: z
    .number()
    .min(-1e7)
    .max(1e7)
    .optional()
    .meta(about('Offset', "Seconds from an annotation's onset to its first window.", '0')),
  rate: z
    .number()
    .positive()
    .max(1e12)
    .optional()
    .meta(
      about(
        'Sampling rate',
        'In Hz. A recording that states another is resampled to it.',
        "for recordings, the lowest among the files, by each one's fastest channel",
      ),
    ),
  pick: z
    .array(column)
    .min(1)
    .max(65_536)
    .optional()
    .meta(about('Channels to use', 'For recordings and folders of files: names, or positions from 1.', 'all')),
  annotations: pathSchema
    .optional()
    .meta(
      about(
        'Annotations',
        'For one recording: an EDF+ file, or a table of onset, duration and label.',
        'its own, or those in a file beside it',
      ),
    ),
  files: name
    .optional()
    .meta(
      about(
        'Files to use',
        'For a folder: only the files with all these words in their paths, as `ses-1 task-rest`. Commas separate alternatives.',
        'all',
      ),
    ),
  subject: name
    .optional()
    .meta(
      about(
        'Subject pattern',
        'Finds the subject in a file name, as in `sub-{subject}_*`. `?` is any one character.',
        'from the folders and names',
      ),
    ),
}

export const ofImages = {
  imageSize: z
    .array(whole(1, 4096))
    .min(1)
    .max(2)
    .optional()
    .meta(about('Image size', 'The height and width that every picture is brought to.', 'from the pictures')),
}

export const ofVolumes = {
  series: name
    .optional()
    .meta(about('Series', 'For DICOM: its number, or words from its description.', "each patient's only one")),
  weights: name
    .optional()
    .meta(about('Weight map', "For HDF5: the array with each voxel's weight.", 'the one named weight, if any')),
  voxelSize: sides(millimetres).meta(
    about('Voxel size', 'In mm: depth, height and width. Overrules what the files say.', 'from the files'),
  ),
}

export const ofConversations = {
  conversation: column
    .optional()
    .meta(
      about(
        'Conversation column',
        'For CSV: the one that says which a turn belongs to.',
        'the one named conversation, dialogue or session',
      ),
    ),
  text: column
    .optional()
    .meta(
      about(
        'Text column',
        "For CSV: the one with a turn's text. For JSON Lines: the key of the turns.",
        'the one named text, utterance, message or query',
      ),
    ),
  words: choice(WORD_RULES, 'Split into words', 'Where a turn is divided.', 'spaces for .ses, else punctuation'),
  case: choice(
    { keep: 'Capitals make another word.', lower: 'Everything is put in lower case.' },
    'Letter case',
    'Whether it counts.',
    'keep for .ses, else lower',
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
        `Of columns, channels and parts of paths, by the names that inspect shows, as \`age=signal, code=subject\`. A role is ${keysOf(ROLES).join(', ')}.`,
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
        'Keeps labels and subjects apart that differ in letter case or in a session, and subjects whose samples are copies.',
      ),
    ),
  literal: z
    .boolean()
    .optional()
    .meta(
      about(
        'Read literally',
        'Infers nothing from paths or values, and converts nothing: names, units, rates, orientations and the order of columns stay as they are.',
      ),
    ),
}

export const ofAnyData = {
  labelMap: z
    .record(name, z.union([name, z.number()]))
    .refine((map) => Object.keys(map).length <= 10_000, 'a section of up to 10,000 entries')
    .optional()
    .meta({
      ...about('Label map', 'Renames labels, as `from=to, from=to`. Samples with any other are left out.'),
      kind: 'map',
    }),
  unlabelled: z
    .boolean()
    .optional()
    .meta(about('Without labels', 'Lets samples lack a label. The task autoencode does this by itself.')),
  missing: choice(MISSING_RULES, 'Missing values', 'What becomes of them.', 'interpolate'),
  lengths: choice(LENGTH_RULES, 'Unequal lengths', 'How samples get one length.', 'pad'),
  length: whole(1, LIMITS.valuesPerSample)
    .optional()
    .meta(about('Common length', 'The points that every sample is brought to.', 'the longest; for cut, the shortest')),
}
