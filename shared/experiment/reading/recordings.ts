// The settings that say how recordings and folders of files are read.
import { z } from 'zod'
import { about, pathSchema } from '../fields'
import { column, name } from './names'

const seconds = z.number().positive().max(1e7)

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
