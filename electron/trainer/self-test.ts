// A few steps of one model on synthetic data, for the service to compare between devices.
import { median, product, range, spreadOver } from '#shared/arrays'
import { END } from '#shared/samples/conversations'
import { randomFor, type Random } from '#shared/random'
import { FAMILIES, type FamilyName, type TrialJob, type TrialSteps } from '#shared/api/self-test'
import type { Trace } from './engine/ir'
import { initialValues, type Batch } from './engine/learner'
import { openLearner } from './engine/open'
import { updateRuleFor } from './nn/optimizers'
import { traceTask } from './tasks/traces'
import { batchOfText } from './tasks/suggest/batch'

const STEPS = 3
const RATE = 1e-5
const CLASSES = 4
const WORDS = 200
const VALUES_A_WEIGHT = 64
/** Beyond the longest turn, so that some steps of the recurrences have no rows, as in a real run. */
const REACH = { words: 16, turns: 8, tokens: 1 }

export function traceFamily(name: FamilyName): Trace {
  const { task, shape } = FAMILIES[name]
  const [channels, a, b, c] = shape
  const sides =
    shape.length === 4
      ? { patch: [a, b, c] as [number, number, number] }
      : shape.length === 3
        ? { image: [a, b] as [number, number] }
        : {}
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
      length: product(shape.slice(1)),
      ...sides,
      classes: task === 'suggest' ? WORDS : CLASSES,
      reach: REACH,
    },
  )
}

function conversations(size: number, random: Random): Batch {
  const upTo = (most: number): number => 1 + Math.floor(most * random.uniform())
  const turn = (): number[] => range(upTo(10)).map(() => END + upTo(WORDS - END - 1))
  return batchOfText(
    'hred',
    range(size).map(() => ({ turns: range(1 + upTo(4)).map(turn) })),
    REACH,
  )
}

export function batchForFamily(name: FamilyName, { inputs }: Trace): Batch {
  const { task, batch: size } = FAMILIES[name]
  const random = randomFor('self-test')
  if (task === 'suggest') return conversations(size, random)
  const fill =
    (input: string) =>
    (_: number, at: number): number =>
      input === 'signal'
        ? random.normal()
        : input === 'target'
          ? Number(at % CLASSES === Math.floor(at / CLASSES) % 3)
          : 1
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

  const { gradients } = learner.gradients(batch)
  const fresh = learner.readOptimizer()
  const times = [] as number[]
  const [first, second] = range(2).map(() => {
    learner.write(start)
    learner.writeOptimizer(fresh)
    const losses = range(STEPS).map(() => {
      const began = performance.now()
      const { applied, outputs } = learner.step(batch, RATE, ['loss'])
      times.push((performance.now() - began) / 1000)
      if (!applied) throw new Error('the loss, a gradient or a statistic was not finite')
      return outputs.loss[0]
    })
    return {
      losses: [...losses, learner.evaluate(batch, ['loss']).loss[0]],
      weights: learner.read(),
    }
  })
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
