// The section of the schema that controls the training loop.
import { z } from 'zod'
import { METRIC_MEANINGS } from '../../scores/meanings'
import { OPTIMIZERS, SELECTIONS } from '../catalogue'
import { about, choice, forNetworks, interval, networkChoice, whole } from '../fields'

export const limits = {
  epochs: whole(1, 1_000_000)
    .optional()
    .meta(
      about(
        'Epochs',
        'How many times a network goes through the training data. Raise it if the validation score is still improving at the end.',
        'from 20 to 200, enough for 300 steps; 20 for suggest; no limit if steps are given',
      ),
    ),
  steps: whole(1, 1_000_000_000)
    .optional()
    .meta(
      about(
        'Step limit',
        'Ends training after this many batches, unless another limit comes first. Raise it if the validation score is still improving at the end.',
        'none; for segment 600, or 5,000 on a GPU',
      ),
    ),
  minutes: z
    .number()
    .positive()
    .max(1_000_000)
    .optional()
    .meta(
      about(
        'Time limit',
        'The most minutes that each fold may train; a blend leaves out the models that would not fit in. Set it to get an answer sooner.',
      ),
    ),
}

export const train = z.strictObject({
  ...limits,
  batch: whole(1, 1_000_000)
    .optional()
    .meta(
      about(
        'Batch size',
        'The most samples that the network learns from in one step. Lower it if memory runs out.',
        '64, or 16 under 1,000 samples; 2 for segment; 32 for suggest',
      ),
    ),
  optimizer: networkChoice(
    OPTIMIZERS,
    'adam',
    'Optimiser',
    "The method that updates the network's weights after each batch. Keep adam unless you are following a published recipe.",
  ),
  lr: z
    .number()
    .positive()
    .max(1000)
    .optional()
    .meta(
      about(
        'Learning rate',
        'How far the weights move at each step. Lower it if the loss jumps about or diverges, and raise it if the loss barely falls.',
        '0.001; 0.01 for sgd and adagrad, 1 for adadelta',
      ),
    ),
  momentum: z
    .number()
    .min(0)
    .lt(1)
    .optional()
    .meta(
      about(
        'Momentum',
        'The share of the last update that carries over into the next. Lower it if the loss swings up and down.',
        '0.9',
      ),
    ),
  beta1: z
    .number()
    .min(0)
    .lt(1)
    .optional()
    .meta(
      about(
        "Adam's momentum",
        'How strongly Adam smooths the gradient over recent steps, known as beta 1. Lower it if training is unstable.',
        '0.9; 0.5 for adapt',
      ),
    ),
  weightDecay: z
    .number()
    .min(0)
    .max(100)
    .optional()
    .meta(
      about(
        'Weight decay',
        'Pulls every weight towards zero, which keeps the network simple. Raise it if training scores are far better than validation scores.',
        '0; 0.01 for adamw',
      ),
    ),
  clip: z
    .number()
    .positive()
    .max(1e12)
    .optional()
    .meta(
      about(
        'Gradient limit',
        'Scales down any gradient whose overall norm is larger than this. Try 1 if the loss has sudden spikes.',
        'none; 1 for suggest',
      ),
    ),
  classWeights: z
    .boolean()
    .default(false)
    .meta(
      about(
        'Class weights',
        'Makes rare classes count as much as common ones in training. Turn it on if the model neglects a rare class that matters to you.',
      ),
    ),
  select: networkChoice(
    SELECTIONS,
    'validation',
    'Weights to score',
    'Which moment of training gives the model that is scored and exported. Choose last if you cannot spare any data for validation.',
  ),
  statistics: choice(
    {
      remeasured: 'Measures them again on training data, with the very weights that are scored.',
      running: 'Uses the running averages kept during training, which lag behind the weights.',
    },
    'Batch-norm statistics',
    'Where batch-normalisation layers get their means and variances for scoring. Choose running only to match what PyTorch or Keras does.',
    'remeasured',
  ),
  metric: networkChoice(
    METRIC_MEANINGS,
    'loss',
    'Watched metric',
    'The validation score that picks the best epoch, stops training early and detects a plateau. Change it to favour the score that you will report.',
  ),
  patience: whole(1, 1_000_000)
    .optional()
    .meta(
      about(
        'Early-stopping patience',
        'Stops training after this many checks in a row, usually epochs, without a better watched metric. Try 10 to save time on long runs.',
      ),
    ),
  threshold: z
    .number()
    .min(0)
    .max(1e6)
    .optional()
    .meta(
      about(
        'Smallest improvement',
        'Early stopping ignores gains in the watched metric of this size or less. Raise it if tiny gains keep training going.',
        '0',
      ),
    ),
  validateEvery: interval(
    'Validation interval',
    'How often the network is checked on validation data, as in `2 epochs` or `100 steps`. Lengthen it if the checks slow training down.',
    '1 epoch',
  ),
  validationBatches: whole(1, 1_000_000)
    .optional()
    .meta(
      about(
        'Validation batches',
        'Checks the network on only this many batches of validation data, the same ones each time. Set it if validation takes too long.',
        'all',
      ),
    ),
  logEvery: interval(
    'Curve interval',
    'How much training is averaged into each point of the curves, as in `10 steps`. Lengthen it for smoother curves on long runs.',
  ).meta(forNetworks('1 step')),
  maxSkips: whole(1, 1_000_000)
    .optional()
    .meta(forNetworks(20))
    .meta(
      about(
        'Skipped steps allowed',
        'A step that gives NaN or infinity is skipped, and this many in a row fail the fold. Try a lower learning rate before you raise it.',
      ),
    ),
})
