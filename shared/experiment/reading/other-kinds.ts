// The settings that say how pictures, volumes and conversations are read.
import { z } from 'zod'
import { WORD_RULES } from '../../samples/conversations'
import { about, choice, whole } from '../fields'
import { millimetres, sides } from '../segmenting'
import { column, name } from './names'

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
