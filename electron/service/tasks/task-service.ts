// What the service has to know of a task besides its spec. The calls that only one task answers are in handlers.ts.
import type { ScoredRun } from '#shared/runs/run'

export interface TaskService {
  /** Why two runs of this task are not scored on one scale, if they are not. */
  whyUnpaired?(a: ScoredRun, b: ScoredRun): string | undefined
}
