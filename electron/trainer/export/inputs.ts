// Inputs to check an export with. Only the synthetic ones are put in it, since real ones are somebody's recordings.
import { networkJobOf, type FoldJob } from '#shared/api/trainer'
import { mean, range, spreadOver } from '#shared/arrays'
import { randomFor } from '#shared/random'
import type { SampleShape } from '#shared/samples/dataset'
import { isConverted, Signals } from '../../datasets/cache'
import { meanAndVariance } from '../../datasets/dsp/statistics'
import type { PreprocessStep } from '../../datasets/signals/preprocess'
import { taskTrainers } from '../tasks'

/** Evenly spread over the dataset. None if it is not in this workspace. */
export function realInputs(job: FoldJob, count: number): Float32Array[] {
  if (!isConverted(job.data.folder)) return []
  const own = taskTrainers[job.settings.task].realInputs?.(networkJobOf(job), count)
  if (own) return own

  const signals = new Signals(job.data.signals)
  const samples = spreadOver(signals.samples, count).map((sample) => signals.read(sample))
  signals.close()
  return samples
}

/** Noisy waves, with each channel at the level and strength of the real samples, or else of the fitted preprocessing. */
export function syntheticInputs(
  shape: SampleShape,
  count: number,
  real: readonly Float32Array[],
  steps: readonly PreprocessStep[],
): Float32Array[] {
  const fitted = steps.find((step) => step.kind === 'standardize')
  // A feature has a level of its own, as a channel of one point would.
  const { channels, length } = fitted?.isPerFeature ? { channels: shape.length, length: 1 } : shape
  const levels = range(channels).map((channel) => {
    if (real.length === 0 || fitted?.isPerFeature) {
      return { centre: fitted?.mean[channel] ?? 0, spread: fitted?.sd[channel] ?? 1 }
    }
    const moments = real.map((sample) => meanAndVariance(sample.subarray(channel * length, (channel + 1) * length)))
    return {
      centre: mean(moments.map((own) => own.mean)),
      spread: Math.sqrt(mean(moments.map(({ variance }) => variance))),
    }
  })
  return range(count).map((index) => {
    const random = randomFor('export', index)
    const waves = levels.map(() => ({ cycles: 1 + 4 * random.uniform(), phase: random.uniform() }))
    return new Float32Array(channels * length).map((_, at) => {
      const { centre, spread } = levels[Math.floor(at / length)]
      const { cycles, phase } = waves[Math.floor(at / length)]
      return (
        centre +
        spread * (Math.sin(2 * Math.PI * (phase + (cycles * (at % length)) / length)) + Math.SQRT1_2 * random.normal())
      )
    })
  })
}
