import { range } from '#shared/arrays'
import { columnsOf } from '#shared/scores/predictions'
import type { OpenDataset } from '../../data/open-data'
import { targetsToLearn } from '../labels'
import type { TaskService } from '../task-service'

/** For one, two and three targets. Later ones are not balanced, since each stratum needs samples for every fold. */
const QUANTILES = [10, 4, 2]
const FEWEST_IN_STRATUM = 5

/** Equal values share a quantile. */
function quantilesOf(values: Float64Array, count: number): Int32Array {
  const sorted = values.toSorted()
  const cuts = range(count - 1).map((cut) => sorted[Math.floor(((cut + 1) * (sorted.length - 1)) / count)])
  return Int32Array.from(values, (value) => cuts.filter((cut) => value > cut).length)
}

function strata({ samples, index: { targets = new Float64Array() } }: OpenDataset): Int32Array {
  const balanced = Math.min(QUANTILES.length, targets.length / samples)
  const affordable = Math.floor((samples / FEWEST_IN_STRATUM) ** (1 / balanced))
  const count = Math.max(1, Math.min(QUANTILES[balanced - 1], affordable))
  const combined = new Int32Array(samples)
  for (const target of range(balanced)) {
    quantilesOf(columnsOf(targets, samples, target), count).forEach(
      (quantile, sample) => (combined[sample] = count * combined[sample] + quantile),
    )
  }
  return combined
}

export const regressService: TaskService = {
  strata,
  outputs: (planning) => ({ names: targetsToLearn(planning, 'numbers').map(({ name }) => name), warnings: [] }),
}
