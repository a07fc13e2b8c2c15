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
        'The class that you want to detect, which sensitivity, specificity and the threshold refer to. Set it if the wrong class was taken for the cases.',
        'with two classes, the one whose name is least like "control"; with more, each in turn',
      ),
    ),
  unit: choice(
    {
      subject: 'Each subject counts once, by the mean of the predictions for their samples.',
      recording: 'Each recording counts once, by the mean of the predictions for its samples.',
      sample: 'Each sample, such as a window or a trial, counts once.',
    },
    'Score each',
    'Whether the leading score, and any threshold, counts subjects, recordings or single samples. Choose the level at which you will make decisions.',
    'subject if each has one label, otherwise sample',
  ),
  threshold: choice(
    {
      youden: "Maximises sensitivity plus specificity (Youden's index) within the training data.",
      sensitivity: 'Takes the highest threshold that reaches the wanted sensitivity within the training data.',
      fixed: 'Uses a probability that you give.',
    },
    'Threshold',
    'How the probability is chosen from which a case counts as positive. Set it if a missed case and a false alarm are not equally costly.',
    'the likeliest class is predicted; youden for the verdicts on subjects, if one of two classes is rare',
  ),
  thresholdFor: choice(
    {
      all: 'It decides single samples, and also subjects and recordings.',
      verdicts: 'It decides only subjects and recordings. A single sample gets its likeliest class.',
    },
    'Threshold applies to',
    "What the threshold decides. One that suits the mean over a subject's samples is often too low for a single sample, so choose verdicts if you report both.",
    'all',
  ),
  sensitivity: z
    .number()
    .positive()
    .max(1)
    .optional()
    .meta(
      about(
        'Wanted sensitivity',
        'The share of positive cases that the threshold should catch. Raise it to miss fewer, at the cost of more false alarms.',
        String(USUAL_SENSITIVITY),
      ),
    ),
  cutoff: z
    .number()
    .min(0)
    .max(1)
    .optional()
    .meta(
      about(
        'Fixed threshold',
        'The probability from which a case counts as positive. Choose it before you see any held-out score, or the result will be optimistic.',
      ),
    ),
})

export type ScoreSettings = z.output<typeof score>

export const isForVerdicts = (own?: Pick<ScoreSettings, 'thresholdFor'>): boolean => own?.thresholdFor === 'verdicts'
