// The section of the schema that says how samples are divided.
import { z } from 'zod'
import { LIMITS } from '../limits'
import { SPLIT_METHODS } from './catalogue'
import { about, choice, pathSchema, seed, whole } from './fields'

export const split = z.strictObject({
  by: choice(
    SPLIT_METHODS,
    'Split by',
    'How samples are divided into folds.',
    'group where there are groups; related or blocks where samples are related; else stratified',
  ),
  folds: whole(1, LIMITS.folds)
    .optional()
    .meta(
      about(
        'Folds',
        '1 holds out 20%, or, with a fixed test set, trains on everything. Subjects with their own models get this many each.',
        '5, or as many as the groups, values, cuts or file allow',
      ),
    ),
  repeats: whole(1, LIMITS.folds)
    .default(1)
    .meta(about('Repeats', 'How often the whole cross-validation is done, with new folds and weights.')),
  validation: z
    .number()
    .min(0)
    .max(0.9)
    .default(0.15)
    .meta(
      about(
        'Inner validation share',
        'The share of each training part that is set aside, only when something is chosen on it.',
      ),
    ),
  cuts: z
    .array(whole(0, LIMITS.samples))
    .max(LIMITS.folds)
    .optional()
    .meta(about('Cuts', 'With `by: cuts`: the positions, from 0, at which a new block starts.', 'those in index.npy')),
  file: pathSchema.optional().meta(about('Split file', 'With `by: file`: a CSV of sample, repeat, fold and role.')),
  column: z
    .string()
    .min(1)
    .max(LIMITS.labelLength)
    .optional()
    .meta(about('Split column', 'The one to leave out; or that gives the sessions, the order of time or the runs.')),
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
        'With `by: session` or `column`: the values to score. The others are trained on.',
        'each in turn',
      ),
    ),
  perSubject: z
    .boolean()
    .optional()
    .meta(
      about('A model for each subject', 'With `by: session` or `time`. Otherwise one model learns from all subjects.'),
    ),
  allowLeaks: z
    .boolean()
    .optional()
    .meta(
      about(
        'Allow leaks',
        "Also trains on what overlaps or copies a scored sample, and on the fixed test set's subjects. The score is then marked.",
      ),
    ),
  seed: seed.default(0).meta(about('Split seed', 'Runs with the same data, split and split seed have the same folds.')),
})
