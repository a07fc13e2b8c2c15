// The one description of an experiment. The form, the CLI's help and docs/reference/settings.md are derived from it.
import { z } from 'zod'
import { keysOf, mapValues } from '../arrays'
import { taskSpecs } from '../tasks'
import { HEADS, LEARNERS, MEMBER_MODELS, MODELS } from './catalogue'
import { about, choice, forNetworks, pathSchema, seed, someOf, whole } from './fields'
import { runtime, slurm } from './machine'
import { ofAnyData, ofConversations, ofImages, ofMeaning, ofRecordings, ofTables, ofVolumes } from './reading'
import { score } from './scoring'
import { segment } from './segmenting'
import { augment, preprocess } from './signals'
import { split } from './splitting'
import { ofHred, ofTextModels, text } from './text'
import { checkpoints, diagnostics, schedule, train, warmStart } from './training'

const readOptions = {
  ...ofTables,
  ...ofRecordings,
  ...ofImages,
  ...ofVolumes,
  ...ofConversations,
  ...ofMeaning,
  ...ofAnyData,
}

export const dataSourceSchema = z.strictObject({
  path: pathSchema.meta(
    about(
      'Dataset',
      'The file or folder to learn from, which is only ever read. To try Foldwise on synthetic data, give `builtin:example`.',
    ),
  ),
  ...readOptions,
})

const data = dataSourceSchema.extend({
  test: pathSchema
    .optional()
    .meta(
      about(
        'Fixed test set',
        'A second dataset that is never trained on and gives the run its score. Set it if your study has an official or external test set.',
      ),
    ),
})

const model = z.strictObject({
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

const adapt = z.strictObject({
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

export const nameSchema = z.string().trim().min(1).max(200)

export const experimentSchema = z.strictObject({
  name: nameSchema
    .optional()
    .meta(
      about(
        'Name',
        'The name of this run in lists, comparisons and reports. Set it to tell similar runs apart.',
        'the model and the dataset',
      ),
    ),
  task: choice(
    mapValues(taskSpecs, ({ description }) => description),
    'Task',
    'The kind of answer that the model learns to give. Change it if your labels were misjudged, such as a rating that was taken for classes.',
    'what suits the data and its labels',
  ),
  data,
  preprocess: preprocess.prefault({}),
  augment: augment.optional(),
  split: split.prefault({}),
  score: score.optional(),
  model: model.prefault({}),
  code: pathSchema
    .optional()
    .meta(
      about(
        'Your own code',
        'A TypeScript or JavaScript file that defines your own network, loss or training hook. Use it when no built-in model does what you need.',
      ),
    ),
  adapt: adapt.optional(),
  segment: segment.optional(),
  text: text.optional(),
  train: train.prefault({}),
  schedule: schedule.prefault({}),
  checkpoints: checkpoints.prefault({}),
  warmStart: warmStart.optional(),
  diagnostics: diagnostics.optional(),
  runtime: runtime.prefault({}),
  slurm: slurm.optional(),
  seed: seed
    .default(0)
    .meta(
      about(
        'Seed',
        'Fixes the random starting weights and the order of samples, so that a run can be repeated. Change it to see how much the score depends on luck.',
      ),
    ),
})

export type DataSource = z.infer<typeof dataSourceSchema>
export const READ_OPTION_NAMES = keysOf(readOptions)

/** As the user writes it. */
export type ExperimentInput = z.input<typeof experimentSchema>
/** With the fixed defaults filled in. */
export type Experiment = z.output<typeof experimentSchema>

type With<Section, Key extends keyof Section> = Section & { [Name in Key]-?: NonNullable<Section[Name]> }

/** Once the data has been read, there is a task. */
export type TaskExperiment = With<Experiment, 'task'>

/** With the defaults that depend on the data filled in too. This is what a run keeps. */
export type Settings = With<Experiment, 'name' | 'task'> & {
  preprocess: With<Experiment['preprocess'], 'normalize'>
  model: With<Experiment['model'], 'name'>
  split: With<Experiment['split'], 'by' | 'folds'>
}

/** Those of a network, which has many that no other model has. */
export type NetworkSettings = Settings & {
  model: With<Experiment['model'], 'dropout'>
  train: With<
    Experiment['train'],
    'lr' | 'weightDecay' | 'batch' | 'optimizer' | 'select' | 'metric' | 'logEvery' | 'maxSkips'
  >
  schedule: With<Experiment['schedule'], 'name'>
  checkpoints: With<Experiment['checkpoints'], 'minutes' | 'keep'>
  runtime: With<Experiment['runtime'], 'mode' | 'kernels'>
}
