// A small network as a member. It trains for a fixed time without the first inner part, which then scores it.
import { INPUT } from '#shared/runs/export'
import { range } from '#shared/arrays'
import type { MemberNetworkName } from '#shared/experiment/catalogue'
import { NETWORK, networkSteps } from '#shared/members/cost'
import { specOf } from '#shared/tasks/index'
import type { Node, Trace } from '../../engine/ir'
import { initialValues, type Arrays, type Batch, type Learner } from '../../engine/learner'
import { openLearner } from '../../engine/open'
import { useOneThread } from '../../engine/threads'
import { freezeOne } from '../../export/freeze'
import type { Series } from '../../kernels/kernels'
import { someRows, zeros, type Matrix } from '../../kernels/matrix'
import { updateRuleFor } from '../../nn/optimizers'
import { scheduleFor } from '../../nn/schedules'
import { traceTask } from '../../tasks/traces'
import { between, eachBatch } from '../estimator'
import { BatchOrder } from '../gradient/order'
import { remeasureStatistics } from '../gradient/statistics'
import type { MemberModel, Setting } from './member'

const OPTIMISER = { optimizer: 'adamw', weightDecay: 0.05, lr: 0.003 } as const
const WARM_UP_SHARE = 0.05
const REMEASURED_BATCHES = 32
const TRAINING_SHARE = 0.97

function traceFor(name: MemberNetworkName, { job, bench: { channels, length } }: Setting): Trace {
  const settings = { task: job.settings.task, model: { name, dropout: 0 } }
  return traceTask(settings, { channels, length, classes: job.classes.length })
}

async function learnerFor(trace: Trace, weights: Arrays, { job }: Setting): Promise<Learner> {
  // Its sums would otherwise depend on the threads, as those of no other member do.
  useOneThread()
  const choices = { train: { batch: NETWORK.batch }, runtime: { mode: 'graph', kernels: 'plain' } } as const
  return (await openLearner(job, choices, trace, updateRuleFor(OPTIMISER), weights)).learner
}

async function predict(learner: Learner, { values, count }: Series, { job }: Setting): Promise<Matrix> {
  const [output] = specOf(job.settings).outputs
  const width = values.length / count
  const predicted = zeros(count, job.classes.length)
  for (let first = 0; first < count; first += NETWORK.batch) {
    const signal = values.slice(first * width, (first + NETWORK.batch) * width)
    const found = await learner.evaluate({ size: signal.length / width, inputs: { [INPUT]: signal } }, [output])
    predicted.values.set(found[output], first * predicted.columns)
  }
  return predicted
}

export const network = (name: MemberNetworkName): MemberModel => ({
  async fit(lesson, work, setting) {
    const { key, midway } = work
    const trace = traceFor(name, setting)
    const learner = await learnerFor(trace, midway?.weights ?? initialValues(trace, key), setting)
    if (midway) await learner.writeOptimizer(midway.optimizer)
    const rows = lesson.parts.slice(1).flat()
    const order = new BatchOrder(rows.length, NETWORK.batch, key)
    function batchAt(step: number): Batch {
      const own = order.batchAt(step).map((position) => rows[position])
      const weight = new Float32Array(own.length).fill(1)
      return {
        size: own.length,
        inputs: { [INPUT]: lesson.read(own).values, target: lesson.targetsOf(own).values, weight },
      }
    }

    const totalSteps = networkSteps(rows.length)
    const rateAt = scheduleFor(
      { name: 'cosine', warmup: `${Math.ceil(WARM_UP_SHARE * totalSteps)} steps` },
      { lr: OPTIMISER.lr, stepsPerEpoch: order.stepsPerEpoch, totalSteps, plateaus: () => 0 },
    )
    let steps = midway?.steps ?? 0
    work.saveWith(async () => ({ steps, weights: await learner.read(), optimizer: await learner.readOptimizer() }))
    while (steps < totalSteps) {
      await learner.step(batchAt(steps), rateAt(steps), [])
      await work.goOn((TRAINING_SHARE * ++steps) / totalSteps)
    }
    await remeasureStatistics(learner, trace, range(REMEASURED_BATCHES).map(batchAt))

    const [probes] = lesson.probes
    const inner = zeros(probes.length, lesson.outputs)
    await eachBatch(lesson, probes, 0, between(work, TRAINING_SHARE, 1), async (series, first) =>
      someRows(inner, first).values.set((await predict(learner, series, setting)).values),
    )
    return { arrays: await learner.read(), inner }
  },

  open(arrays, setting) {
    const trace = traceFor(name, setting)
    const [output] = specOf(setting.job.settings).outputs
    let learner: Promise<Learner> | undefined
    return {
      givesMeans: true,
      score: async (series) => predict(await (learner ??= learnerFor(trace, arrays, setting)), series, setting),
      graph: (signal: Node) => freezeOne({ [output]: trace.outputs[output] }, arrays, signal)[output],
    }
  },
})
