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
  path: pathSchema.meta(about('Dataset', 'A file, a folder, or `builtin:example`.')),
  ...readOptions,
})

const data = dataSourceSchema.extend({
  test: pathSchema.optional().meta(about('Fixed test set', "A second dataset that every fold's model is scored on.")),
})

const model = z.strictObject({
  name: choice(
    MODELS,
    'Model',
    'The method, or the architecture of a network.',
    "auto; with any of a network's settings fcn, or mlp without native TensorFlow; compact_cnn_2d for pictures; light for other images and spectra; autoencoder; unet3d or unet2d; hred; or your own",
  ),
  members: someOf(
    MEMBER_MODELS,
    'Members',
    'The models that are blended.',
    "those that suit the data's shape and size",
  ),
  learner: choice(LEARNERS, 'Learner', 'What learns from the features.', 'the one that does better on the inner split'),
  dropout: z
    .number()
    .min(0)
    .max(0.95)
    .optional()
    .meta(forNetworks(0))
    .meta(about('Dropout', 'The share of features that is dropped before the last layer, in training.')),
  head: choice(HEADS, 'Head', 'What turns the features into the answer.', 'linear; deep for adapt'),
  codeSize: whole(1, 4096)
    .optional()
    .meta(about('Code size', 'The values that each channel is squeezed into.', '3')),
  widths: z
    .array(whole(1, 2048))
    .min(1)
    .max(8)
    .optional()
    .meta(
      about('Widths', "A U-Net's channels at each level, or at the first, from which they double.", '16; 32 on a GPU'),
    ),
  depth: whole(1, 8)
    .optional()
    .meta(about('Levels', 'Of a U-Net, unless the widths list them.', '3; 4 on a GPU; one more for images')),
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
        'c is the convolution, g group norm, b batch norm, r ReLU, l leaky ReLU and e ELU.',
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
        'Samples to adapt to. Their labels are not needed.',
        'the scored samples, without their labels',
      ),
    ),
  domains: choice(
    { two: 'Source against target.', groups: 'Each group is a domain.' },
    'Domains',
    'What the domain head has to tell apart.',
    'two',
  ),
  weight: z
    .number()
    .min(0)
    .max(1000)
    .optional()
    .meta(about('Reversal weight', "What the domain head's reversed gradient is multiplied by, at most.", '1')),
  ramp: choice(
    { rising: 'From 0, as 2 / (1 + exp(−10 × progress)) − 1.', fixed: 'The full weight from the first step.' },
    'Reversal schedule',
    'How the weight changes over training.',
    'rising',
  ),
})

export const nameSchema = z.string().trim().min(1).max(200)

export const experimentSchema = z.strictObject({
  name: nameSchema.optional().meta(about('Name', 'What the run is listed as.', 'the model and the dataset')),
  task: choice(
    mapValues(taskSpecs, ({ description }) => description),
    'Task',
    'What the model learns.',
    'what suits the labels',
  ),
  data,
  preprocess: preprocess.prefault({}),
  augment: augment.optional(),
  split: split.prefault({}),
  score: score.optional(),
  model: model.prefault({}),
  code: pathSchema
    .optional()
    .meta(about('Your own code', 'A TypeScript or JavaScript file with a model, a loss or a hook.')),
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
  seed: seed.default(0).meta(about('Seed', 'Fixes the starting weights and the order of samples.')),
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
