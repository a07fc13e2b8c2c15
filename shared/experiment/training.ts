// The sections of the schema that control the training loop.
import { z } from 'zod'
import { mapValues } from '../arrays'
import { METRICS } from '../scores/metrics'
import { OPTIMIZERS, SCHEDULES, SELECTIONS } from './catalogue'
import { about, choice, forNetworks, interval, networkChoice, pathSchema, patterns, whole } from './fields'

const metricChoices = mapValues(METRICS, ({ title, better }) => `${title}; ${better} is better.`)

export const limits = {
  epochs: whole(1, 1_000_000)
    .optional()
    .meta(
      about(
        'Epochs',
        'Passes over the training part.',
        'enough for 300 steps, from 20 to 200; 20 for suggest; no limit when steps is given',
      ),
    ),
  steps: whole(1, 1_000_000_000)
    .optional()
    .meta(
      about(
        'Step limit',
        'A limit in steps. Training ends at whichever limit comes first.',
        'none; for segment 600, or 5,000 on a GPU',
      ),
    ),
  minutes: z
    .number()
    .positive()
    .max(1_000_000)
    .optional()
    .meta(about('Time limit', "A limit in minutes for each fold, beside a network's in epochs or steps.")),
}

export const train = z.strictObject({
  ...limits,
  batch: whole(1, 1_000_000)
    .optional()
    .meta(
      about(
        'Batch size',
        'The most samples in one step. An epoch is divided evenly, so no batch is much smaller.',
        '64, or 16 under 1,000 samples; 2 for segment; 32 for suggest',
      ),
    ),
  optimizer: networkChoice(OPTIMIZERS, 'adam', 'Optimiser', 'The update rule.'),
  lr: z
    .number()
    .positive()
    .max(1000)
    .optional()
    .meta(
      about('Learning rate', 'The step size, before any schedule.', '0.001; 0.01 for sgd and adagrad, 1 for adadelta'),
    ),
  momentum: z
    .number()
    .min(0)
    .lt(1)
    .optional()
    .meta(about('Momentum', 'How much of the last update carries on.', '0.9')),
  beta1: z
    .number()
    .min(0)
    .lt(1)
    .optional()
    .meta(about("Adam's momentum", 'How much of the mean gradient carries on.', '0.9; 0.5 for adapt')),
  weightDecay: z
    .number()
    .min(0)
    .max(100)
    .optional()
    .meta(about('Weight decay', 'Pulls every weight towards zero.', '0; 0.01 for adamw')),
  clip: z
    .number()
    .positive()
    .max(1e12)
    .optional()
    .meta(
      about(
        'Clip gradients at',
        'Scales the gradients down when their norm, over all weights, is above this.',
        'none; 1 for suggest',
      ),
    ),
  classWeights: z
    .boolean()
    .default(false)
    .meta(about('Class weights', 'Weight each class by how rare it is in the training part.')),
  select: networkChoice(SELECTIONS, 'validation', 'Weights to score', 'Which weights meet the held-out data.'),
  statistics: choice(
    {
      remeasured: 'Measured afresh on training batches, under the very weights that are scored.',
      running: 'The running means of training, which trail the weights.',
    },
    'Batch-norm statistics',
    'Those with which weights are validated, scored and exported.',
    'remeasured',
  ),
  metric: networkChoice(
    metricChoices,
    'loss',
    'Watched metric',
    'The validation score that selection, early stopping and a plateau go by.',
  ),
  patience: whole(1, 1_000_000)
    .optional()
    .meta(
      about('Stop early after', 'Ends a fold after this many checks in a row without a gain in the watched score.'),
    ),
  threshold: z
    .number()
    .min(0)
    .max(1e6)
    .optional()
    .meta(about('Least gain', 'A gain counts for early stopping only if it is larger than this.', '0')),
  validateEvery: interval(
    'Validate every',
    'How often the inner split is scored. Giving it sets an inner split aside.',
    '1 epoch',
  ),
  validationBatches: whole(1, 1_000_000)
    .optional()
    .meta(
      about('Validation batches', 'Validates on only this many batches, of the same random samples each time.', 'all'),
    ),
  logEvery: interval('Log every', 'A point of the step curves is the mean over this long.').meta(forNetworks('1 step')),
  maxSkips: whole(1, 1_000_000)
    .optional()
    .meta(forNetworks(20))
    .meta(about('Skips allowed', 'A fold fails as diverged after this many steps in a row that are not finite.')),
})

export const schedule = z.strictObject({
  name: networkChoice(SCHEDULES, 'constant', 'Schedule', 'How the learning rate changes.'),
  factor: z
    .number()
    .positive()
    .lt(1)
    .optional()
    .meta(about('Factor', 'What the learning rate is multiplied by.', '0.5')),
  every: interval('Lower every', 'The time between two cuts.', '10 epochs'),
  at: z
    .array(whole(1, 1_000_000))
    .min(1)
    .max(1000)
    .optional()
    .meta(about('Lower after epochs', 'The epochs after which there is a cut.')),
  warmup: interval('Warm-up', 'How long the learning rate takes to rise to its full value.'),
  patience: whole(0, 1_000_000)
    .optional()
    .meta(
      about('Plateau patience', 'Checks without a relative gain of 0.0001 that are borne; the next one cuts.', '5'),
    ),
  minLr: z
    .number()
    .min(0)
    .max(1000)
    .optional()
    .meta(about('Lowest learning rate', 'Where the learning rate stops falling.', '0')),
})

export const checkpoints = z.strictObject({
  minutes: z
    .number()
    .positive()
    .max(100_000)
    .optional()
    .meta(forNetworks(2))
    .meta(about('Save at least every', 'Minutes between checkpoints. One is also saved at a stop and at the end.')),
  every: interval('Also save every', 'Checkpoints at fixed steps, besides those by the clock.'),
  keep: whole(1, 10_000)
    .optional()
    .meta(forNetworks(2))
    .meta(about('Checkpoints to keep', "How many of a fold's newest stay, besides its best and any pinned ones.")),
})

export const warmStart = z.strictObject({
  from: pathSchema
    .optional()
    .meta(about('Start from', "A run's id, or a .safetensors file, to take starting weights from.")),
  fold: whole(0, 999)
    .optional()
    .meta(
      about(
        'Source fold',
        'The fold of that run, from 0, whose weights every fold takes.',
        'one that has not seen what the fold scores',
      ),
    ),
  include: patterns('Load only', 'Names of layers or weights to load; `*` stands for any text.', 'all'),
  exclude: patterns('Do not load', 'Names of layers or weights that keep their random start.'),
  freeze: patterns('Freeze', 'Names of layers or weights that training leaves as they are.'),
})

export const diagnostics = z.strictObject({
  every: interval(
    'Histograms every',
    'How often a histogram and the norm of each weight and of its gradient are recorded.',
    'never',
  ),
})
