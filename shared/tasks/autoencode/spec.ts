import { loss } from '../../scores/metric'
import { columnsOf } from '../../scores/predictions'
import { countOf } from '../../scores/scores'
import { SIGNAL_SETTINGS, type TaskSpec } from '../spec'

export const autoencode = {
  description:
    'Compresses each sample into a few numbers and rebuilds it, to explore data or find odd samples. It needs no labels.',
  dataset: 'signals',
  learns: 'nothing',
  takesUnlabelled: true,
  models: ['autoencoder', 'custom'],
  settings: [...SIGNAL_SETTINGS, 'model.codeSize'],
  metrics: { mse: { ...loss, title: 'Mean squared error', shortTitle: 'MSE', isMain: true }, loss },
  // Its error is its loss.
  validationCurves: [],
  changesTheScore: /^preprocess\./,
  outputs: ['code', 'reconstruction', 'mse'],
  // Each fold has a code of its own.
  canBeAveraged: false,
  savedOutputs: ['mse', 'code'],
  savesWidth: (width) => width > 1,
  tabulate: ({ count, outputs }) => ({ count, outputs: 1, columns: { loss: columnsOf(outputs, count, 0) } }),
  totals: {
    of: () => ({}),
    expand: (scores) => ({
      rows: { count: 1, outputs: 1, columns: { loss: Float64Array.of(scores.loss ?? NaN) } },
      weights: [countOf(scores)],
    }),
    fit: () => true,
  },
} satisfies TaskSpec
