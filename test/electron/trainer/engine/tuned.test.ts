import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest'
import { bytesOf, sha256Of } from '#electron/files/disk'
import { multiply, sum as sumAlong } from '#electron/trainer/engine/arithmetic'
import { loadBinding } from '#electron/trainer/engine/binding'
import { GraphBuilder } from '#electron/trainer/engine/graph/builder'
import { compiledByTap, compiledTiles } from '#electron/trainer/engine/graph/compiled/conv'
import { staysInCache } from '#electron/trainer/engine/graph/compiled/costs'
import { hasCompiledOps } from '#electron/trainer/engine/graph/compiled/offer'
import { suitsPlanes } from '#electron/trainer/engine/graph/compiled/volumes'
import { GraphLearner } from '#electron/trainer/engine/graph/learner'
import { buildProgram } from '#electron/trainer/engine/graph/program'
import { conv } from '#electron/trainer/engine/graph/rules/conv'
import { lstm } from '#electron/trainer/engine/graph/rules/lstm'
import { conv3d } from '#electron/trainer/engine/graph/rules/volumes'
import { Session } from '#electron/trainer/engine/graph/session'
import {
  fourier,
  MOST_WINOGRAD_INPUTS,
  termsOfFourier,
  winograd,
} from '#electron/trainer/engine/graph/tiled/algorithms'
import { convByTap } from '#electron/trainer/engine/graph/tiled/by-tap'
import { chooseForm, tilingsOf } from '#electron/trainer/engine/graph/tiled/choice'
import { tiledConv } from '#electron/trainer/engine/graph/tiled/conv'
import { BATCH, trace as traceOf } from '#electron/trainer/engine/ir'
import * as ops from '#electron/trainer/engine/ops'
import { isMostlyCompiled } from '#electron/trainer/engine/threads'
import { groupNorm } from '#electron/trainer/engine/volume-ops'
import { updateRuleFor } from '#electron/trainer/nn/optimizers'
import { product, range, sum } from '#shared/arrays'
import { pattern, patternedWeights, problem, relativeGap } from '../../../support/models'
import { lacksNative, native } from '../../../support/setting'

// The compiled ops read this once. The other files have them on one thread.
process.env.OMP_NUM_THREADS = '3'

const dot = (a, b) => sum(a.map((value, at) => value * b[at]))

test('every algorithm gives the correlation', () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 64 }), fc.integer({ min: 1, max: 64 }), fc.boolean(), (a, b, isShort) => {
      const [outputs, taps] = isShort ? [1 + (a % 7), 1 + (b % (MOST_WINOGRAD_INPUTS - (a % 7)))] : [a, b]
      const x = pattern('x', outputs + taps - 1)
      const kernel = pattern('kernel', taps)
      const terms = (isShort ? winograd : fourier)(outputs, taps)
      const found = range(outputs).map((at) =>
        sum(terms.map((term) => term.outputs[at] * dot(term.inputs, x) * dot(term.taps, kernel))),
      )
      expect(
        relativeGap(
          found,
          range(outputs).map((at) => dot(kernel, x.slice(at))),
        ),
      ).toBeLessThan(1e-9)
      expect(terms).toHaveLength(isShort ? x.length : termsOfFourier(x.length))
    }),
    { numRuns: 200 },
  )
})

const convOf = (shape, kernel, strides, padding) =>
  ops.conv(
    ops.input('x', shape),
    ops.variable('kernel', kernel, () => 0),
    { strides, padding },
  )

test('tiles are chosen where they save work, and never need a tensor that Electron could not allocate', () => {
  const along = (length, taps, channels, batch) =>
    chooseForm(
      convOf(
        [1, length, channels],
        [1, taps, channels, channels],
        [1, 1],
        [
          [0, 0],
          [taps >> 1, taps >> 1],
        ],
      ),
      batch,
    )?.[1]
  expect(along(52, 5, 128, 64)).toMatchObject({ outputs: 4, terms: 8 })
  expect(along(256, 41, 32, 32).inputs).toBeGreaterThan(60)
  expect(along(52, 5, 2, 64)).toEqual(undefined)
  expect(along(8, 3, 128, 1)).toEqual(undefined)
  expect(along(30_000, 5, 128, 64)).toEqual(undefined)
})

test('a small image with many channels is taken tap by tap', () => {
  const formFor = (side) =>
    chooseForm(
      convOf(
        [side, side, 512],
        [3, 3, 512, 512],
        [1, 1],
        range(2).map(() => [1, 1]),
      ),
      32,
    )
  expect(formFor(2)).toEqual('by tap')
  expect(formFor(16)).toMatchObject([{ outputs: 4 }, { outputs: 4 }])
})

test('ops take turns only in a step that is mostly compiled ones', () => {
  const inTurn = ['mlp', 'fcn', 'lstm', 'resnet18_1d', 'inception_time', 'eegnet'].filter((model) =>
    isMostlyCompiled(problem(model, 64).trace),
  )
  expect(inTurn).toEqual(['fcn', 'lstm', 'resnet18_1d'])
})

const SGD = updateRuleFor({ optimizer: 'sgd' })

const axis = (most) =>
  fc.record({
    taps: fc.integer({ min: 1, max: most }),
    more: fc.nat(most),
    stride: fc.integer({ min: 1, max: 3 }),
    before: fc.nat(),
    after: fc.nat(),
    choice: fc.nat(),
  })

function convAlong(axes, channels, filters) {
  const each = (of) => axes.map(of)
  const margins = each(({ taps, before, after }) => [before % taps, after % taps])
  const node = convOf(
    [...each(({ taps, more }, index) => Math.max(1, taps - sum(margins[index])) + more), channels],
    [...each(({ taps }) => taps), channels, filters],
    each(({ stride }) => stride),
    margins,
  )
  return {
    node,
    tilings: each(({ choice }, index) => tilingsOf(node, index).at(choice % tilingsOf(node, index).length)),
  }
}

/** `formsOf` lowers the node in several ways, of which the first is the reference. */
function expectAlike(node, size, formsOf, scale = 1) {
  const graph = new GraphBuilder()
  const feeds = [...node.inputs, node].map(({ shape }, index) => {
    const whole = shape.map((side) => (side < 0 ? size : side))
    const values = Float32Array.from(pattern(`${index}`, product(whole)), (value) => scale * value)
    return { ref: graph.placeholder(shape), shape: whole, values }
  })
  const inputs = feeds.map(({ ref }) => ref)
  const dy = inputs.pop()
  const fetches = formsOf(graph, inputs).map(({ output, backward }) => [output, ...backward(dy)])
  const session = new Session(loadBinding(native.binding), graph.nodes)
  const [expected, ...others] = fetches.map((own) => session.run(feeds, own))
  session.close()
  for (const found of others) {
    found.forEach((values, index) => {
      expect(values).toHaveLength(expected[index].length)
      expect(relativeGap(values, expected[index])).toBeLessThan(3e-5)
    })
  }
}

afterEach(() => vi.unstubAllEnvs())

describe.skipIf(lacksNative())('natively', () => {
  test(
    "a convolution in any tiles, and in each tuned form, has the values and gradients of TensorFlow's own",
    { tags: ['slow'] },
    () => {
      fc.assert(
        fc.property(fc.tuple(axis(5), axis(24)), fc.integer({ min: 1, max: 3 }), (axes, size) => {
          const { node, tilings } = convAlong(axes, 3, 4)
          expectAlike(node, size, (graph, inputs) => [
            conv({ graph }, inputs, node),
            conv({ graph, tunedFor: 1 }, inputs, node),
            tiledConv(graph, inputs, node, tilings),
            convByTap(graph, inputs, node),
          ])
        }),
        {
          numRuns: 60,
          examples: [[[0, 1].map(() => ({ taps: 1, more: 3, stride: 1, before: 0, after: 0, choice: 0 })), 2]],
        },
      )
    },
  )

  test('a step takes denormal numbers for 0, and leaves JavaScript its own', () => {
    const graph = new GraphBuilder()
    const x = graph.placeholder([2])
    const squares = graph.float('Mul', [x, x])
    const session = new Session(loadBinding(native.binding), graph.nodes)
    const [[small, large]] = session.run([{ ref: x, shape: [2], values: Float32Array.of(1e-20, 2) }], [squares])
    session.close()
    expect(small).toEqual(0)
    expect(large).toEqual(4)
    expect(String(Number.MIN_VALUE * large)).toBe('2e-323')
  })

  test.each([
    ['lstm', 1],
    ['lstm', 23],
    ['lstm', 205],
    ['custom', 32],
  ])('%s over %i points has the same gradients tuned', (model, length) => {
    const { trace, start, batch } = problem(model, length)
    const binding = loadBinding(native.binding)
    const gradientsFor = (tunedFor) =>
      new GraphLearner(binding, trace, SGD, start, { tunedFor }).gradients(batch).gradients
    const plain = gradientsFor(undefined)
    const asOffered = gradientsFor(64)
    vi.stubEnv('FOLDWISE_COMPILED_OPS', '0')
    for (const tuned of [asOffered, gradientsFor(64)]) {
      for (const name in plain) expect(relativeGap(tuned[name], plain[name]), name).toBeLessThan(1e-5)
    }
  })
})

const canHaveCompiledOps =
  process.platform === 'linux' && process.arch === 'x64' && / avx2 /.test(readFileSync('/proc/cpuinfo', 'utf8'))

describe.skipIf(!canHaveCompiledOps || lacksNative()).each(['AVX2', 'ALL'])('the compiled ops, up to %s', (most) => {
  beforeEach(() => {
    loadBinding(native.binding)
    expect(hasCompiledOps()).toBe(true)
    vi.stubEnv('ONEDNN_MAX_CPU_ISA', most)
  })

  const expectConv = ({ node, tilings }, size) =>
    expectAlike(node, size, (graph, inputs) => [
      conv({ graph }, inputs, node),
      conv({ graph, tunedFor: 64, isCompiled: true }, inputs, node),
      compiledTiles(graph, inputs, node, tilings),
      compiledByTap(graph, inputs, node),
    ])

  test(
    "a convolution in any tiles, and tap by tap, has the values and gradients of TensorFlow's own",
    { tags: ['slow'] },
    () => {
      const width = fc.constantFrom(1, 3, 16, 43, 131)
      fc.assert(
        fc.property(
          fc.tuple(axis(4), axis(12)),
          width,
          width,
          fc.integer({ min: 1, max: 9 }),
          (axes, channels, filters, size) => expectConv(convAlong(axes, channels, filters), size),
        ),
        { numRuns: 40 },
      )
    },
  )

  test.each([
    { taps: 3, stride: 1, outputs: 4 },
    { taps: 5, stride: 2, outputs: 4 },
    { taps: 4, stride: 1, outputs: 3 },
  ])('and so has one of $taps taps in tiles of 6 x 6 terms', ({ taps, stride, outputs }) => {
    const axes = [8, 11].map((more) => ({ taps, more, stride, before: 1, after: 1, choice: outputs - 1 }))
    const given = convAlong(axes, 139, 21)
    expect(given.tilings).toMatchObject([{ terms: 6 }, { terms: 6 }])
    expectConv(given, 7)
  })

  test('and so has one whose weights are too many for the cache', () => {
    const axes = [1, 2].map((stride) => ({ taps: 3, more: 4, stride, before: 1, after: 1, choice: 1 }))
    const given = convAlong(axes, 270, 197)
    expect(staysInCache(product(given.tilings.map(({ terms }) => terms)) * 2 * 270 * 197)).toBe(false)
    expectConv(given, 47)
  })

  test.each([
    [[1, 7, 8, 8], 9, 1],
    [[5, 13, 10, 21], 16, 3],
    [[2, 8, 7, 130], 40, 2],
  ])('and so has one of volumes of %j, plane by plane', (sample, filters, size) => {
    const shape = [BATCH, ...sample]
    const ofKernel = [3, 3, 3, sample[3], filters]
    expect(suitsPlanes(shape, ofKernel)).toBe(true)
    const node = { shape: shape.with(4, filters), inputs: [{ shape }, { shape: ofKernel }] }
    expectAlike(node, size, (graph, inputs) =>
      [false, true].map((isCompiled) => conv3d({ graph, isCompiled }, ...inputs, shape, ofKernel)),
    )
  })

  test.each([
    { size: 1, steps: 1, width: 1, units: 1, scale: 1 },
    { size: 5, steps: 9, width: 3, units: 21, scale: 1e-4 },
    { size: 7, steps: 2, width: 2, units: 8, scale: 6 },
    { size: 101, steps: 20, width: 130, units: 150, scale: 0.2 },
  ])(
    "an LSTM of $units units, on values up to $scale, has those of TensorFlow's own",
    ({ size, steps, width, units, scale }) => {
      const shapes = [[BATCH, steps, width], [width + units, 4 * units], [4 * units], [4 * units]]
      const node = { op: 'lstm', shape: [BATCH, steps, units], inputs: shapes.map((shape) => ({ shape })) }
      const formsOf = (graph, inputs) =>
        [{ graph }, { graph, tunedFor: size, isCompiled: true }].map((own) => lstm(own, inputs, node))
      expectAlike(node, size, formsOf, scale)
    },
  )

  function normOf(name, x) {
    const channels = x.shape.at(-1)
    const [scale, offset] = ['scale', 'offset'].map((part) => ops.variable(`${name}.${part}`, [channels], () => 0))
    if (x.shape.length === 5) return groupNorm(x, scale, offset, { groups: 2, epsilon: 1e-5 })
    const [mean, variance] = ['mean', 'variance'].map((part) =>
      ops.variable(`${name}.${part}`, [channels], () => 1, false),
    )
    return ops.batchNorm(x, { scale, offset, mean, variance }, { epsilon: 1e-5, momentum: 0.1 })
  }

  /** Each way in which a norm can be read: by a ReLU alone, through a sum with a shortcut, and by more than one op. */
  function normsOver(shape, size) {
    const learnt = ops.variable('learnt', [1, ...shape], () => 0)
    const x = multiply(ops.input('x', shape), learnt)
    const first = ops.relu(normOf('first', x))
    const second = ops.relu(ops.add(x, normOf('second', first)))
    const third = normOf('third', second)
    const last = multiply(ops.add(ops.relu(third), third), ops.input('factor', shape))
    const losses = ops.reshape(sumAlong(ops.reshape(last, [product(shape)]), 1), [])
    const trace = traceOf({ loss: ops.weightedMean(losses, ops.input('weight', [])) })
    const around = (mean, name) => Float32Array.from(pattern(name, size * product(shape)), (value) => value + mean)
    const inputs = { x: around(2, 'x'), factor: around(0, 'factor'), weight: new Float32Array(size).fill(1) }
    return { trace, batch: { size, inputs } }
  }

  const open = (trace, tunedFor) =>
    new GraphLearner(loadBinding(native.binding), trace, SGD, patternedWeights(trace), { tunedFor })

  test.each([
    [[1, 3, 1], 4],
    [[9, 31, 21], 5],
    [[2, 9, 300], 7],
    [[3, 4, 5, 6], 1],
    [[12, 11, 13, 16], 3],
  ])('norms over %j, in a batch of %i, have the plain gradients and running statistics', (shape, size) => {
    const { trace, batch } = normsOver(shape, size)
    const [plain, compiled] = [undefined, size].map((tunedFor) => {
      const learner = open(trace, tunedFor)
      const { loss, gradients } = learner.gradients(batch)
      return { loss: [loss], ...gradients, ...(shape.length === 3 && learner.statistics(batch)) }
    })
    expect(Object.keys(compiled).sort()).toEqual(Object.keys(plain).sort())
    for (const name in plain) expect(relativeGap(compiled[name], plain[name]), name).toBeLessThan(1e-4)
    const { nodes } = buildProgram(trace, SGD, { tunedFor: size })
    expect(nodes.filter(({ op }) => op === 'FoldwiseNorm')).toHaveLength(3)
  })

  test.each(['fcn', 'lstm'])('%s repeats its gradients to the bit, and takes no step from a NaN', (model) => {
    const { trace, batch } = problem(model, 200)
    const learner = open(trace, 64)
    const hashes = range(5).map(() => sha256Of(Object.values(learner.gradients(batch).gradients).map(bytesOf)))
    expect(new Set(hashes).size).toBe(1)
    batch.inputs.signal[7] = NaN
    expect(learner.step(batch, 0.1, [])).toMatchObject({ applied: false })
  })
})
