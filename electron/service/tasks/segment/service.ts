import type { ScoredRun } from '#shared/runs/run'
import type { TaskService } from '../task-service'

const targetOf = ({ settings: { segment } }: ScoredRun): string => [segment?.target, segment?.ignore].join()

export const segmentService: TaskService = {
  whyUnpaired: (a, b) => (targetOf(a) === targetOf(b) ? undefined : 'they are scored against different targets.'),
}
