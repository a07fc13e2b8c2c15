// How fast a run's folds go: a guess at first, then what its trainers have measured.
import { mean } from '../arrays'
import type { Work } from './work'

/** Timed work, without the first calls, in which TensorFlow optimises the graph. */
export interface Timing extends Work {
  trainSeconds: number
  evaluateSeconds: number
}

export const noTiming = (): Timing => ({ trained: 0, evaluated: 0, trainSeconds: 0, evaluateSeconds: 0 })

/** A forward pass is about a third of a training step. */
const EVALUATION_SHARE = 1 / 3
/** Until it is measured: how much the other trainers slow one down, through shared caches and memory. */
const CROWDING = 1.08
/** Older measurements fade over about this many seconds, so the estimate follows a machine that gets busier. */
const MEMORY_SECONDS = 240
const TRUSTED_SECONDS = 2
const GUESSED_STARTUP_SECONDS = 1.5

class Rate {
  seconds = 0
  private samples = 0

  add(samples: number, seconds: number): void {
    const kept = Math.exp(-seconds / MEMORY_SECONDS)
    this.samples = this.samples * kept + samples
    this.seconds = this.seconds * kept + seconds
  }

  get perSample(): number | undefined {
    return this.samples > 0 ? this.seconds / this.samples : undefined
  }
}

export class Pace {
  private readonly alone = new Rate()
  private readonly crowded = new Rate()
  private readonly training = new Rate()
  private readonly evaluation = new Rate()
  private readonly startups: number[] = []

  constructor(private readonly guessedSecondsPerSample: number) {}

  /** `isCrowded`: other trainers were running meanwhile. */
  measure(before: Timing, now: Timing, isCrowded: boolean): void {
    for (const rate of [this.training, isCrowded ? this.crowded : this.alone]) {
      rate.add(now.trained - before.trained, now.trainSeconds - before.trainSeconds)
    }
    this.evaluation.add(now.evaluated - before.evaluated, now.evaluateSeconds - before.evaluateSeconds)
  }

  measureStartup(seconds: number): void {
    this.startups.push(seconds)
  }

  get startupSeconds(): number {
    return this.startups.length > 0 ? mean(this.startups) : GUESSED_STARTUP_SECONDS
  }

  /** The truth is likely within this factor of the estimate, either way. */
  get doubt(): number {
    return this.training.perSample === undefined ? 3 : 1 + Math.max(0.08, 0.6 / Math.sqrt(1 + this.training.seconds))
  }

  secondsFor({ trained, evaluated }: Work, isCrowded: boolean): number {
    const perTrained = this.training.perSample
    const perEvaluated = this.evaluation.perSample
    const share = perTrained && perEvaluated ? perEvaluated / perTrained : EVALUATION_SHARE
    return (trained + evaluated * share) * this.secondsPerSample(isCrowded)
  }

  private secondsPerSample(isCrowded: boolean): number {
    const [own, other] = isCrowded ? [this.crowded, this.alone] : [this.alone, this.crowded]
    if (own.perSample !== undefined && own.seconds >= Math.min(TRUSTED_SECONDS, other.seconds)) return own.perSample
    if (other.perSample === undefined) return this.guessedSecondsPerSample
    return isCrowded ? other.perSample * CROWDING : other.perSample / CROWDING
  }
}
