// The settings of the task suggest.
import { z } from 'zod'
import { about, choice, whole } from './fields'

export const text = z.strictObject({
  vocabulary: whole(1, 200_000)
    .optional()
    .meta(about('Vocabulary', 'The most words that a model knows: the commonest of its training part.', '10,000')),
  minCount: whole(1, 1_000_000)
    .optional()
    .meta(about('Least count', 'A word that the training part has less often is unknown.', '2')),
  maxWords: whole(1, 1000)
    .optional()
    .meta(about('Words a turn', 'A longer turn loses its end.', '100')),
  maxTokens: whole(4, 2000)
    .optional()
    .meta(about('Tokens a conversation', 'A longer one loses its last turns, but keeps two.', '400')),
})

const CELLS = { gated: 'With reset and update gates; the reset acts before the product.', plain: 'One tanh layer.' }
const size = (...words: Parameters<typeof about>): z.ZodOptional<z.ZodInt> =>
  whole(1, 2048)
    .optional()
    .meta(about(...words))

export const ofTextModels = {
  embedding: size('Embedding size', 'Values for each word.', '64; 256 on a GPU'),
  units: size('State size', 'Of the turn encoder and the decoder, or of the flat model.', '128; 512 on a GPU'),
  cell: choice(CELLS, 'Cell', 'Of the turn encoder and the decoder, or of the flat model.', 'gated'),
  output: choice(
    {
      deep: 'From the state and the last word, with no activation.',
      maxout: 'The same at twice the width, keeping the larger of each pair.',
      shallow: 'From the state alone.',
    },
    'Output layer',
    "What the next word's scores are made from.",
    'deep',
  ),
}

export const ofHred = {
  contextUnits: size('Context size', 'Of the encoder that reads turn after turn.', '128; 1,024 on a GPU'),
  contextCell: choice(CELLS, 'Context cell', 'Of that encoder.', 'gated'),
  context: choice(
    { first: "It only sets the decoder's first state.", all: 'It also enters every step and the output.' },
    'Use of the context',
    'Where the decoder gets it.',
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
