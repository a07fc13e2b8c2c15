// A fold's samples, part by part, with the preprocessing that its training part gives.
import { dirname, join } from 'node:path'
import { FOLD_FILES, type FoldJob, type JobData, type NetworkJob } from '#shared/api/trainer'
import { sum } from '#shared/arrays'
import type { RandomKey } from '#shared/random'
import type { TrainingFigure } from '#shared/runs/curves'
import { shapeOf } from '#shared/samples/dataset'
import { samplesIn } from '#shared/samples/splits/roles'
import { sideBySide, type Predictions } from '#shared/scores/predictions'
import type { Scores } from '#shared/scores/scores'
import { scoresOf, tabulate } from '#shared/scores/scoring'
import { specOf } from '#shared/tasks/index'
import type { Answers } from '#shared/tasks/spec'
import { truthOfSamples, type Truth } from '../../datasets/answers'
import { readLabelling, Signals, type Labelling } from '../../datasets/cache'
import { BatchMaker, type Order } from '../../datasets/signals/feeder'
import {
  fitStandardize,
  inputShape,
  stepsFor,
  type PreprocessStep,
  type Standardize,
} from '../../datasets/signals/preprocess'
import { readNpy, writeNpy } from '../../files/npy'
import type { Arrays, Batch } from '../engine/learner'
import { DIVERGENCE_ADVICE } from '../fitters/gradient/hooks/stopping'
import type { Predictor } from '../predictor'
import { resultPath } from '../result-path'
import type { Problem } from './graph'
import { isKept, type Evaluation, type Part, type TrainingSums } from './task'

export interface Samples extends Labelling {
  signals: string
  samples: number[]
}

export const problemOf = ({ settings, facts, classes, adaptation }: FoldJob): Problem => ({
  ...inputShape(settings, facts),
  classes: classes.length,
  domains: adaptation?.domains?.count,
})

export const rolesOf = ({ folder }: FoldJob): Uint8Array => readNpy(join(folder, FOLD_FILES.roles), '|u1')

export const fitOnTrainingPart = (job: FoldJob): Standardize =>
  fitStandardize(new Signals(job.data.signals), samplesIn(rolesOf(job), 'train'), job.settings.preprocess.normalize)

function open({ signals, labels }: JobData): Samples {
  const labelling = readLabelling(dirname(labels))
  return { signals, ...labelling, samples: [...labelling.labels.keys()] }
}

export class FoldSamples<Job extends FoldJob = FoldJob> {
  readonly maker: BatchMaker
  readonly preprocessing: PreprocessStep[]
  readonly parts: Record<Part, Samples>

  constructor(readonly job: Job) {
    const { settings, facts, data, test } = job
    const roles = rolesOf(job)
    const all = open(data)
    this.parts = {
      train: { ...all, samples: samplesIn(roles, 'train') },
      validation: { ...all, samples: samplesIn(roles, 'validation') },
      inner: { ...all, samples: samplesIn(roles, 'validation') },
      heldOut: { ...all, samples: samplesIn(roles, 'test') },
      test: test ? open(test) : { ...all, samples: [] },
    }
    const steps = (this.preprocessing = stepsFor(settings, facts, () => fitOnTrainingPart(job)))
    this.maker = new BatchMaker({ shape: shapeOf(facts), steps, augment: settings.augment })
  }

  sizeOf(part: Part): number {
    return this.parts[part].samples.length
  }

  /** Preprocessed, with no augmentation. */
  read(part: Part, positions: readonly number[]): Float32Array {
    return this.maker.make({ parts: [{ signals: this.parts[part].signals, samples: this.samplesAt(part, positions) }] })
  }

  truthOf(part: Part, positions: readonly number[]): Truth {
    return truthOfSamples(this.parts[part], this.samplesAt(part, positions), this.job.classes)
  }

  protected samplesAt(part: Part, positions: readonly number[]): number[] {
    return positions.map((position) => this.parts[part].samples[position])
  }
}

/** The part of a network's task that is the same for all whose samples are signals or images. */
export abstract class OfSamples extends FoldSamples<NetworkJob> {
  readonly chartedOutputs = ['objective']
  readonly figures: TrainingFigure[] = ['loss']

  order(positions: readonly number[], key: RandomKey): Order {
    return { parts: [{ signals: this.parts.train.signals, samples: this.samplesAt('train', positions) }], key }
  }

  trainingBatch({ parts: [{ samples }] }: Order, signal: Float32Array): Batch {
    return { size: samples.length, inputs: { signal, ...this.inputsFor('train', samples) } }
  }

  batch(part: Part, positions: readonly number[]): Batch {
    return this.gather(part, this.samplesAt(part, positions))
  }

  async score(part: Part, positions: readonly number[], evaluation: Evaluation): Promise<Scores | undefined> {
    const answered = await this.answer(part, positions, evaluation)
    if (!answered) return undefined
    const { answers, losses } = answered
    const { outputs, count } = answers
    if (isKept(part)) {
      if (!outputs.every(Number.isFinite)) {
        throw new Error(`Training diverged: the model's predictions are not finite. ${DIVERGENCE_ADVICE}`)
      }
      writeNpy(resultPath(this.job, FOLD_FILES[part]), outputs, [count, outputs.length / count])
    }
    if (part === (this.sizeOf('test') > 0 ? 'test' : 'heldOut')) {
      await this.finish?.(evaluation.predictor, part, outputs)
    }
    return scoresOf(this.job.settings, answers, this.rowsOf(part, answers, losses))
  }

  sums(_: readonly number[], { objective }: Arrays): TrainingSums {
    return { loss: [sum(objective), objective.length] }
  }

  single(sample: number): Batch {
    return this.gather('heldOut', [sample])
  }

  /** A row for each sample. Empty for a task that learns none. */
  protected targetsOf(part: Part, samples: readonly number[]): Float64Array {
    return truthOfSamples(this.parts[part], samples, this.job.classes).targets ?? new Float64Array()
  }

  /** Undefined if it gives up. `losses` are the model's own, as it is trained on them. */
  protected async answer(
    part: Part,
    all: readonly number[],
    { predictor, batch, goOn }: Evaluation,
  ): Promise<{ answers: Answers; losses: Float32Array } | undefined> {
    const { savedOutputs = [] } = specOf(this.job.settings)
    const losses = new Float32Array(all.length)
    let outputs = new Float32Array()
    for (let start = 0; start < all.length; start += batch) {
      const positions = all.slice(start, start + batch)
      const found = await predictor.predict(this.batch(part, positions), [...savedOutputs, 'losses'])
      const rows = sideBySide(
        savedOutputs.map((name) => found[name]),
        positions.length,
      )
      const width = rows.length / positions.length
      if (start === 0) outputs = new Float32Array(all.length * width)
      outputs.set(rows, start * width)
      losses.set(found.losses, start)
      if (!(await goOn(positions.length))) return undefined
    }
    return { answers: { ...this.truthOf(part, all), outputs }, losses }
  }

  /** Validation steers training, so it goes by the loss that is trained on. */
  protected rowsOf(part: Part, answers: Answers, losses: Float32Array): Predictions {
    const rows = tabulate(this.job.settings, answers)
    return part === 'validation' ? { ...rows, columns: { ...rows.columns, loss: losses } } : rows
  }

  /** Called with the scored weights in place, and the rows that were kept of the reported part. */
  protected finish?(predictor: Predictor, part: Part, rows: Float32Array): Promise<void>

  /** The inputs besides the signal. */
  protected abstract inputsFor(part: Part, samples: readonly number[]): Arrays

  private gather(part: Part, samples: number[]): Batch {
    const signal = this.maker.make({ parts: [{ signals: this.parts[part].signals, samples }] })
    return { size: samples.length, inputs: { signal, ...this.inputsFor(part, samples) } }
  }
}
