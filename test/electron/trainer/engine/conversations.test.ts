import { describe, expect, test } from 'vitest'
import { packFlat, packForHred, reachOf } from '#electron/datasets/conversations/packing'
import { loadBinding } from '#electron/trainer/engine/binding'
import { loadTfjs } from '#electron/trainer/engine/eager/backend'
import { EagerLearner } from '#electron/trainer/engine/eager/learner'
import { GraphLearner } from '#electron/trainer/engine/graph/learner'
import { initialValues } from '#electron/trainer/engine/learner'
import { updateRuleFor } from '#electron/trainer/nn/optimizers'
import { predictorOf } from '#electron/trainer/predictor'
import { beamSearch, bitsOf, sampleTurns, startAfter } from '#electron/trainer/tasks/suggest/search'
import { stepperOf } from '#electron/trainer/tasks/suggest/stepper'
import { traceTask } from '#electron/trainer/tasks/traces'
import { range, sum } from '#shared/arrays'
import { randomFor } from '#shared/random'
import expected from '../../../oracles/conversations.json'
import { patternedWeights, relativeGap } from '../../../support/models'
import { largestGap } from '../../../support/runs'
import { lacksNative, native } from '../../../support/setting'

const ALL = expected.conversations.map((turns) => ({ turns }))
const traced = (...model) => new GraphLearner(loadBinding(native.binding), ...model)

function open(model, learnerFor, reach = reachOf(expected.conversations), words = expected.words) {
  const trace = traceTask({ task: 'suggest', model }, { channels: 1, length: 1, classes: words, reach })
  const learner = learnerFor(trace, updateRuleFor({ optimizer: 'sgd' }), patternedWeights(trace))
  function batchOf(conversations) {
    const { inputs, owners } = (model.name === 'hred' ? packForHred : packFlat)(conversations, reach)
    return { size: owners.length, owners, inputs: { ...inputs, weight: owners.map(() => 1) } }
  }
  function costsOf(conversations) {
    const batch = batchOf(conversations)
    const { losses } = learner.evaluate(batch, ['losses'])
    return conversations.map((_, owner) => sum(losses.filter((__, row) => batch.owners[row] === owner)))
  }
  return { trace, learner, batchOf, costsOf, stepper: stepperOf(predictorOf(learner), trace) }
}

describe.skipIf(lacksNative()).each(expected.models)(
  '$model.name, $model.cell, $model.context, $model.output',
  ({ model, bits }) => {
    test("has NumPy's cost, in any company and with any number of unused steps", () => {
      const [tight, loose] = [undefined, { words: 11, turns: 9, tokens: 30 }].map((reach) => open(model, traced, reach))
      expect(largestGap(tight.costsOf(ALL), bits)).toBeLessThan(1e-4)
      expect(
        largestGap(
          ALL.flatMap((one) => loose.costsOf([one])),
          bits,
        ),
      ).toBeLessThan(1e-4)
      expect(loose.learner.gradients(loose.batchOf(ALL)).loss).toBeCloseTo(sum(bits) / (12 + 6 + 15), 5)
    })

    test("has the gradients that TF.js's tape gives", async () => {
      const tf = await loadTfjs(null)
      const [ours, theirs] = [traced, (...given) => new EagerLearner(tf, ...given)].map((learnerFor) => {
        const { learner, batchOf } = open(model, learnerFor, { words: 8, turns: 7, tokens: 20 })
        return learner.gradients(batchOf(ALL)).gradients
      })
      expect(Object.keys(ours).sort()).toEqual(Object.keys(theirs).sort())
      for (const name in theirs) expect(relativeGap(ours[name], theirs[name]), name).toBeLessThan(1e-4)
    })

    test('costs a turn the same a step at a time', async () => {
      const { stepper, costsOf } = open(model, traced)
      const { turns } = ALL[2]
      const candidates = [turns[2], turns[0], turns[1]]
      const packed = costsOf(candidates.map((last) => ({ turns: [turns[1], last], from: 1, to: 2 })))
      expect(largestGap(await bitsOf(stepper, await startAfter(stepper, [turns[1]]), candidates), packed)).toBeLessThan(
        1e-4,
      )
    })
  },
)

describe.skipIf(lacksNative())('on three words', () => {
  const turnsOf = (length) =>
    length === 0 ? [[]] : turnsOf(length - 1).flatMap((turn) => [3, 4, 5].map((word) => [...turn, word]))

  test('a wide beam finds what exhaustive search finds, and a narrow one no two alike', async () => {
    const { stepper } = open(expected.models[0].model, traced, undefined, 6)
    const start = await startAfter(stepper, [[4, 3]])
    const all = [1, 2, 3].flatMap(turnsOf)
    const exhaustive = (await bitsOf(stepper, start, all))
      .map((bits, index) => ({ bits, tokens: all[index] }))
      .sort((a, b) => a.bits - b.bits)
    const found = (await beamSearch(stepper, start, 100, 3)).sort((a, b) => a.bits - b.bits)
    expect(found.map(({ tokens }) => tokens)).toEqual(exhaustive.map(({ tokens }) => tokens))
    expect(largestGap(...[found, exhaustive].map((own) => own.map(({ bits }) => bits)))).toBeLessThan(1e-4)
    expect(new Set((await beamSearch(stepper, start, 4, 3)).map(({ tokens }) => String(tokens))).size).toBe(4)
  })

  test("draws follow the model's probabilities among the words", async () => {
    const { stepper } = open(expected.models[0].model, traced, undefined, 6)
    const start = await startAfter(stepper, [])
    const shares = [...(await stepper.step('decoder', Float32Array.of(1), start))[1].slice(3)].map(Math.exp)
    const draws = await sampleTurns(stepper, start, 3000, 1, randomFor('draws'))
    const counted = [3, 4, 5].map((word) => draws.filter(({ tokens }) => String(tokens) === String(word)).length / 3000)
    expect(
      largestGap(
        counted,
        shares.map((share) => share / sum(shares)),
      ),
    ).toBeLessThan(0.03)
  })
})

test('recurrent matrices start orthogonal', () => {
  const values = initialValues(open(expected.models[0].model, () => undefined).trace, [0])['turn.recurrentKernel']
  const product = (a, b, first) => sum(range(5).map((at) => values[15 * a + first + at] * values[15 * b + first + at]))
  for (const first of [0, 5, 10]) {
    expect(largestGap([product(0, 0, first), product(4, 4, first), product(1, 4, first)], [1, 1, 0])).toBeLessThan(1e-5)
  }
})
