import { range } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { quote } from '#shared/format'
import { columnsOf } from '#shared/scores/predictions'
import type { OpenDataset } from '../../data/open-data'
import { targetsToLearn } from '../labels'
import type { TaskService } from '../task-service'

/** For one, two and three targets. Later ones are not balanced, since each stratum needs samples for every fold. */
const QUANTILES = [10, 4, 2]
const FEWEST_IN_STRATUM = 5
/** As a share of a target's size. Float32 then still has about a hundred steps in it. */
const LEAST_RANGE = 1e-5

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
  outputs(planning) {
    const targets = targetsToLearn(planning, 'numbers')
    const narrow = targets.find(
      ({ least, most }) => most - least < LEAST_RANGE * Math.max(Math.abs(least), Math.abs(most)),
    )
    if (narrow) {
      throw new InputError(
        `${planning.data.source.path}: ${quote(narrow.name)} only runs from ${narrow.least} to ${narrow.most}, and a model's seven digits cannot tell such values apart. Subtract a constant from it.`,
      )
    }
    return { names: targets.map(({ name }) => name), warnings: [] }
  },
}
