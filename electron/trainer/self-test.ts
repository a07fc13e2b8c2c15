// A few steps of one model on synthetic data, for the service to compare between devices.
import { FAMILIES, type FamilyName, type TrialJob, type TrialSteps } from '#shared/api/self-test'
import { median, product, spreadOver } from '#shared/arrays'
import { randomFor } from '#shared/random'
import { threeOf } from '#shared/samples/volumes'
import type { Trace } from './engine/ir'
import { initialValues, type Arrays, type Batch } from './engine/learner'
import { openLearner } from './engine/open'
import { updateRuleFor } from './nn/optimizers'
import { taskTrainers } from './tasks'
import { traceTask } from './tasks/traces'

const STEPS = 3
const RATE = 1e-5
const CLASSES = 4

const VALUES_A_WEIGHT = 64

export function traceFamily(name: FamilyName): Trace {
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
  return traceTask(
    { task, model, segment: { loss: ['cross-entropy', 'dice'] } },
    {
      channels,
      length: product(sides),
      ...(sides.length === 3 && { patch: threeOf(sides) }),
      ...(sides.length === 2 && { image: [sides[0], sides[1]] }),
      classes: CLASSES,
      ...taskTrainers[task].trial?.problem,
    },
  )
}

export function batchForFamily(name: FamilyName, { inputs }: Trace): Batch {
  const { task, batch: size } = FAMILIES[name]
  const random = randomFor('self-test')
  const own = taskTrainers[task].trial?.batch(size, random)
  if (own) return own
  const fill =
    (input: string) =>
    (_: number, at: number): number => {
      if (input === 'signal') return random.normal()
      return input === 'target' ? Number(at % CLASSES === Math.floor(at / CLASSES) % 3) : 1
    }
  const filled = inputs.map(
    ({ shape, attributes }) =>
      [attributes.name, new Float32Array(product(shape.with(0, size))).map(fill(attributes.name))] as const,
  )
  return { size, inputs: Object.fromEntries(filled) }
}

export async function takeTrialSteps({ model, native, kernels, towers }: TrialJob): Promise<TrialSteps> {
  const trace = traceFamily(model)
  const start = initialValues(trace, ['self-test'])
  const batch = batchForFamily(model, trace)
  const settings = { runtime: { mode: 'graph' as const, kernels, towers }, train: { batch: FAMILIES[model].batch } }
  const rule = updateRuleFor({ optimizer: 'sgd', weightDecay: 0 })
  const { learner, engine } = await openLearner(native, settings, trace, rule, start)
  if (engine.notice) throw new Error(engine.notice)

  const { gradients } = await learner.gradients(batch)
  const fresh = await learner.readOptimizer()
  const times: number[] = []
  async function takeSteps(): Promise<{ losses: number[]; weights: Arrays }> {
    await learner.write(start)
    await learner.writeOptimizer(fresh)
    const losses: number[] = []
    while (losses.length < STEPS) {
      const began = performance.now()
      const { applied, outputs } = await learner.step(batch, RATE, ['loss'])
      times.push((performance.now() - began) / 1000)
      if (!applied) throw new Error('the loss, a gradient or a statistic was not finite')
      losses.push(outputs.loss[0])
    }
    const { loss } = await learner.evaluate(batch, ['loss'])
    return { losses: [...losses, loss[0]], weights: await learner.read() }
  }
  const first = await takeSteps()
  const second = await takeSteps()
  const some = (values: Float32Array): number[] => spreadOver(values.length, VALUES_A_WEIGHT).map((at) => values[at])
  return {
    device: engine.device,
    losses: first.losses,
    gradients: Object.values(gradients).flatMap(some),
    repeats: Object.entries(first.weights).every(([name, values]) =>
      values.every((value, at) => value === second.weights[name][at]),
    ),
    stepSeconds: median(times.slice(1)),
  }
}
