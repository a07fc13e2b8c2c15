import { join } from 'node:path'
import type { FoldJob } from '#shared/api/trainer'
import { product, range, spreadOver, sum } from '#shared/arrays'
import type { TrainingFigure } from '#shared/runs/curves'
import { finiteOrNull } from '#shared/scores/metric'
import {
  RECONSTRUCTION_FILES,
  type Reconstruction,
  type ReconstructionPreview,
} from '#shared/tasks/autoencode/reconstructions'
import { sketchOf } from '../../../datasets/signals/plots'
import { writeWhole } from '../../../files/disk'
import type { Trace } from '../../engine/ir'
import type { Arrays, Learner } from '../../engine/learner'
import { keepPreviews } from '../../fitters/gradient/hooks/previews'
import type { Hook } from '../../fitters/gradient/loop'
import type { OwnCode } from '../../own/own-code'
import { resultPath } from '../../result-path'
import { OfSamples, problemOf } from '../samples'
import type { Part, Task, TrainingSums } from '../task'
import { traceTask } from '../traces'
import type { TaskTrainer } from '../trainer'

const PREVIEWED = 4
const WORST = 12
const DRAWN_CHANNELS = 1

export class Autoencoding extends OfSamples implements Task {
  readonly trace: Trace

  readonly chartedOutputs = ['objective']
  readonly figures: TrainingFigure[] = ['loss']

  constructor(job: FoldJob, own?: OwnCode) {
    super(job)
    this.trace = traceTask(job.settings, problemOf(job), own)
  }

  sums(_: readonly number[], { objective }: Arrays): TrainingSums {
    return { loss: [sum(objective), objective.length] }
  }

  /** Draws the same few samples as training goes. None of them is held out. */
  hooks(learner: Learner, totalSteps: number): Hook[] {
    const part = this.sizeOf('validation') > 0 ? 'validation' : 'train'
    const count = Math.min(PREVIEWED, this.sizeOf(part))
    const positions = spreadOver(this.sizeOf(part), count)
    const draw = (): Omit<ReconstructionPreview, 'step'> => ({ samples: this.reconstruct(learner, part, positions) })
    return [keepPreviews(join(this.job.folder, RECONSTRUCTION_FILES.previews), totalSteps, draw)]
  }

  protected override finish(learner: Learner, part: Part, rows: Float32Array): void {
    const width = 1 + product(this.trace.outputs.code.shape.slice(1))
    const worst = range(this.sizeOf(part))
      .sort((a, b) => rows[b * width] - rows[a * width])
      .slice(0, WORST)
    writeWhole(resultPath(this.job, RECONSTRUCTION_FILES.worst), [
      JSON.stringify(this.reconstruct(learner, part, worst)),
    ])
  }

  protected inputsFor(_: Part, samples: readonly number[]): Arrays {
    return { weight: new Float32Array(samples.length).fill(1) }
  }

  private reconstruct(learner: Learner, part: Part, positions: readonly number[]): Reconstruction[] {
    const drawn = { ...this.maker.pipeline.output, channels: DRAWN_CHANNELS }
    return positions.map((position) => {
      const batch = this.batch(part, [position])
      const { reconstruction, mse } = learner.evaluate(batch, ['reconstruction', 'mse'])
      const [input, output] = [
        batch.inputs.signal,
        reconstruction.map((value) => (Number.isFinite(value) ? value : 0)),
      ].map((values) => sketchOf(values, drawn))
      return { sample: this.parts[part].samples[position], error: finiteOrNull(mse[0]), input, output }
    })
  }
}

export const autoencodeTrainer: TaskTrainer = { open: (job, own) => new Autoencoding(job, own) }
