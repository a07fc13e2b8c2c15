// A few steps of one model on synthetic data, for the service to compare between devices.
import { FAMILIES, type FamilyName, type TrialJob, type TrialModel, type TrialSteps } from '#shared/api/self-test'
import { median, product, range, spreadOver } from '#shared/arrays'
import { threeOf } from '#shared/samples/volumes'
import { reportProgress } from '../process/progress'
import { initialValues, type Arrays, type Batch, type Learner } from './engine/learner'
import { openLearner } from './engine/open'
import { updateRuleFor } from './nn/optimizers'
import { loadOwnCode } from './own/load'
import { synthetic, type Synthetic } from './synthetic'

const STEPS = 3
const RATE = 1e-5
const CLASSES = 4

const VALUES_A_WEIGHT = 64

export function syntheticFamily(name: FamilyName): Synthetic {
  const { task, shape } = FAMILIES[name]
  const [channels, ...sides] = shape
  const model = {
    name,
    dropout: 0,
    widths: [16, 32],
    order: name === 'unet3d' ? 'cgr' : 'cbe',
    embedding: 64,
    units: 128,
    contextUnits: 128,
  }
  return synthetic(
    { task, model, segment: { loss: ['cross-entropy', 'dice'] } },
    {
      channels,
      length: product(sides),
      ...(sides.length === 3 && { patch: threeOf(sides) }),
      ...(sides.length === 2 && { image: [sides[0], sides[1]] }),
      classes: CLASSES,
    },
  )
}

async function modelFor(model: FamilyName | TrialModel): Promise<Synthetic & { name: string; size: number }> {
  if (typeof model === 'string') return { ...syntheticFamily(model), name: model, size: FAMILIES[model].batch }
  const { settings, problem, code, batch } = model
  return { ...synthetic(settings, problem, await loadOwnCode(code)), name: settings.model.name, size: batch }
}

async function takeSteps(learner: Learner, batches: readonly Batch[]): Promise<{ losses: number[]; times: number[] }> {
  const losses: number[] = []
  const times: number[] = []
  for (const batch of batches) {
    const began = performance.now()
    const { applied, outputs } = await learner.step(batch, RATE, ['loss'])
    times.push((performance.now() - began) / 1000)
    if (!applied) throw new Error('the loss, a gradient or a statistic was not finite')
    losses.push(outputs.loss[0])
  }
  return { losses, times }
}

export async function takeTrialSteps(job: TrialJob): Promise<TrialSteps> {
  const { kernels, towers, timedBatch } = job
  const { name, trace, batchOf, size } = await modelFor(job.model)
  reportProgress(`Trying ${name} on the ${job.adapter ? 'GPU' : 'CPU'}`)
  const start = initialValues(trace, ['self-test'])
  const batch = batchOf(size)
  const choices = { runtime: { mode: 'graph' as const, kernels, towers }, train: { batch: size } }
  // Adam's first steps would blow up the rounding in a gradient near 0.
  const rule = updateRuleFor({ optimizer: 'sgd', weightDecay: 0 })
  const { learner, engine } = await openLearner(job, choices, trace, rule, start)
  if (engine.notice && 'binding' in job.native) throw new Error(engine.notice)

  const { gradients } = await learner.gradients(batch)
  const fresh = await learner.readOptimizer()
  async function fromTheStart(): Promise<{ losses: number[]; times: number[]; weights: Arrays }> {
    await learner.write(start)
    await learner.writeOptimizer(fresh)
    const { losses, times } = await takeSteps(
      learner,
      range(STEPS).map(() => batch),
    )
    const { loss } = await learner.evaluate(batch, ['loss'])
    return { losses: [...losses, loss[0]], times, weights: await learner.read() }
  }
  const first = await fromTheStart()
  const second = await fromTheStart()
  // Batches of text differ in size, and planning for each is part of a GPU's step.
  const { times } = timedBatch
    ? await takeSteps(
        learner,
        range(2 * STEPS).map((seed) => batchOf(timedBatch, seed)),
      )
    : { times: [...first.times, ...second.times] }
  const some = (values: Float32Array): number[] => spreadOver(values.length, VALUES_A_WEIGHT).map((at) => values[at])
  return {
    device: engine.device,
    losses: first.losses,
    gradients: Object.values(gradients).flatMap(some),
    repeats: Object.entries(first.weights).every(([name, values]) =>
      values.every((value, at) => value === second.weights[name][at]),
    ),
    // The first step also prepares the others.
    stepSeconds: median(times.slice(1)),
  }
}
