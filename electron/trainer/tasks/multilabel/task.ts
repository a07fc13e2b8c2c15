import type { NetworkJob } from '#shared/api/trainer'
import { range } from '#shared/arrays'
import type { Predictions } from '#shared/scores/predictions'
import { USUAL_THRESHOLD } from '#shared/tasks/multilabel/ranking'
import { multilabel } from '#shared/tasks/multilabel/spec'
import type { Answers } from '#shared/tasks/spec'
import type { Trace } from '../../engine/ir'
import type { Arrays } from '../../engine/learner'
import type { OwnCode } from '../../own/own-code'
import { OfSamples, problemOf } from '../samples'
import type { Evaluation, Part, Task } from '../task'
import { traceTask } from '../traces'
import type { TaskTrainer } from '../trainer'
import { THRESHOLDS } from './graph'
import { multilabelLink, thresholdsFor } from './link'

class Multilabel extends OfSamples implements Task {
  readonly trace: Trace
  /** A warm start would otherwise bring those of another model. */
  readonly fixedValues: Arrays

  constructor(job: NetworkJob, own?: OwnCode) {
    super(job)
    this.trace = traceTask(job.settings, problemOf(job), own)
    this.fixedValues = { [THRESHOLDS]: new Float32Array(job.classes.length).fill(USUAL_THRESHOLD) }
  }

  /** On the inner split or, where there is none, on the training part. */
  async calibrate(evaluation: Evaluation): Promise<void> {
    const part = this.sizeOf('inner') > 0 ? 'inner' : 'train'
    const answered = await this.answer(part, range(this.sizeOf(part)), evaluation)
    if (answered) {
      await evaluation.predictor.write({ [THRESHOLDS]: thresholdsFor(multilabel.tabulate(answered.answers)) })
    }
  }

  /** During training there are no thresholds yet, so validation takes those that it would choose. */
  protected override rowsOf(part: Part, answers: Answers, losses: Float32Array): Predictions {
    const rows = super.rowsOf(part, answers, losses)
    if (part !== 'validation') return rows
    const thresholds = thresholdsFor(rows)
    const predicted = Float32Array.from(rows.columns.probability, (own, at) =>
      Number(own >= thresholds[at % rows.outputs]),
    )
    return { ...rows, columns: { ...rows.columns, predicted } }
  }

  protected inputsFor(part: Part, samples: readonly number[]): Arrays {
    return {
      target: Float32Array.from(this.targetsOf(part, samples)),
      weight: new Float32Array(samples.length).fill(1),
    }
  }
}

export const multilabelTrainer: TaskTrainer = { open: (job, own) => new Multilabel(job, own), link: multilabelLink }
