// The section of the schema that changes the learning rate.
import { z } from 'zod'
import { SCHEDULES } from '../catalogue'
import { about, interval, networkChoice, whole } from '../fields'

export const schedule = z.strictObject({
  name: networkChoice(
    SCHEDULES,
    'constant',
    'Schedule',
    'How the learning rate changes during training. Try cosine if the loss is still noisy at the end.',
  ),
  factor: z
    .number()
    .positive()
    .lt(1)
    .optional()
    .meta(
      about(
        'Rate factor',
        'What the learning rate is multiplied by each time it is lowered. Use a smaller number, such as 0.1, for sharper drops.',
        '0.5',
      ),
    ),
  every: interval(
    'Interval between drops',
    'How often the learning rate is lowered, as in `10 epochs` or `500 steps`. Lengthen it for longer runs.',
    '10 epochs',
  ),
  at: z
    .array(whole(1, 1_000_000))
    .min(1)
    .max(1000)
    .optional()
    .meta(
      about(
        'Epochs of the drops',
        'The epochs after which the learning rate is lowered, as in `30, 60`. Choose those at which the loss tends to level off.',
      ),
    ),
  warmup: interval(
    'Warm-up',
    'How long the learning rate takes to rise to its full value, as in `5 epochs`. Set it if training is unstable at the start.',
  ),
  patience: whole(0, 1_000_000)
    .optional()
    .meta(
      about(
        'Plateau patience',
        'How many checks without improvement are tolerated before the next one lowers the learning rate. Raise it if the watched metric is noisy.',
        '5',
      ),
    ),
  minLr: z
    .number()
    .min(0)
    .max(1000)
    .optional()
    .meta(
      about(
        'Lowest learning rate',
        'The schedule never takes the learning rate below this. Raise it if learning stalls well before the end.',
        '0',
      ),
    ),
})
