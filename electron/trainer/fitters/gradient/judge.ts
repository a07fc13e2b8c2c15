// Follows the watched score: which step was best, and how long it has been since a gain.
import { USUAL } from '#shared/experiment/defaults'
import type { NetworkSettings } from '#shared/experiment/schema'
import { METRICS } from '#shared/scores/metrics'
import type { Memory } from './memory'

/** As in PyTorch's ReduceLROnPlateau. */
const PLATEAU_GAIN = 1e-4

/** The score to beat, and the checks in a row that have not. Scores are turned so that lower is better. */
interface Streak {
  mark: number | null
  misses: number
}

function extend(streak: Streak, score: number, gainNeeded: number): void {
  const isGain = Number.isFinite(score) && (streak.mark === null || score < streak.mark - gainNeeded)
  Object.assign(streak, isGain ? { mark: score, misses: 0 } : { misses: streak.misses + 1 })
}

export class Judge {
  private readonly state: Record<'best' | 'stopping' | 'plateau', Streak> & {
    bestStep: number | null
    plateaus: number
  }
  private readonly sign: number

  constructor(
    private readonly settings: Pick<NetworkSettings, 'train' | 'schedule'>,
    memory: Memory,
  ) {
    const fresh = (): Streak => ({ mark: null, misses: 0 })
    this.state = memory.recall('judge', {
      best: fresh(),
      stopping: fresh(),
      plateau: fresh(),
      bestStep: null,
      plateaus: 0,
    })
    this.sign = this.watches === 'validation' && METRICS[settings.train.metric].better === 'higher' ? -1 : 1
  }

  get watches(): 'validation' | 'train-loss' {
    return this.settings.train.select === 'train-loss' ? 'train-loss' : 'validation'
  }

  get bestStep(): number | null {
    return this.state.bestStep
  }

  get plateaus(): number {
    return this.state.plateaus
  }

  get isOutOfPatience(): boolean {
    return this.state.stopping.misses >= (this.settings.train.patience ?? Infinity)
  }

  /** Returns whether this is the best so far. A tie keeps the earlier, and a score that is not finite is never best. */
  hear(value: number, step: number): boolean {
    const { state, settings } = this
    const score = this.sign * value
    extend(state.best, score, 0)
    extend(state.stopping, score, settings.train.threshold ?? USUAL.threshold)
    extend(state.plateau, score, PLATEAU_GAIN * Math.abs(state.plateau.mark ?? 0))
    if (state.plateau.misses > (settings.schedule.patience ?? USUAL.patience)) {
      state.plateaus++
      state.plateau.misses = 0
    }
    if (state.best.misses === 0) state.bestStep = step
    return state.best.misses === 0
  }
}
