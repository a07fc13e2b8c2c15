// The section of the schema that says how samples are divided.
import { z } from 'zod'
import { LIMITS } from '../limits'
import { SPLIT_METHODS } from './catalogue'
import { about, choice, pathSchema, seed, whole } from './fields'

export const split = z.strictObject({
  by: choice(
    SPLIT_METHODS,
    'Split by',
    'What is kept apart between training and scoring, which decides whom the score holds for. Change it to ask about new sessions, sites or times.',
    'group if there are subjects; related or blocks if samples are related; otherwise stratified',
  ),
  folds: whole(1, LIMITS.folds)
    .optional()
    .meta(
      about(
        'Folds',
        'How many parts the data is divided into, each scored by a model trained on the rest. Use 1 for a single quick split, usually of 80% to 20%.',
        '5, or as many as the data allows',
      ),
    ),
  repeats: whole(1, LIMITS.folds)
    .default(1)
    .meta(
      about(
        'Repeats',
        'How many times the whole cross-validation is done, with new folds and starting weights. Raise it for a steadier score on a small dataset.',
      ),
    ),
  validation: z
    .number()
    .min(0)
    .max(0.9)
    .default(0.15)
    .meta(
      about(
        'Validation share',
        'The share of the training data that is set aside to choose the best epoch, threshold or trial. Raise it if those choices are erratic.',
      ),
    ),
  cuts: z
    .array(whole(0, LIMITS.samples))
    .max(LIMITS.folds)
    .optional()
    .meta(
      about(
        'Cuts',
        'The sample numbers, from 0, at which a new block starts when you split by cuts. Give them if the file holds known blocks in order.',
        'those in index.npy',
      ),
    ),
  file: pathSchema
    .optional()
    .meta(
      about(
        'Split file',
        'A CSV file with the columns sample, repeat, fold and role, read when you split by file. Use it to repeat the folds of another study.',
      ),
    ),
  column: z
    .string()
    .min(1)
    .max(LIMITS.labelLength)
    .optional()
    .meta(
      about(
        'Split column',
        'The column whose values are held out in turn, such as the site. For the other designs, name the one that gives sessions, time or runs.',
      ),
    ),
  holdOut: z
    .preprocess(
      (given) => (typeof given === 'string' || typeof given === 'number' ? [given] : given),
      z
        .array(z.union([z.string().min(1).max(LIMITS.labelLength), z.number()]))
        .min(1)
        .max(LIMITS.folds),
    )
    .optional()
    .meta(
      about(
        'Hold out',
        'The sessions, or values of the split column, to score after training on the others. Set it to test on one only, such as the last session.',
        'each in turn',
      ),
    ),
  perSubject: z
    .boolean()
    .optional()
    .meta(
      about(
        'A model for each subject',
        "Trains a separate model on each person's own data when you split by session or time. Turn it on if each user will get a personal model.",
      ),
    ),
  allowLeaks: z
    .boolean()
    .optional()
    .meta(
      about(
        'Allow leaks',
        "Also trains on samples that overlap or copy scored ones, and on the test set's subjects. Use it only to reproduce a protocol: the score is marked leaky.",
      ),
    ),
  seed: seed
    .default(0)
    .meta(
      about(
        'Split seed',
        'Fixes which samples go into which fold. Keep it the same in runs that you want to compare fold by fold.',
      ),
    ),
})
