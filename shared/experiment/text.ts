// The settings of the task suggest.
import { z } from 'zod'
import { about, choice, whole } from './fields'

export const text = z.strictObject({
  vocabulary: whole(1, 200_000)
    .optional()
    .meta(
      about(
        'Vocabulary',
        'How many of the commonest words the model knows; all others count as unknown. Raise it if many of your words are unknown.',
        '10,000',
      ),
    ),
  minCount: whole(1, 1_000_000)
    .optional()
    .meta(
      about(
        'Minimum word count',
        'A word must occur this often in the training data to be known. Raise it to leave out typing errors and rare names.',
        '2',
      ),
    ),
  maxWords: whole(1, 1000)
    .optional()
    .meta(
      about(
        'Words per turn',
        'A turn with more words than this loses its end. Raise it if you are warned that many turns are cut.',
        '100',
      ),
    ),
  maxTokens: whole(4, 2000)
    .optional()
    .meta(
      about(
        'Tokens per conversation',
        'A conversation with more words and turn endings than this loses its last turns, but keeps two. Lower it if memory runs out.',
        '400',
      ),
    ),
})

const CELLS = {
  gated: 'A gated recurrent unit (GRU), which can remember over many steps.',
  plain: 'A simple recurrent layer with tanh, which is smaller but forgets sooner.',
}
const size = (...words: Parameters<typeof about>): z.ZodOptional<z.ZodInt> =>
  whole(1, 2048)
    .optional()
    .meta(about(...words))

export const ofTextModels = {
  embedding: size(
    'Embedding size',
    'How many numbers stand for each word. Raise it for a large vocabulary with plenty of text.',
    '64; 256 on a GPU',
  ),
  units: size(
    'State size',
    "The size of the network's memory as it reads and writes words. Raise it if you have plenty of text, or lower it to train faster.",
    '128; 512 on a GPU',
  ),
  cell: choice(
    CELLS,
    'Cell',
    'The kind of recurrent layer that reads and writes words. Keep gated unless you want a simpler baseline.',
    'gated',
  ),
  output: choice(
    {
      deep: 'Adds a linear layer that combines the memory with the last word.',
      maxout: 'Adds a layer like deep at twice the width, and keeps the larger of each pair of values.',
      shallow: 'Predicts straight from the memory, with no layer between.',
    },
    'Output layer',
    'How the network turns its memory into a choice of the next word. Change it to match a published model.',
    'deep',
  ),
}

export const ofHred = {
  contextUnits: size(
    'Context size',
    "The size of the network's memory of earlier turns. Raise it if conversations are long and you have many of them.",
    '128; 1,024 on a GPU',
  ),
  contextCell: choice(
    CELLS,
    'Context cell',
    'The kind of recurrent layer that remembers earlier turns. Keep gated unless you want a simpler baseline.',
    'gated',
  ),
  context: choice(
    {
      first: 'Consults earlier turns once, before the first word of the reply.',
      all: 'Consults earlier turns again at every word of the reply.',
    },
    'Use of the context',
    'When the memory of earlier turns is consulted while a reply is written. Try all if long replies drift off the topic.',
    'first',
  ),
}

export const USUAL_TEXT = { vocabulary: 10_000, minCount: 2, maxWords: 100, maxTokens: 400 }

export const textDefaults = (train: { steps?: number }, hasGpu: boolean): Record<string, unknown> => ({
  ...Object.fromEntries(Object.entries(USUAL_TEXT).map(([key, value]) => [`text.${key}`, value])),
  'model.embedding': hasGpu ? 256 : 64,
  'model.units': hasGpu ? 512 : 128,
  'model.contextUnits': hasGpu ? 1024 : 128,
  'model.cell': 'gated',
  'model.contextCell': 'gated',
  'model.context': 'first',
  'model.output': 'deep',
  'preprocess.normalize': 'none',
  'train.epochs': train.steps === undefined ? 20 : undefined,
  'train.batch': 32,
  'train.clip': 1,
})
