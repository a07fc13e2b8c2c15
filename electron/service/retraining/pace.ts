// How far a long retraining is, and how long it will still take.
import type { Progress } from '#shared/api/transport'
import { sum } from '#shared/arrays'
import { roughly } from '#shared/retraining/words'
import type { FinishedRun } from './study'

const EVERY_MS = 500

/** For all of a run's folds once more, by the time that they took. */
export const secondsOfRun = ({ folds }: FinishedRun, trainers: number): number =>
  sum(folds.map(({ seconds }) => seconds)) / trainers

/** Work is counted in whole runs. */
export class Pace {
  private readonly began = performance.now()
  private done = 0
  private toldAt = -Infinity

  constructor(
    private readonly report: (progress: Progress) => void,
    private readonly work: { doneBefore: number; toDo: number; guessedSeconds: number },
  ) {}

  advance(work: number, text: string): void {
    const now = performance.now()
    this.done += work
    if (now - this.toldAt < EVERY_MS) return
    this.toldAt = now
    const { doneBefore, toDo, guessedSeconds } = this.work
    // The guess counts as one run that was timed, so the first few folds cannot throw the estimate.
    const each = (guessedSeconds + (now - this.began) / 1000) / (1 + this.done)
    const left = roughly(each * (toDo - this.done))
    this.report({ text: `${text}, ${left} left`, share: (doneBefore + this.done) / (doneBefore + toDo) })
  }
}
