import type { ScoredRun } from '#shared/runs/run'
import type { TaskService } from '../task-service'

const preprocessingOf = ({ settings }: ScoredRun): string =>
  JSON.stringify('preprocess' in settings && settings.preprocess)

export const autoencodeService: TaskService = {
  whyUnpaired: (a, b) =>
    preprocessingOf(a) === preprocessingOf(b)
      ? undefined
      : 'their preprocessing differs, so their errors are in different units.',
}
