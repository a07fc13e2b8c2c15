import { histogramOf, type WeightSample } from '#shared/runs/diagnostics'
import { trainableOf, weightsOf, type Trace } from '../../../engine/ir'
import { gradientOf, valueOf } from '../../../engine/learner'
import type { Hook } from '../loop'
import type { Reporter } from '../../../reporter'

/** Weights and gradients leave TensorFlow only at the steps that are recorded, the first of which is step 1. */
export function recordHistograms(every: number, trace: Trace, reporter: Reporter): Hook {
  const [all, trained] = [weightsOf(trace), trainableOf(trace)].map((weights) =>
    weights.map(({ attributes }) => attributes.name),
  )
  const isDue = (step: number): boolean => step === 1 || step % every === 0
  return {
    beforeStep: (number) => (isDue(number) ? [...all.map(valueOf), ...trained.map(gradientOf)] : []),
    afterStep({ number: step, outputs }) {
      if (!isDue(step)) return
      const sampleOf = (name: string): WeightSample => ({
        step,
        values: histogramOf(outputs[valueOf(name)]),
        gradient: trained.includes(name) ? histogramOf(outputs[gradientOf(name)]) : null,
      })
      reporter.send({ kind: 'histograms', weights: Object.fromEntries(all.map((name) => [name, sampleOf(name)])) })
    },
  }
}
