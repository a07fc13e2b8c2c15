// A few steps of one model on synthetic data, for the service to compare between devices.
import { FAMILIES, type FamilyName, type TrialJob, type TrialModel, type TrialSteps } from '#shared/api/self-test'
import { median, product, spreadOver } from '#shared/arrays'
import { threeOf } from '#shared/samples/volumes'
import { reportProgress } from '../process/progress'
import type { Trace } from './engine/ir'
import { initialValues, type Arrays, type Batch, type Learner } from './engine/learner'
import { openLearner } from './engine/open'
import { updateRuleFor } from './nn/optimizers'
import { loadOwnCode } from './own/load'
import { syntheticBatch } from './synthetic'
import { taskTrainers } from './tasks'
import type { ModelSettings } from './tasks/graph'
import { traceTask } from './tasks/traces'

const STEPS = 3
const RATE = 1e-5
const CLASSES = 4

const VALUES_A_WEIGHT = 64

function settingsOf(name: FamilyName): ModelSettings {
  const model = {
    name,
    dropout: 0,
    widths: [16, 32],
    order: name === 'unet3d' ? 'cgr' : 'cbe',
    embedding: 64,
    units: 128,
    contextUnits: 128,
  }
  return { task: FAMILIES[name].task, model, segment: { loss: ['cross-entropy', 'dice'] } }
}

export function traceFamily(name: FamilyName): Trace {
  const { task, shape } = FAMILIES[name]
  const [channels, ...sides] = shape
  return traceTask(settingsOf(name), {
    channels,
    length: product(sides),
    ...(sides.length === 3 && { patch: threeOf(sides) }),
    ...(sides.length === 2 && { image: [sides[0], sides[1]] }),
    classes: CLASSES,
    ...taskTrainers[task].trial?.problem,
  })
}

export const batchForFamily = (name: FamilyName, trace: Trace): Batch =>
  syntheticBatch(settingsOf(name), trace, FAMILIES[name].batch)

async function modelFor(
  model: FamilyName | TrialModel,
): Promise<{ settings: ModelSettings; trace: Trace; size: number }> {
  if (typeof model === 'string') {
    return { settings: settingsOf(model), trace: traceFamily(model), size: FAMILIES[model].batch }
  }
  const { settings, problem, code, batch } = model
  const synthetic = taskTrainers[settings.task].trial?.problem
  const classes = Math.max(problem.classes, synthetic?.classes ?? 0)
  return {
    settings,
    trace: traceTask(settings, { ...problem, ...synthetic, classes }, await loadOwnCode(code)),
    size: batch,
  }
}

async function takeSteps(learner: Learner, batch: Batch): Promise<{ losses: number[]; times: number[] }> {
  const losses: number[] = []
  const times: number[] = []
  while (losses.length < STEPS) {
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
  const { settings, trace, size } = await modelFor(job.model)
  reportProgress(`Trying ${settings.model.name} on the ${job.adapter ? 'GPU' : 'CPU'}`)
  const start = initialValues(trace, ['self-test'])
  const batch = syntheticBatch(settings, trace, size)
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
    const { losses, times } = await takeSteps(learner, batch)
    const { loss } = await learner.evaluate(batch, ['loss'])
    return { losses: [...losses, loss[0]], times, weights: await learner.read() }
  }
  const first = await fromTheStart()
  const second = await fromTheStart()
  const { times } =
    timedBatch && timedBatch !== size
      ? await takeSteps(learner, syntheticBatch(settings, trace, timedBatch))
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
