// The section of the schema for the task adapt.
import { z } from 'zod'
import { about, choice, pathSchema } from './fields'

export const adapt = z.strictObject({
  target: pathSchema
    .optional()
    .meta(
      about(
        'Target set',
        'Data from the new subjects or device that the model should adapt to; labels are not needed. Set it if you have such data apart from the scored samples.',
        'the scored samples, without their labels',
      ),
    ),
  domains: choice(
    {
      two: 'Treats the training data as one domain and the target data as the other.',
      groups: 'Treats each subject, or other group, as a domain of its own.',
    },
    'Domains',
    'The sources of data that the network should learn to treat alike. Choose groups to remove the differences between all subjects.',
    'two',
  ),
  weight: z
    .number()
    .min(0)
    .max(1000)
    .optional()
    .meta(
      about(
        'Adaptation strength',
        'How hard the network is pushed to treat the domains alike. Lower it if the run scores worse than it does without adaptation.',
        '1',
      ),
    ),
  ramp: choice(
    {
      rising: 'Grows from 0 to full strength, as 2 / (1 + exp(−10 × progress)) − 1.',
      fixed: 'Uses the full strength from the first step.',
    },
    'Adaptation schedule',
    'Whether adaptation sets in gradually or at once. Keep it rising unless you are reproducing a protocol with a fixed strength.',
    'rising',
  ),
})
