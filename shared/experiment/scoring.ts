// The section of the schema that says what is detected, in whom, and from which probability.
import { z } from 'zod'
import { LIMITS } from '../limits'
import { about, choice } from './fields'

export const USUAL_SENSITIVITY = 0.9

export const score = z.strictObject({
  positive: z
    .preprocess(
      (given) => (typeof given === 'number' || typeof given === 'boolean' ? String(given) : given),
      z.string().min(1).max(LIMITS.labelLength),
    )
    .optional()
    .meta(
      about(
        'Positive class',
        'The class to be detected. Sensitivity, specificity, predictive values and a threshold are about it.',
        'of two classes, the one whose name is least like "control"; of more, each in turn',
      ),
    ),
  unit: choice(
    {
      subject: "Each subject counts once, by the mean of their samples' predictions.",
      recording: "Each recording counts once, by the mean of its samples' predictions.",
      sample: 'Each sample counts once.',
    },
    'Score each',
    'What the leading score counts, and what a threshold is chosen for.',
    'subject, where each has one label; else sample',
  ),
  threshold: choice(
    {
      youden: "The best sum of sensitivity and specificity (Youden's index), on the inner split.",
      sensitivity: 'The highest that reaches a wanted sensitivity on the inner split.',
      fixed: 'One that you give.',
    },
    'Threshold',
    'The probability from which the positive class is predicted.',
    'none: the likeliest class is predicted',
  ),
  sensitivity: z
    .number()
    .positive()
    .max(1)
    .optional()
    .meta(about('Wanted sensitivity', 'The share of the positive class to be found.', String(USUAL_SENSITIVITY))),
  cutoff: z
    .number()
    .min(0)
    .max(1)
    .optional()
    .meta(about('Fixed threshold', 'A probability. Choose it before you see any held-out score.')),
})

export type ScoreSettings = z.output<typeof score>
