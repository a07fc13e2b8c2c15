// A run's trained models, and their predictions just as training made them: the reference for every export.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { FOLD_FILES } from '#shared/api/trainer'
import { mapValues, product } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { INPUT, type Member } from '#shared/runs/export'
import { Pipeline } from '../../datasets/signals/pipeline'
import { rawShape, stepsFor, type PreprocessStep } from '../../datasets/signals/preprocess'
import { sha256OfFile } from '../../files/disk'
import { readSafetensors } from '../../files/safetensors'
import type { Trace } from '../engine/ir'
import type { Arrays } from '../engine/learner'
import { openTrained } from '../engine/open'
import { firstWholeCheckpoint } from '../fitters/checkpoint'
import { updateRuleFor } from '../nn/optimizers'
import { loadOwnCode } from '../own/load'
import { fitOnTrainingPart, problemOf } from '../tasks/samples'
import { traceForUse } from '../tasks/traces'
import type { Predictor } from './format'
import type { Trained } from './freeze'

export const traceOf = async ([{ job }]: readonly Member[]): Promise<Trace> =>
  traceForUse(job.settings, problemOf(job), await loadOwnCode(job.code))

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
    throw new InputError(`${path} is damaged or missing. Resuming that fold from its last checkpoint writes it again.`)
  }
  return readSafetensors(path).arrays
}

/** A finished fold has saved what was fitted. An unfinished one's is fitted again, to the same values. */
const preprocessingOf = ({ job, weightsSha256 }: Member): PreprocessStep[] =>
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
      throw new InputError(
        `${path} is damaged or missing. Resuming that fold from its last checkpoint writes it again.`,
        { cause },
      )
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

/** For each member, a way to put it in place. Only one model is in memory at a time. */
export async function predictorsOf(members: readonly Member[], trace: Trace): Promise<(() => Promise<Predictor>)[]> {
  const [{ job }] = members
  const { settings, facts } = job
  const start = loadTrained(members[0], trace)
  const learner = await openTrained(job.native, settings, trace, updateRuleFor(settings.train), start.weights)
  const shape = rawShape(settings, facts)
  const width = shape.channels * shape.length
  let placed = { member: members[0], steps: start.preprocessing }
  return members.map((member) => async () => {
    if (placed.member !== member) {
      const { weights, preprocessing } = loadTrained(member, trace)
      await learner.write(weights)
      placed = { member, steps: preprocessing }
    }
    const pipeline = new Pipeline({ shape, steps: placed.steps, augment: undefined })
    return (raw, size, outputs) => {
      const signal = pipeline.batch(size, (row) => raw.slice(row * width, (row + 1) * width))
      return Promise.resolve(learner.evaluate({ size, inputs: { [INPUT]: signal } }, outputs))
    }
  })
}

/** Averages the models' outputs over whatever `apply` puts through them. */
export async function averageOver(
  members: readonly Member[],
  trace: Trace,
  apply: (predict: Predictor) => Promise<Arrays>,
): Promise<Arrays> {
  const totals: Record<string, Float64Array> = {}
  for (const load of await predictorsOf(members, trace)) {
    for (const [name, values] of Object.entries(await apply(await load()))) {
      const sums = (totals[name] ??= new Float64Array(values.length))
      values.forEach((value, index) => (sums[index] += value))
    }
  }
  return mapValues(totals, (sums) => Float32Array.from(sums, (value) => value / members.length))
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
