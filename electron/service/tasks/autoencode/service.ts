import { USUAL } from '#shared/experiment/defaults'
import type { ScoredRun } from '#shared/runs/run'
import { allClasses } from '../labels'
import type { TaskService } from '../task-service'

const preprocessingOf = ({ settings }: ScoredRun): string =>
  JSON.stringify('preprocess' in settings && settings.preprocess)

export const autoencodeService: TaskService = {
  defaults: () => ({ 'model.codeSize': USUAL.codeSize }),
  // Any labels only colour its codes.
  outputs: (planning) => ({ names: allClasses(planning), warnings: [] }),
  whyUnpaired: (a, b) =>
    preprocessingOf(a) === preprocessingOf(b)
      ? undefined
      : 'their preprocessing differs, so their errors are in different units.',
}
