import { describe, expect, test } from 'vitest'
import { reachOf } from '#electron/datasets/conversations/packing'
import { loadBinding } from '#electron/trainer/engine/binding'
import { FLOAT } from '#electron/trainer/engine/graph/builder'
import { GraphLearner } from '#electron/trainer/engine/graph/learner'
import { buildProgram } from '#electron/trainer/engine/graph/program'
import { initialValues, withDraws } from '#electron/trainer/engine/learner'
import { layoutFor } from '#electron/trainer/engine/open'
import { updateRuleFor } from '#electron/trainer/nn/optimizers'
import { syntheticFamily } from '#electron/trainer/self-test'
import { traceTask } from '#electron/trainer/tasks/traces'
import { batchOfText } from '#electron/trainer/tasks/suggest/batch'
import { keysOf, mapValues, range } from '#shared/arrays'
import { END } from '#shared/samples/conversations'
import { OPTIMIZERS } from '#shared/experiment/catalogue'
import { randomFor } from '#shared/random'
import { FAMILIES } from '#shared/api/self-test'
import { GPU_KERNELS } from '../../../support/gpu-kernels'
import { problem, relativeGap } from '../../../support/models'
import { lacksNative, native } from '../../../support/setting'

const SGD = updateRuleFor({ optimizer: 'sgd' })
const layoutOf = (trace, towers, device = 'cpu') =>
  layoutFor({ runtime: { towers, kernels: 'tuned' }, train: { batch: 8 } }, device, trace)
const open = ({ trace, start }, towers) =>
  new GraphLearner(loadBinding(native.binding), trace, SGD, start, layoutOf(trace, towers))
const onCards = (trace, rule, towers) => buildProgram(trace, rule, layoutOf(trace, towers, 'gpu'))

function rowsOf({ size, inputs }, rows) {
  const pick = (values, width = values.length / size) =>
    Float32Array.from(rows.flatMap((row) => [...values.subarray(row * width, (row + 1) * width)]))
  return { size: rows.length, inputs: mapValues(inputs, (values) => pick(values)) }
}

function expectAsOnOne(given, batch, towers, names) {
  const [one, many] = [1, towers].map((count) => {
    const learner = open(given, count)
    const batchAt = (step) => withDraws(given.trace, batch, [step])
    const { gradients } = learner.gradients(batchAt(0))
    const { outputs } = range(3)
      .map((step) => learner.step(batchAt(step), 0.05, ['loss', ...names]))
      .at(-1)
    return [gradients, outputs, learner.read()]
  })
  one.forEach((arrays, part) => {
    for (const name in arrays) expect(relativeGap(many[part][name], arrays[name]), name).toBeLessThan(1e-5)
  })
}

describe.skipIf(lacksNative())('on the CPU', () => {
  test.each([
    ['mlp', 2, 5],
    ['mlp', 3, 2],
    ['custom', 2, 5],
  ])('%s on %i towers, with %i weighted samples and dropout, trains as on one', (model, towers, size) => {
    const given = problem(model, 32, { dropout: 0.3 })
    expectAsOnOne(given, rowsOf(given.batch, range(size)), towers, ['losses', 'probabilities'])
  })

  test.each([
    ['hred', 2, 5],
    ['hred', 3, 2],
    ['flat_gru', 2, 5],
  ])('%s on %i towers, with %i conversations and dropout, trains as on one', (name, towers, size) => {
    const random = randomFor('towers')
    const upTo = (most) => 1 + Math.floor(most * random.uniform())
    const conversations = range(size).map(() => range(upTo(4)).map(() => range(upTo(5)).map(() => END + upTo(9))))
    const model = { name, embedding: 6, units: 7, contextUnits: 5, dropout: 0.3 }
    const reach = reachOf(conversations)
    const trace = traceTask({ task: 'suggest', model }, { channels: 1, length: 1, classes: END + 10, reach })
    const scored = conversations.map((turns) => ({ turns }))
    expectAsOnOne({ trace, start: initialValues(trace, [0]) }, batchOfText(name, scored, reach), towers, ['losses'])
  })

  test('a Dice loss spans the towers', () => {
    const { trace, batchOf } = syntheticFamily('unet3d')
    const given = { trace, start: initialValues(trace, [0]) }
    const batch = rowsOf(batchOf(2), [0, 1, 1])
    batch.inputs.target.reverse().fill(0, 0, 9000)
    const [one, two] = [1, 2].map((towers) => open(given, towers).gradients(batch))
    expect(two.loss).toBeCloseTo(one.loss, 5)
    for (const name in one.gradients) {
      expect(relativeGap(two.gradients[name], one.gradients[name]), name).toBeLessThan(1e-3)
    }
  })

  test("batch norm's running statistics are the towers', weighted by their samples", () => {
    const given = problem('fcn')
    const after = (towers, rows) => {
      const learner = open(given, towers)
      learner.step(rowsOf(given.batch, rows), 0, [])
      return learner.read()
    }
    const both = after(2, range(5))
    const first = after(1, [0, 2, 4])
    const second = after(1, [1, 3])
    for (const name of ['block2.norm.mean', 'block2.norm.variance']) {
      expect(
        relativeGap(
          both[name],
          first[name].map((value, at) => 0.6 * value + 0.4 * second[name][at]),
        ),
      ).toBeLessThan(1e-5)
    }
  })
})

test('on two cards, each has the same convolutions, and the weights and their update stay on the first', () => {
  const { nodes } = onCards(problem('fcn').trace, SGD, 2)
  const devicesOf = (op) => nodes.filter((node) => node.op === op).map(({ device }) => device)
  expect(devicesOf('Conv2DBackpropFilter').sort()).toEqual(
    range(6).map((index) => `/device:GPU:${Math.floor(index / 3)}`),
  )
  expect(new Set(['VarHandleOp', 'ResourceApplyMomentum', 'Switch', 'Merge'].flatMap(devicesOf))).toEqual(
    new Set([undefined]),
  )
})

test('a graph for a GPU has only ops whose kernels have been looked up', () => {
  const rules = keysOf(OPTIMIZERS).map((optimizer) => updateRuleFor({ optimizer, clip: 1, weightDecay: 0.1 }))
  const programs = [
    ...keysOf(FAMILIES).map((name) => onCards(syntheticFamily(name).trace, SGD, 1)),
    ...rules.map((rule) => onCards(problem('custom', 32, { dropout: 0.1 }).trace, rule, 2)),
  ]
  const used = new Set(programs.flatMap(({ nodes }) => nodes.map(({ op }) => op)))
  const known = Object.values(GPU_KERNELS).flatMap((names) => names.split(' '))
  expect([...used].filter((op) => !known.includes(op))).toEqual([])
  expect(used.size).toBeGreaterThan(75)
})

test('where ops overlap, no addition feeds another, which TensorFlow would merge and reorder', () => {
  for (const name of keysOf(FAMILIES)) {
    const { nodes } = buildProgram(syntheticFamily(name).trace, SGD, { tunedFor: 8 })
    const sums = new Set(
      nodes.filter(({ op, attributes }) => op === 'AddV2' && attributes.T === FLOAT).map((own) => own.name),
    )
    const readers = nodes.filter(({ inputs }) => inputs.some((input) => sums.has(input)))
    expect(
      readers.map(({ op }) => op),
      name,
    ).toEqual([...sums].map(() => 'Snapshot'))
  }
})
