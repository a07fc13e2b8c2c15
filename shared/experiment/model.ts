// The section of the schema that names the model and gives its size.
import { z } from 'zod'
import { HEADS, LEARNERS, MEMBER_MODELS, MODELS } from './catalogue'
import { about, choice, forNetworks, someOf, whole } from './fields'
import { ofHred, ofTextModels } from './text'

export const model = z.strictObject({
  name: choice(
    MODELS,
    'Model',
    'The method that learns from your data. Leave it automatic unless you want to test one method in particular.',
    'auto for signals and tables, or fcn if a setting asks for a network; otherwise the network that suits the data and the task',
  ),
  members: someOf(
    MEMBER_MODELS,
    'Models in the blend',
    'The models whose predictions are combined. Choose fewer for a quicker run.',
    "those that suit the data's shape and size",
  ),
  learner: choice(
    LEARNERS,
    'Learner',
    'The method that predicts from the extracted features. Choose linear for a model that is quick and simple to describe.',
    'the one that does better within the training data',
  ),
  dropout: z
    .number()
    .min(0)
    .max(0.95)
    .optional()
    .meta(forNetworks(0))
    .meta(
      about(
        'Dropout',
        'The share of features that is switched off at random in training, before the last layer. Try 0.2 to 0.5 if the network overfits.',
      ),
    ),
  head: choice(
    HEADS,
    'Head',
    'The last layers of the network, which turn its features into a prediction. Try deep if you have plenty of data.',
    'linear; deep for adapt',
  ),
  codeSize: whole(1, 4096)
    .optional()
    .meta(
      about(
        'Code size',
        'How many numbers each channel is compressed into. Raise it if the rebuilt signals lose too much detail.',
        '3',
      ),
    ),
  widths: z
    .array(whole(1, 2048))
    .min(1)
    .max(8)
    .optional()
    .meta(
      about(
        'U-Net widths',
        'The filters at each level, or one number that doubles from level to level. Raise it for hard tasks, and lower it to save time and memory.',
        '16; 32 on a GPU',
      ),
    ),
  depth: whole(1, 8)
    .optional()
    .meta(
      about(
        'U-Net levels',
        'How many resolutions the U-Net works at. Add a level if the structures are large, so that it sees more around each voxel.',
        '3; 4 on a GPU; one more for images',
      ),
    ),
  order: z
    .string()
    .regex(
      /^([gb]c[rle]?|c[gb]?[rle]?|c[rle][gb])$/,
      'c, with at most one of g and b, and after the c at most one of r, l and e',
    )
    .optional()
    .meta(
      about(
        'Layer order',
        'The layers of a block: c convolution, g group norm, b batch norm, r ReLU, l leaky ReLU, e ELU. Change it to match a published U-Net.',
        'cgr, or cbr in 2D; with e for r in the residual U-Nets',
      ),
    ),
  ...ofTextModels,
  ...ofHred,
})
