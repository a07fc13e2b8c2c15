import type { NetworkJob } from '#shared/api/trainer'
import { argMax, range, sum, tally } from '#shared/arrays'
import { choosesThreshold } from '#shared/experiment/applies'
import type { TrainingFigure } from '#shared/runs/curves'
import { chooseThreshold } from '#shared/scores/decision'
import { LARGEST_LOSS } from '#shared/scores/metric'
import type { Predictions } from '#shared/scores/predictions'
import { decided, tabulate } from '#shared/scores/scoring'
import type { Answers } from '#shared/tasks/spec'
import type { Trace } from '../../engine/ir'
import type { Arrays } from '../../engine/learner'
import type { OwnCode } from '../../own/own-code'
import { OfSamples, problemOf } from '../samples'
import type { Evaluation, Part, Task, TrainingSums } from '../task'
import { traceTask } from '../traces'
import type { TaskTrainer } from '../trainer'
import { classifyLink } from './link'

type Outcome = Record<'label' | 'predicted' | 'loss' | 'weight', number>

/** The commonest class gets 1, and a class with no samples 0. */
export function classWeights(labels: Iterable<number>, classes: number): number[] {
  const counts = tally(labels, classes)
  return counts.map((count) => (count > 0 ? Math.max(...counts) / count : 0))
}

export class Classification extends OfSamples implements Task {
  readonly trace: Trace
  threshold?: number

  override readonly chartedOutputs = ['probabilities', 'objective']
  override readonly figures: TrainingFigure[] = ['loss', 'accuracy']
  protected readonly classes: number
  private readonly weights: number[] | null

  constructor(job: NetworkJob, own?: OwnCode) {
    super(job)
    const { labels, samples } = this.parts.train
    this.classes = job.classes.length
    this.weights = job.settings.train.classWeights
      ? classWeights(
          samples.map((sample) => labels[sample]),
          this.classes,
        )
      : null
    this.trace = traceTask(job.settings, problemOf(job), own)
  }

  async calibrate(evaluation: Evaluation): Promise<void> {
    const { settings } = this.job
    const { inner } = this.parts
    const positions = choosesThreshold(settings) ? range(inner.samples.length) : []
    const answered = await this.answer('inner', positions, evaluation)
    if (!answered) return
    const { answers } = answered
    this.threshold = chooseThreshold(settings, inner, () => ({ samples: inner.samples, answers }), evaluation.warn)
  }

  /** Validation should see how far off a prediction is, and has the class weights. What is reported has the floor. */
  protected override rowsOf(part: Part, answers: Answers, losses: Float32Array): Predictions {
    const { settings } = this.job
    const rows = tabulate(settings, decided(settings, answers, this.threshold))
    const lossWeight = Float64Array.from(answers.labels, (label) => this.weightOf(part, label))
    const loss = lossWeight.map(
      (weight, row) => weight * (part === 'validation' ? losses[row] : Math.min(losses[row], LARGEST_LOSS)),
    )
    const { probability, ...unranked } = rows.columns
    const isRanked = part !== 'validation' || this.watchesRanks
    return { ...rows, columns: { ...(isRanked ? rows.columns : unranked), loss, lossWeight } }
  }

  override sums(positions: readonly number[], outputs: Arrays): TrainingSums {
    const rows = this.outcomes('train', positions, { ...outputs, losses: outputs.objective })
    return {
      loss: [sum(rows.map(({ loss, weight }) => weight * loss)), sum(rows.map(({ weight }) => weight))],
      accuracy: [rows.filter(({ label, predicted }) => label === predicted).length, rows.length],
    }
  }

  protected inputsFor(part: Part, samples: readonly number[]): Arrays {
    const { labels } = this.parts[part]
    const target = new Float32Array(samples.length * this.classes)
    const weight = new Float32Array(samples.length)
    samples.forEach((sample, row) => {
      target[row * this.classes + labels[sample]] = 1
      weight[row] = this.weightOf(part, labels[sample])
    })
    return { target, weight }
  }

  /** Otherwise validation is spared a sort for each class. */
  private get watchesRanks(): boolean {
    const { settings, pruning } = this.job
    return [settings.train.metric, pruning?.metric].some((name) => name === 'auc' || name === 'averagePrecision')
  }

  private outcomes(part: Part, positions: readonly number[], { probabilities, losses }: Arrays): Outcome[] {
    const { labels, samples } = this.parts[part]
    return positions.map((position, row) => {
      const label = labels[samples[position]]
      const predicted = argMax(probabilities, row * this.classes, this.classes)
      return { label, predicted, loss: losses[row], weight: this.weightOf(part, label) }
    })
  }

  /** Reported losses are never weighted, so that runs with and without class weights can be compared. */
  private weightOf(part: Part, label: number): number {
    return this.weights && (part === 'train' || part === 'validation') ? this.weights[label] : 1
  }
}

export const classifyTrainer: TaskTrainer = { open: (job, own) => new Classification(job, own), link: classifyLink }
