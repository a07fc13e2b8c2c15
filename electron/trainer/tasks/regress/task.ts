import type { FoldJob } from '#shared/api/trainer'
import { columnsOf } from '#shared/scores/predictions'
import { meanAndVariance } from '../../../datasets/dsp/statistics'
import type { Trace } from '../../engine/ir'
import type { Arrays } from '../../engine/learner'
import type { OwnCode } from '../../own/own-code'
import { OfSamples, problemOf } from '../samples'
import type { Part, Task } from '../task'
import { traceTask } from '../traces'
import type { TaskTrainer } from '../trainer'
import { SCALE } from './graph'

class Regression extends OfSamples implements Task {
  readonly trace: Trace
  readonly fixedValues: Arrays

  constructor(job: FoldJob, own?: OwnCode) {
    super(job)
    this.trace = traceTask(job.settings, problemOf(job), own)
    const { samples } = this.parts.train
    const targets = this.targetsOf('train', samples)
    const statistics = job.classes.map((_, target) => meanAndVariance(columnsOf(targets, samples.length, target)))
    this.fixedValues = {
      [SCALE.mean]: Float32Array.from(statistics, ({ mean }) => mean),
      [SCALE.sd]: Float32Array.from(statistics, ({ variance }) => Math.sqrt(variance) || 1),
    }
  }

  protected inputsFor(part: Part, samples: readonly number[]): Arrays {
    const { [SCALE.mean]: mean, [SCALE.sd]: sd } = this.fixedValues
    const scale = (value: number, at: number): number => (value - mean[at % mean.length]) / sd[at % sd.length]
    return {
      target: Float32Array.from(this.targetsOf(part, samples), scale),
      weight: new Float32Array(samples.length).fill(1),
    }
  }
}

export const regressTrainer: TaskTrainer = { open: (job, own) => new Regression(job, own) }
