// The sections of the schema that save, load and watch a network's weights.
import { z } from 'zod'
import { about, forNetworks, interval, pathSchema, patterns, whole } from '../fields'

export const checkpoints = z.strictObject({
  minutes: z
    .number()
    .positive()
    .max(100_000)
    .optional()
    .meta(forNetworks(2))
    .meta(
      about(
        'Minutes between checkpoints',
        'How often training is saved, besides at a stop and at the end. Lower it to lose less work in a crash or a power cut.',
      ),
    ),
  every: interval(
    'Extra checkpoint interval',
    'Also saves training at fixed points, as in `10 epochs`. Set it, and keep more checkpoints, to export or probe earlier stages.',
  ),
  keep: whole(1, 10_000)
    .optional()
    .meta(forNetworks(2))
    .meta(
      about(
        'Checkpoints to keep',
        "How many of each fold's newest checkpoints stay on disk, besides the best and any pinned ones. Raise it to go back to earlier stages.",
      ),
    ),
})

export const warmStart = z.strictObject({
  from: pathSchema
    .optional()
    .meta(
      about(
        'Start from',
        'The id of a run, or a .safetensors file, whose weights the network starts from. Use it to fine-tune a model that learnt from other data.',
      ),
    ),
  fold: whole(0, 999)
    .optional()
    .meta(
      about(
        'Source fold',
        'The fold of the earlier run, from 0, that every fold takes its weights from. Set it only if that run used other data.',
        'for each fold, one that has not seen the samples that it scores',
      ),
    ),
  include: patterns(
    'Layers to load',
    'Takes only these layers from the earlier model; `*` stands for any text. List the first layers to reuse only general features.',
    'all',
  ),
  exclude: patterns(
    'Layers not to load',
    "These layers start from random weights; `*` stands for any text. Give `head` if your classes differ from the earlier model's.",
  ),
  freeze: patterns(
    'Layers to freeze',
    'Training leaves these layers as they are; `*` stands for any text. List the first layers if you have little data to fine-tune on.',
  ),
})

export const diagnostics = z.strictObject({
  every: interval(
    'Histograms every',
    'How often the weights and gradients of each layer are recorded, as in `1 epoch`. Set it to find out why a network does not learn.',
    'never',
  ),
})
