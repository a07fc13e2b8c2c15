// What a prediction needs to know of the training data itself. A run reads it there, and an export keeps it in its manifest.
import { existsSync } from 'node:fs'
import { dirname } from 'node:path'
import type { FoldJob } from '#shared/api/trainer'
import { range, sum } from '#shared/arrays'
import { MOST_RANGED_CHANNELS, type DataRange } from '#shared/prediction/range'
import { LABEL_UNITS, type LabelUnit } from '#shared/prediction/verdicts'
import type { Target, TrainingFacts } from '#shared/runs/export'
import { unitsOfKind } from '#shared/scores/units'
import { specOf } from '#shared/tasks/index'
import { readLabelling, Signals } from '../../datasets/cache'
import { rangeOf } from '../../datasets/prediction/ranges'

/** The names of a table's features, if each column is a quantity of its own. Long runs of like names are only numbered. */
export function featureNamesOf({ input, data, settings }: Target): string[] | undefined {
  const columns = data.conventions?.roles.filter(({ role }) => role === 'signal') ?? []
  const areNamed = columns.length > 1 && sum(columns.map(({ count = 1 }) => count)) === input.length
  if (input.image || input.channels > 1 || input.length > MOST_RANGED_CHANNELS) return undefined
  if (!areNamed && settings.preprocess.normalize !== 'per-feature') return undefined
  const names = areNamed ? columns.flatMap(({ name, count }) => (count ? range(count).map(() => '') : name)) : []
  return range(input.length).map((index) => names.at(index) || `feature ${index + 1}`)
}

function rangeFor({ data }: FoldJob, target: Target): DataRange | undefined {
  if (!existsSync(data.signals) || target.input.channels > MOST_RANGED_CHANNELS) return undefined
  const signals = new Signals(data.signals)
  try {
    return rangeOf(signals, featureNamesOf(target) ? 'feature' : 'channel')
  } finally {
    signals.close()
  }
}

/** Where each has a single sample, there is nothing to average. */
function labelUnitOf({ settings, data }: FoldJob): LabelUnit | undefined {
  const labelling = readLabelling(dirname(data.labels))
  const preferred = settings.score?.unit === 'recording' ? LABEL_UNITS.toReversed() : LABEL_UNITS
  return preferred.find((unit) => {
    const numbers = unitsOfKind(settings, unit, labelling)?.numbers
    return numbers !== undefined && new Set(numbers).size < numbers.length
  })
}

/** Undefined for a task whose samples are not signals or images. */
export const trainingFactsOf = (job: FoldJob, target: Target): TrainingFacts | undefined =>
  specOf(job.settings).savedOutputs && { range: rangeFor(job, target), labelUnit: labelUnitOf(job) }
