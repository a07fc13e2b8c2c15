import { describe, expect, test } from 'vitest'
import { failOnDivergence, stopAtStep } from '#electron/trainer/fitters/gradient/hooks/stopping'
import { Judge } from '#electron/trainer/fitters/gradient/judge'
import { train } from '#electron/trainer/fitters/gradient/loop'
import { Memory } from '#electron/trainer/fitters/gradient/memory'
import { scheduleFor } from '#electron/trainer/nn/schedules'
import { matchesAny } from '#shared/patterns'
import expected from '../../oracles/expected.json'

const step = () => ({ applied: true, outputs: {} })
const judgeOf = (train = {}, schedule = {}) =>
  new Judge({ train: { select: 'validation', metric: 'loss', ...train }, schedule }, new Memory())

describe('the loop', () => {
  test('calls the hooks in their life cycle, and asks one execution for all that they want', async () => {
    const calls = []
    const hook = (name, wanted) => ({
      beforeTraining: (done) => void calls.push(`${name} starts at ${done}`),
      beforeStep: () => wanted,
      afterStep: ({ number }) => void calls.push(`${name} sees ${number}`),
      afterTraining: ({ reason }) => void calls.push(`${name} ends by ${reason}`),
    })
    const takeStep = (_, wanted) => (calls.push(`step with ${wanted}`), step())
    expect(await train(takeStep, [stopAtStep(4), hook('a', ['x']), hook('b', ['x', 'y'])], 3)).toEqual({
      reason: 'step limit',
      steps: 4,
    })
    expect(calls).toEqual([
      'a starts at 3',
      'b starts at 3',
      'step with x,y',
      'a sees 4',
      'b sees 4',
      'b ends by step limit',
      'a ends by step limit',
    ])
  })

  test('takes no step when it starts at its limit', async () => {
    expect((await train(step, [stopAtStep(4)], 4)).steps).toBe(4)
  })

  test.each(['beforeTraining', 'shouldStop', 'beforeStep', 'afterStep'])(
    'runs every clean-up and reports every error when %s fails',
    async (stage) => {
      const endings = []
      const fail = (message) => () => {
        throw new Error(message)
      }
      const hooks = [
        { afterTraining: (ending) => endings.push(ending.reason) },
        { afterTraining: fail('second') },
        { [stage]: fail('first') },
      ]
      await expect(train(step, hooks, 0)).rejects.toThrow('first Also: second')
      expect(endings).toEqual(['error'])
    },
  )

  test('fails as diverged only after so many skips in a row', async () => {
    const applied = [false, false, true, false, false, false]
    await expect(train((done) => ({ applied: applied[done] }), [failOnDivergence(3, new Memory())], 0)).rejects.toThrow(
      '3 steps up to step 6',
    )
  })
})

describe('the judge', () => {
  const hearAll = (judge, scores) => scores.map((score, index) => (judge.hear(score, index + 1), judge.isOutOfPatience))

  test.each([
    ['loss', [NaN, 3, 1, 1, -Infinity, 2], 3],
    ['f1', [NaN, 0.2, 0.9, 0.9, Infinity, 0.1], 3],
  ])(
    'goes by the direction of %s, keeps the earlier of a tie, and never takes what is not finite',
    (metric, scores, best) => {
      const judge = judgeOf({ metric })
      hearAll(judge, scores)
      expect(judge.bestStep).toBe(best)
    },
  )

  test('loses patience after exactly so many checks without a gain above the threshold', () => {
    const judge = judgeOf({ patience: 2, threshold: 0.1 })
    expect(hearAll(judge, [5, 5.1, 4.8, 4.75, 4.72])).toEqual([false, false, false, false, true])
    expect(judge.bestStep).toBe(5)
  })
})

test.each(expected.schedules)('the schedule $settings matches PyTorch', ({ settings, rates, scores }) => {
  const judge = judgeOf({}, settings)
  const schedule = scheduleFor(settings, { lr: 0.1, stepsPerEpoch: 4, totalSteps: 40, plateaus: () => judge.plateaus })
  rates.forEach((rate, done) => {
    expect(schedule(done), `step ${done + 1}`).toBeCloseTo(rate, 9)
    if (scores) judge.hear(scores[done], done + 1)
  })
})

test.each([
  ['block1', true],
  ['block', false],
  ['block*', true],
  ['*.conv', true],
  ['*.norm.*', false],
  ['b*1*nel', true],
  ['block1.conv.kernel*kernel', false],
])('the pattern %s against block1.conv.kernel is %s', (pattern, matches) => {
  expect(matchesAny([pattern], 'block1.conv.kernel')).toBe(matches)
})
