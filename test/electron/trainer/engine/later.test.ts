import { copyFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { jobFor } from '#electron/service/running/jobs'
import { readFold } from '#electron/store/tables/folds'
import { Workspace } from '#electron/store/workspace'
import { GraphLearner } from '#electron/trainer/engine/graph/learner'
import { weightsAtHand } from '#electron/trainer/fitters/gradient/hooks/weights-at-hand'
import { endingOf } from '#electron/trainer/fold'
import { Reporter } from '#electron/trainer/reporter'
import { quick } from '../../../support/runs'
import { testService } from '../../../support/service'
import { lacksNative, native, scratch } from '../../../support/setting'

const CALLS = ['step', 'evaluate', 'statistics', 'read', 'write', 'readOptimizer', 'writeOptimizer']

/** As a GPU does: each call takes effect in its turn, and answers some time later. */
function answerLater() {
  for (const name of CALLS) {
    const atOnce = GraphLearner.prototype[name]
    const spy = vi.spyOn(GraphLearner.prototype, name).mockImplementation(function (...given) {
      return sleep(1, atOnce.apply(this, given))
    })
    onTestFinished(() => spy.mockRestore())
  }
}

describe.skipIf(lacksNative())('a learner that answers later', () => {
  test('gives a fold the same weights and scores', async () => {
    const { home, train } = testService()
    const run = await train(
      quick(undefined, {
        model: { name: 'mlp', head: 'deep' },
        split: { folds: 1 },
        checkpoints: { every: '1 epoch' },
      }),
    )
    const workspace = new Workspace(home)
    onTestFinished(() => workspace.close())
    const job = jobFor(workspace, run.id, readFold(workspace.db, run.id, 0), [], { installed: native })
    const folder = scratch()
    copyFileSync(join(job.folder, 'roles.npy'), join(folder, 'roles.npy'))

    answerLater()
    const ending = await endingOf({ ...job, folder }, new Reporter(() => undefined), new AbortController().signal)
    const [{ weightsSha256, selectedStep, metrics }] = run.folds
    expect(GraphLearner.prototype.step).toHaveBeenCalledTimes(run.folds[0].steps)
    expect(ending).toMatchObject({
      kind: 'finished',
      result: { weightsSha256, selectedStep, scores: { heldOut: { metrics } } },
    })
  })
})

test("the user's hook reads the weights of the last step without waiting for them", async () => {
  let step = 0
  const weights = await weightsAtHand({ read: () => sleep(1, { step }) })
  step++
  await weights.hook.afterStep()
  expect(weights.read()).toEqual({ step: 1 })
})
