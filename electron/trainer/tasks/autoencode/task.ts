import type { NetworkJob } from '#shared/api/trainer'
import { product, range, spreadOver } from '#shared/arrays'
import { INPUT_CHANNEL } from '#shared/runs/diagnostics'
import { finiteOrNull } from '#shared/scores/metric'
import {
  RECONSTRUCTION_FILES,
  type Reconstruction,
  type ReconstructionPreview,
} from '#shared/tasks/autoencode/reconstructions'
import { sketchOf } from '../../../datasets/signals/plots'
import { writeWhole } from '../../../files/disk'
import type { Trace } from '../../engine/ir'
import type { Arrays } from '../../engine/learner'
import type { OwnCode } from '../../own/own-code'
import type { Predictor } from '../../predictor'
import { resultPath } from '../../result-path'
import { OfSamples, problemOf } from '../samples'
import type { LayerLayout, Part, Task, TaskPreview } from '../task'
import { traceTask } from '../traces'
import type { TaskTrainer } from '../trainer'

const PREVIEWED = 4
const WORST = 12
const DRAWN_CHANNELS = 1

export class Autoencoding extends OfSamples implements Task {
  readonly trace: Trace

  constructor(job: NetworkJob, own?: OwnCode) {
    super(job)
    this.trace = traceTask(job.settings, problemOf(job), own)
  }

  /** Each channel is encoded by itself, so the layers between input and reconstruction have no time. */
  layoutOf(layer: string): LayerLayout | undefined {
    const axes = [{ title: INPUT_CHANNEL }, { title: 'Unit' }]
    if (layer === 'code') return { axes }
    return /^(en|de)coder\d$/.test(layer) ? { axes: axes.toReversed() } : undefined
  }

  /** Draws the same few samples as training goes. None of them is held out. */
  preview(predictor: Predictor): TaskPreview {
    const part = this.sizeOf('validation') > 0 ? 'validation' : 'train'
    const count = Math.min(PREVIEWED, this.sizeOf(part))
    const positions = spreadOver(this.sizeOf(part), count)
    const draw = async (): Promise<Omit<ReconstructionPreview, 'step'>> => ({
      samples: await this.reconstruct(predictor, part, positions),
    })
    return { file: RECONSTRUCTION_FILES.previews, draw }
  }

  protected override async finish(predictor: Predictor, part: Part, rows: Float32Array): Promise<void> {
    const width = 1 + product(this.trace.outputs.code.shape.slice(1))
    const worst = range(this.sizeOf(part))
      .sort((a, b) => rows[b * width] - rows[a * width])
      .slice(0, WORST)
    writeWhole(resultPath(this.job, RECONSTRUCTION_FILES.worst), [
      JSON.stringify(await this.reconstruct(predictor, part, worst)),
    ])
  }

  protected inputsFor(_: Part, samples: readonly number[]): Arrays {
    return { weight: new Float32Array(samples.length).fill(1) }
  }

  private reconstruct(predictor: Predictor, part: Part, positions: readonly number[]): Promise<Reconstruction[]> {
    const shape = this.maker.pipeline.output
    const drawn = shape.image ? shape : { ...shape, channels: DRAWN_CHANNELS }
    const reconstructions = positions.map(async (position) => {
      const batch = this.batch(part, [position])
      const { reconstruction, mse } = await predictor.predict(batch, ['reconstruction', 'mse'])
      const finite = reconstruction.map((value) => (Number.isFinite(value) ? value : 0))
      const input = sketchOf(batch.inputs.signal, drawn)
      const output = sketchOf(finite, drawn)
      return { sample: this.parts[part].samples[position], error: finiteOrNull(mse[0]), input, output }
    })
    return Promise.all(reconstructions)
  }
}

export const autoencodeTrainer: TaskTrainer = { open: (job, own) => new Autoencoding(job, own) }
