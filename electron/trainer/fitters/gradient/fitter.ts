// Gradient descent: trains, and then puts the weights that the settings select in place.
import { predictorOf } from '../../predictor'
import type { Fitter } from '../fitter'
import { Training } from './training'

export const gradientFitter: Fitter = {
  fits: () => true,
  async fit({ job, task, own }, { reporter, stop }) {
    const training = await Training.open(job, task, own, reporter, stop)
    const { reason, steps } = await training.run()
    if (reason === 'stop request' || stop.aborted) return undefined

    const { learner, judge } = training
    const { select } = job.settings.train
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
    const selectedStep = select === 'last' ? steps : (judge.bestStep ?? steps)
    return { predictor: predictorOf(learner), endedBy: reason, selectedStep }
  },
}
