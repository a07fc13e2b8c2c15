// A run's trained models, and their predictions just as training made them: the reference for every export.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { FOLD_FILES, networkJobOf, type FoldJob } from '#shared/api/trainer'
import { mapValues, pick, product } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { isNetwork } from '#shared/experiment/network'
import { INPUT, type Member } from '#shared/runs/export'
import { Pipeline } from '../../datasets/signals/pipeline'
import { rawShape, stepsFor, type PreprocessStep } from '../../datasets/signals/preprocess'
import { sha256OfFile } from '../../files/disk'
import { readSafetensors } from '../../files/safetensors'
import type { Shape, Trace } from '../engine/ir'
import type { Arrays, Later } from '../engine/learner'
import { openTrained } from '../engine/open'
import { Blend } from '../fitters/blend/blend'
import { settingFor } from '../fitters/blend/fitter'
import { firstWholeCheckpoint } from '../fitters/checkpoint'
import { updateRuleFor } from '../nn/optimizers'
import { loadOwnCode } from '../own/load'
import { fitOnTrainingPart, problemOf } from '../tasks/samples'
import { traceForUse } from '../tasks/traces'
import { checkedForSize, checkSize } from './checks'
import type { Predictor } from './format'
import { freeze, freezeGraphs, type Trained } from './freeze'

/** A run's trained models, whatever fitted them. */
export interface TrainedModels {
  /** As one graph from a raw sample of this shape to the means of the named outputs. */
  freeze(rawShape: Shape, outputs: readonly string[]): Trace
  /** For each model, a way to put it in place. Only one is in memory at a time. */
  predictors(): Promise<(() => Promise<Predictor>)[]>
}

const howToMend = ({ settings }: FoldJob): string =>
  `Resuming that fold${isNetwork(settings) ? ' from its last checkpoint' : ''} writes it again.`

function weightsOf({ job, checkpoint, weightsSha256 }: Member): Arrays {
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

function onRawSamples(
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

async function openNetworks(members: readonly Member[]): Promise<TrainedModels> {
  const job = networkJobOf(members[0].job)
  const { settings } = job
  const trace = traceForUse(settings, problemOf(job), await loadOwnCode(job.code))
  return {
    freeze(shape, outputs) {
      checkSize(trace, members.length)
      return freeze(
        pick(trace.outputs, outputs),
        shape,
        members.map((member) => loadTrained(member, trace)),
      )
    },
    async predictors() {
      const start = loadTrained(members[0], trace)
      const learner = await openTrained(job.native, settings, trace, updateRuleFor(settings.train), start.weights)
      let placed = { member: members[0], steps: start.preprocessing }
      return members.map((member) => async () => {
        if (placed.member !== member) {
          const { weights, preprocessing } = loadTrained(member, trace)
          await learner.write(weights)
          placed = { member, steps: preprocessing }
        }
        return onRawSamples(job, placed.steps, (signal, size, outputs) =>
          learner.evaluate({ size, inputs: { [INPUT]: signal } }, outputs),
        )
      })
    },
  }
}

function openBlends(members: readonly Member[]): TrainedModels {
  const setting = settingFor(members[0].job)
  const { channels, length } = setting.bench
  const blendOf = (member: Member): Blend => Blend.from(weightsOf(member), { ...setting, job: member.job })
  return {
    freeze: (shape, outputs) =>
      checkedForSize(
        freezeGraphs(
          outputs,
          shape,
          members.map((member) => ({
            graph: (signal) => blendOf(member).graph(signal),
            preprocessing: preprocessingOf(member),
          })),
        ),
      ),
    predictors: () =>
      Promise.resolve(
        members.map((member) => () => {
          const blend = blendOf(member)
          const predict = (values: Float32Array, count: number): Promise<Arrays> =>
            blend.predict({ values, count, channels, length })
          return Promise.resolve(onRawSamples(member.job, preprocessingOf(member), predict))
        }),
      ),
  }
}

export const openModels = async (members: readonly Member[]): Promise<TrainedModels> =>
  isNetwork(members[0].job.settings) ? openNetworks(members) : openBlends(members)

/** Averages the models' outputs over whatever `apply` puts through them. */
export async function averageOver(
  models: TrainedModels,
  apply: (predict: Predictor) => Promise<Arrays>,
): Promise<Arrays> {
  const loaders = await models.predictors()
  const totals: Record<string, Float64Array> = {}
  for (const load of loaders) {
    for (const [name, values] of Object.entries(await apply(await load()))) {
      const sums = (totals[name] ??= new Float64Array(values.length))
      values.forEach((value, index) => (sums[index] += value))
    }
  }
  return mapValues(totals, (sums) => Float32Array.from(sums, (value) => value / loaders.length))
}

/** `predict` gives the outputs of `size` samples from `first` on. */
export async function inBatches(
  samples: number,
  batch: number,
  predict: (first: number, size: number) => Promise<Arrays>,
): Promise<Arrays> {
  const all: Arrays = {}
  for (let first = 0; first < samples; first += batch) {
    const size = Math.min(batch, samples - first)
    for (const [name, part] of Object.entries(await predict(first, size))) {
      ;(all[name] ??= new Float32Array((part.length / size) * samples)).set(part, (part.length / size) * first)
    }
  }
  return all
}
