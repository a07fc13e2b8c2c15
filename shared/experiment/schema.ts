// The one description of an experiment. The form, the CLI's help and docs/reference/settings.md are derived from it.
import { z } from 'zod'
import { keysOf, mapValues } from '../arrays'
import { taskSpecs } from '../tasks'
import { adapt } from './adapting'
import { about, choice, pathSchema, seed } from './fields'
import { runtime, slurm } from './machine'
import { model } from './model'
import { ofAnyData, ofMeaning } from './reading/any-data'
import { ofConversations, ofImages, ofVolumes } from './reading/other-kinds'
import { ofRecordings } from './reading/recordings'
import { ofTables } from './reading/tables'
import { score } from './scoring'
import { segment } from './segmenting'
import { augment, preprocess } from './signals'
import { split } from './splitting'
import { text } from './text'
import { schedule } from './training/schedule'
import { train } from './training/train'
import { checkpoints, diagnostics, warmStart } from './training/weights'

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
