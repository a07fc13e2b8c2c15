// Gradient descent: trains, and then puts the weights that the settings select in place.
import { networkJobOf } from '#shared/api/trainer'
import { range } from '#shared/arrays'
import { isNetwork } from '#shared/experiment/network'
import { evaluationOf, evaluatorFor } from '../../evaluation'
import { loadOwnCode } from '../../own/load'
import { predictorOf } from '../../predictor'
import { openTask } from '../../tasks'
import { tensorsOf } from '../checkpoint'
import type { Fitter } from '../fitter'
import { Training } from './training'

export const gradientFitter: Fitter = {
  fits: isNetwork,
  async fit(given, context) {
    const { reporter, stop } = context
    const job = networkJobOf(given)
    const own = await loadOwnCode(job.code)
    const task = openTask(job, own)
    const training = await Training.open(job, task, own, reporter, stop)
    const { reason, steps } = await training.run()
    if (reason === 'stop request' || stop.aborted) return undefined

    const { learner, judge } = training
    const { select, batch } = job.settings.train
    const best = select === 'last' ? undefined : await training.best
    if (best) await learner.write(best)
    else if (select !== 'last') {
      reporter.send({
        kind: 'log',
        level: 'warning',
        text: 'The watched score was never finite, so the last weights are used.',
      })
    }
    // Weights that validation chose were measured for it.
    if (select !== 'validation' || !best) await training.remeasure()

    const evaluation = evaluationOf(predictorOf(learner), batch, context)
    await task.calibrate?.(evaluation)
    const evaluate = evaluatorFor(task, evaluation, stop)
    return {
      endedBy: reason,
      selectedStep: select === 'last' ? steps : (judge.bestStep ?? steps),
      threshold: task.threshold,
      preprocessing: task.preprocessing,
      score: async (part) => (task.sizeOf(part) > 0 ? evaluate(part, range(task.sizeOf(part))) : undefined),
      weights: async () => tensorsOf(task.trace, await learner.read()),
    }
  },
}
