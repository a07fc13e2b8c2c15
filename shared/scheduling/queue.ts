import { plural } from '../format'
import type { RunSummary } from '../runs/run'

export interface Queue {
  isPaused: boolean
  /** In the order that they get the machine. */
  runs: RunSummary[]
  sweepNames: Record<string, string>
}

/** Why the queue is not moving, if it is not. */
export function describeStandstill({ isPaused, runs }: Queue): string | null {
  if (isPaused) return `The queue is paused${runs.length > 0 ? `, with ${plural(runs.length, 'run')} in it` : ''}.`
  const held = runs.filter(({ isHeld }) => isHeld).length
  return held > 0 ? `${plural(held, 'run was', 'runs were')} still in the queue when Foldwise last ended.` : null
}
