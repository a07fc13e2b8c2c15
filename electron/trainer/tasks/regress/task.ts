import type { NetworkJob } from '#shared/api/trainer'
import { range } from '#shared/arrays'
import { truthOfSamples } from '../../../datasets/answers'
import type { Trace } from '../../engine/ir'
import type { Arrays } from '../../engine/learner'
import type { OwnCode } from '../../own/own-code'
import { OfSamples, problemOf } from '../samples'
import type { Part, Task } from '../task'
import { traceTask } from '../traces'
import type { TaskTrainer } from '../trainer'
import { regressLink, scaledTargets, scaleOf } from './link'

class Regression extends OfSamples implements Task {
  readonly trace: Trace
  readonly fixedValues: Arrays

  constructor(job: NetworkJob, own?: OwnCode) {
    super(job)
    this.trace = traceTask(job.settings, problemOf(job), own)
    this.fixedValues = scaleOf(this.truthOf('train', range(this.sizeOf('train'))))
  }

  protected inputsFor(part: Part, samples: readonly number[]): Arrays {
    const truth = truthOfSamples(this.parts[part], samples, this.job.classes)
    return { target: scaledTargets(truth, this.fixedValues).values, weight: new Float32Array(samples.length).fill(1) }
  }
}

export const regressTrainer: TaskTrainer = { open: (job, own) => new Regression(job, own), link: regressLink }
