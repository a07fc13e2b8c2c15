import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { loadBinding } from '#electron/trainer/engine/binding'
import { GraphBuilder } from '#electron/trainer/engine/graph/builder'
import { GraphLearner } from '#electron/trainer/engine/graph/learner'
import { conv } from '#electron/trainer/engine/graph/rules/conv'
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
import * as ops from '#electron/trainer/engine/ops'
import { updateRuleFor } from '#electron/trainer/nn/optimizers'
import { product, range, sum } from '#shared/arrays'
import { pattern, problem, relativeGap } from '../../../support/models'
import { lacksNative, native } from '../../../support/setting'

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

describe.skipIf(lacksNative())('natively', () => {
  const axis = (most) =>
    fc.record({
      taps: fc.integer({ min: 1, max: most }),
      more: fc.nat(most),
      stride: fc.integer({ min: 1, max: 3 }),
      before: fc.nat(),
      after: fc.nat(),
      choice: fc.nat(),
    })

  test(
    "a convolution in any tiles, and in each tuned form, has the values and gradients of TensorFlow's own",
    { tags: ['slow'] },
    () => {
      fc.assert(
        fc.property(fc.tuple(axis(5), axis(24)), fc.integer({ min: 1, max: 3 }), (axes, size) => {
          const each = (of) => axes.map(of)
          const margins = each(({ taps, before, after }) => [before % taps, after % taps])
          const node = convOf(
            [...each(({ taps, more }, index) => Math.max(1, taps - sum(margins[index])) + more), 3],
            [...each(({ taps }) => taps), 3, 4],
            each(({ stride }) => stride),
            margins,
          )
          const tilings = each(({ choice }, index) => tilingsOf(node, index).at(choice % tilingsOf(node, index).length))
          const graph = new GraphBuilder()
          const feeds = [...node.inputs, node].map(({ shape }, index) => {
            const whole = shape.map((side) => (side < 0 ? size : side))
            return {
              ref: graph.placeholder(shape),
              shape: whole,
              values: Float32Array.from(pattern(`${index}`, product(whole))),
            }
          })
          const [x, kernel, dy] = feeds.map(({ ref }) => ref)
          const forms = [
            conv({ graph }, [x, kernel], node),
            conv({ graph, tunedFor: 1 }, [x, kernel], node),
            tiledConv(graph, [x, kernel], node, tilings),
            convByTap(graph, [x, kernel], node),
          ]
          const fetches = forms.map(({ output, backward }) => [output, ...backward(dy)])
          const session = new Session(loadBinding(native.binding), graph.nodes)
          const [expected, ...others] = fetches.map((own) => session.run(feeds, own))
          session.close()
          for (const found of others) {
            found.forEach((values, index) => expect(relativeGap(values, expected[index])).toBeLessThan(3e-5))
          }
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
    const [plain, tuned] = [undefined, 64].map(
      (tunedFor) =>
        new GraphLearner(loadBinding(native.binding), trace, updateRuleFor({ optimizer: 'sgd' }), start, {
          tunedFor,
        }).gradients(batch).gradients,
    )
    for (const name in plain) expect(relativeGap(tuned[name], plain[name]), name).toBeLessThan(1e-5)
  })
})
