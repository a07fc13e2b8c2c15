import { range, sum } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { listSome, quote } from '#shared/format'
import type { Warning } from '#shared/samples/dataset'
import { columnsOf } from '#shared/scores/predictions'
import { foldedName } from '../../../datasets/names'
import type { OpenDataset } from '../../data/open-data'
import { targetsToLearn } from '../labels'
import type { Planning, TaskService } from '../task-service'

const WANTED = 'cells such as "AF;LBBB", or several columns of 0 and 1 named in data.label'

const flagsOf = ({ index }: OpenDataset): Float64Array => index.targets ?? new Float64Array()

/** How many samples have each label. */
function countsIn(data: OpenDataset): number[] {
  const flags = flagsOf(data)
  return range(flags.length / data.samples).map((label) => sum(columnsOf(flags, data.samples, label)))
}

/** A sample's rarest label, since that is the one that a fold is likeliest to lack. −1 for a sample with none. */
function strata(data: OpenDataset): Int32Array {
  const counts = countsIn(data)
  const flags = flagsOf(data)
  const byRarity = range(counts.length).sort((a, b) => counts[a] - counts[b])
  return Int32Array.from(
    range(data.samples),
    (sample) => byRarity.find((label) => flags[sample * counts.length + label] > 0) ?? -1,
  )
}

function* warningsFor({ data, test, settings: { split } }: Planning, names: readonly string[]): Generator<Warning> {
  const counts = countsIn(data)
  const rare = names.filter((_, label) => counts[label] < split.folds)
  if (rare.length > 0) {
    const message = `Fewer samples than there are folds have the label ${listSome(rare)}. A fold that holds out none of them leaves it out of its means.`
    yield { code: 'rare-label', message }
  }
  const known = new Set(names.map(foldedName))
  const unknown = (test?.targets ?? []).map(({ name }) => name).filter((name) => !known.has(foldedName(name)))
  if (unknown.length > 0 && names.length > 1) {
    yield {
      code: 'labels-unknown',
      message: `Only the test set has the label ${listSome(unknown)}, so it is not scored.`,
    }
  }
}

export const multilabelService: TaskService = {
  strata,
  outputs(planning) {
    const targets = targetsToLearn(planning, WANTED)
    for (const dataset of [planning.data, planning.test]) {
      const other = dataset?.targets?.find(({ isBinary }) => !isBinary)
      if (!other) continue
      throw new InputError(
        `${dataset?.source.path}: ${quote(other.name)} has values from ${other.least} to ${other.most}, and the task multilabel needs ${WANTED}.`,
      )
    }
    const names = targets.map(({ name }) => name)
    return { names, warnings: [...warningsFor(planning, names)] }
  },
}
