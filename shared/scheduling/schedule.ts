// Who may run when. The service's queue and the forecast of time left both go by these rules.
import { range, sum } from '../arrays'

/** What a run's folds may use. Fixed at launch. */
export interface Allowance {
  parallel: number
  threads: number
  /** For each fold that can run at once, the ids of its GPUs, with commas between them. Empty on the CPU. */
  cards: string[]
}

export interface Claim {
  run: string
  allowance: Allowance
}

export interface Placed<Fold> {
  fold: Fold
  card: string | null
}

/** A step speeds up by about threads ** this, which is why folds side by side beat threads. */
export const THREAD_SCALING = 0.7
/** A trainer on a GPU only needs the CPU to feed it. */
const THREADS_BESIDE_GPU = 4

export interface Machine {
  cores: number
  cards: string[]
  /** How many trainers of this run fit in memory. */
  fitInMemory: number
}

export const inTeamsOf = (size: number, cards: readonly string[]): string[] =>
  range(Math.floor(cards.length / size)).map((team) => cards.slice(team * size, (team + 1) * size).join())

const overlap = (a: string, b: string | null): boolean => a.split(',').some((card) => b?.split(',').includes(card))

/** The sharing of the machine that should finish `folds` soonest, within what the user asked for. */
export function allowanceFor(
  folds: number,
  { cores, cards, fitInMemory }: Machine,
  asked: { parallel?: number; threads?: number },
): Allowance {
  const share = (parallel: number): number => asked.threads ?? Math.max(1, Math.floor(cores / parallel))
  if (cards.length > 0) {
    const parallel = Math.min(folds, asked.parallel ?? cards.length)
    return { parallel, threads: asked.threads ?? Math.min(THREADS_BESIDE_GPU, share(parallel)), cards }
  }
  const duration = (parallel: number): number => Math.ceil(folds / parallel) / share(parallel) ** THREAD_SCALING
  const most = Math.max(1, Math.min(folds, fitInMemory, Math.floor(cores / (asked.threads ?? 1))))
  const soonest = range(most)
    .map((index) => index + 1)
    .reduce((best, next) => (duration(next) < duration(best) ? next : best))
  const parallel = Math.min(folds, asked.parallel ?? soonest)
  return { parallel, threads: share(parallel), cards }
}

/** The first waiting fold that may start now. A later run never takes what an earlier one is waiting for. */
export function nextToStart<Fold extends Claim>(
  waiting: readonly Fold[],
  running: readonly Placed<Claim>[],
  cores: number,
): Placed<Fold> | undefined {
  const onCpu = running.filter(({ card }) => card === null).map(({ fold }) => fold)
  const threadsInUse = sum(onCpu.map(({ allowance }) => allowance.threads))
  let cpuIsSpokenFor = false
  for (const fold of waiting) {
    const { parallel, threads, cards } = fold.allowance
    if (cpuIsSpokenFor && cards.length === 0) continue
    if (running.filter((other) => other.fold.run === fold.run).length >= parallel) continue
    if (cards.length > 0) {
      const load = (card: string): number => running.filter((other) => overlap(card, other.card)).length
      const card = cards.reduce((a, b) => (load(b) < load(a) ? b : a))
      if (load(card) < Math.ceil(parallel / cards.length)) return { fold, card }
    } else {
      if (threadsInUse + threads <= cores || onCpu.every(({ run }) => run === fold.run)) return { fold, card: null }
      cpuIsSpokenFor = true
    }
  }
  return undefined
}
