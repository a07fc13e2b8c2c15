import { argMax, sum, tally } from '#shared/arrays'
import type { TrainingFigure } from '#shared/runs/curves'
import { emptyConfusion, finiteOrNull, LARGEST_LOSS } from '#shared/scores/metrics'
import type { FoldJob } from '#shared/api/trainer'
import type { Trace } from '../../engine/ir'
import type { Arrays } from '../../engine/learner'
import type { OwnCode } from '../../own/own-code'
import { OfSamples, problemOf, type Scorer } from '../samples'
import type { Part, Task, TrainingSums } from '../task'
import { traceTask } from '../traces'

type Outcome = Record<'label' | 'predicted' | 'loss' | 'weight', number>

/** The commonest class gets 1, and a class with no samples 0. */
export function classWeights(labels: Iterable<number>, classes: number): number[] {
  const counts = tally(labels, classes)
  return counts.map((count) => (count > 0 ? Math.max(...counts) / count : 0))
}

export class Classification extends OfSamples implements Task {
  readonly trace: Trace
  readonly scoredOutputs = ['probabilities', 'losses']
  readonly chartedOutputs = ['probabilities', 'objective']
  readonly figures: TrainingFigure[] = ['loss', 'accuracy']
  protected readonly classes: number
  private readonly weights: number[] | null

  constructor(job: FoldJob, own?: OwnCode) {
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

  kept({ probabilities }: Arrays): Float32Array {
    return probabilities
  }

  scorer(part: Part): Scorer {
    const confusion = emptyConfusion(this.classes)
    let totalLoss = 0
    let totalWeight = 0
    return {
      add: (positions, outputs) => {
        for (const { label, predicted, loss, weight } of this.outcomes(part, positions, outputs)) {
          confusion[label][predicted]++
          // Validation steers training, and should see how far off a prediction is. What is reported has the floor.
          totalLoss += weight * (part === 'validation' ? loss : Math.min(loss, LARGEST_LOSS))
          totalWeight += weight
        }
      },
      scores: () => ({ loss: finiteOrNull(totalLoss / totalWeight), confusion }),
    }
  }

  sums(positions: readonly number[], outputs: Arrays): TrainingSums {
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
