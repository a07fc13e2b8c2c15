// What a fold has stored of its model: the weights, and the preprocessing that was fitted.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { FOLD_FILES, type FoldJob } from '#shared/api/trainer'
import { product } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { isNetwork } from '#shared/experiment/network'
import type { Member } from '#shared/runs/export'
import { Pipeline } from '../../datasets/signals/pipeline'
import { rawShape, stepsFor, type PreprocessStep } from '../../datasets/signals/preprocess'
import { sha256OfFile } from '../../files/disk'
import { readSafetensors } from '../../files/safetensors'
import type { Shape, Trace } from '../engine/ir'
import type { Arrays, Later } from '../engine/learner'
import { firstWholeCheckpoint } from '../fitters/checkpoint'
import { fitOnTrainingPart } from '../tasks/samples'
import type { Predictor } from './format'
import type { Trained } from './freeze'

/** A run's trained models, whatever fitted them. */
export interface TrainedModels {
  /** As one graph from a raw sample of this shape to the means of the named outputs. */
  freeze(rawShape: Shape, outputs: readonly string[]): Trace
  /** For each model, a way to put it in place. Only one is in memory at a time. */
  predictors(): Promise<(() => Promise<Predictor>)[]>
}

const howToMend = ({ settings }: FoldJob): string =>
  `Resuming that fold${isNetwork(settings) ? ' from its last checkpoint' : ''} writes it again.`

export function weightsOf({ job, checkpoint, weightsSha256 }: Member): Arrays {
  if (checkpoint) {
    const { snapshot } = firstWholeCheckpoint({ ...job, checkpoints: [checkpoint] })
    if (!snapshot) {
      throw new InputError(
        `${join(job.folder, FOLD_FILES.checkpoints, checkpoint.file)} is damaged or missing. Choose another checkpoint.`,
      )
    }
    return snapshot.weights
  }
  const path = join(job.folder, FOLD_FILES.weights)
  if (!existsSync(path) || sha256OfFile(path) !== weightsSha256) {
    throw new InputError(`${path} is damaged or missing. ${howToMend(job)}`)
  }
  return readSafetensors(path).arrays
}

/** A finished fold has saved what was fitted. An unfinished one's is fitted again, to the same values. */
export const preprocessingOf = ({ job, weightsSha256 }: Member): PreprocessStep[] =>
  stepsFor(job.settings, job.facts, () => {
    if (weightsSha256 === null) {
      if (existsSync(job.data.signals)) return fitOnTrainingPart(job)
      throw new InputError("An unfinished fold needs the run's dataset, which is not in this workspace. Add it first.")
    }
    const path = join(job.folder, FOLD_FILES.preprocess)
    const isPerFeature = job.settings.preprocess.normalize === 'per-feature'
    const each = z.array(z.number()).length(isPerFeature ? job.facts.length : job.facts.channels)
    const fitted = z.object({
      kind: z.literal('standardize'),
      mean: each,
      sd: each,
      isPerFeature: z.boolean().optional(),
    })
    const steps = z.tuple([fitted], z.unknown())
    try {
      return steps.parse(JSON.parse(readFileSync(path, 'utf8')))[0]
    } catch (cause) {
      throw new InputError(`${path} is damaged or missing. ${howToMend(job)}`, { cause })
    }
  })

export function loadTrained(member: Member, { variables }: Trace): Trained {
  const all = weightsOf(member)
  const weights = variables.map(({ shape, attributes: { name } }) => {
    if (Object.hasOwn(all, name) && all[name].length === product(shape)) return [name, all[name]] as const
    throw new InputError(`${member.job.folder}: its weights do not fit the run's model, at ${name}.`)
  })
  return { weights: Object.fromEntries(weights), preprocessing: preprocessingOf(member) }
}

export function onRawSamples(
  { settings, facts }: FoldJob,
  steps: PreprocessStep[],
  predict: (signal: Float32Array, size: number, outputs: readonly string[]) => Later<Arrays>,
): Predictor {
  const shape = rawShape(settings, facts)
  const width = shape.channels * shape.length
  const pipeline = new Pipeline({ shape, steps, augment: undefined })
  return (raw, size, outputs) =>
    Promise.resolve(
      predict(
        pipeline.batch(size, (row) => raw.slice(row * width, (row + 1) * width)),
        size,
        outputs,
      ),
    )
}
