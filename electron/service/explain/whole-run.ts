// Explains a run over its held-out samples, and keeps the result.
import { isDeepStrictEqual } from 'node:util'
import { mixesChannels } from '#shared/alignment/alignment'
import type { Parsed } from '#shared/api/contract'
import { range, spreadOver, sum } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { EXPLAIN_LIMITS, type Drop, type ExplainOptions, type Explanation } from '#shared/explain/explanation'
import type { RunDrops, Trial } from '#shared/explain/jobs'
import { byTruth, evenlyFrom, pairUp } from '#shared/explain/pairs'
import { channelSwapFor, layoutOf } from '#shared/explain/parts'
import { formatCount } from '#shared/format'
import { metricsFor, metricWords, type MetricName } from '#shared/scores/metrics'
import { leadingUnits } from '#shared/scores/units'
import type { StoredFold } from '../../store/tables/folds'
import { askTrainer, type Shipping } from '../exchange/shipping'
import { saveFinding, stampOf } from '../results/findings'
import { donorsEach, effortOfRun, type Effort } from './effort'
import { inputOf } from './input'
import { readExplanation } from './kept'
import { cutsOf, openModels, withFindings, type Models } from './models'

/** Drops that differ by less than this share of the score differ by rounding alone. */
const TIE = 1e-9

interface Planned {
  trial: Trial
  used: number
  heldOut: number
  areDonorsFromAll: boolean
}

function metricFor({ record: { settings } }: Models, asked?: MetricName): MetricName {
  const own = metricsFor(settings)
  if (!asked || own.includes(asked)) return asked ?? own[0]
  throw new InputError(`This run has no metric ${asked}. Choose one of ${own.join(', ')}.`)
}

function planFold(models: Models, fold: StoredFold, effort: Effort, limit = effort.pairs): Planned {
  const key = models.keyOf(fold)
  const heldOut = models.heldOutBy(fold)
  const used = evenlyFrom(byTruth(models.labelling, heldOut, key), Math.min(heldOut.length, limit))
  const samples = used.flatMap((sample) => range(donorsEach(effort, used.length)).map(() => sample))
  const { pool, areFromAll } = models.donorsOf(fold)
  return {
    trial: { ...models.modelOf(fold), samples, donors: pairUp(samples, pool, key) },
    used: used.length,
    heldOut: heldOut.length,
    areDonorsFromAll: areFromAll,
  }
}

function* notesOn(models: Models, planned: readonly Planned[], metric: MetricName, found: RunDrops): Generator<string> {
  const { length: folds } = planned
  if (folds < models.folds.length) {
    yield `To bound the time, ${folds} of the ${formatCount(models.folds.length)} folds were used. With a limit of your own, all are.`
  }
  const capped = planned.find(({ used, heldOut }) => used < heldOut)
  if (capped) {
    yield `Up to ${formatCount(capped.used)} samples of each fold were used. A higher limit gives steadier drops.`
  }
  if (planned.some(({ areDonorsFromAll }) => areDonorsFromAll)) {
    yield 'Where the samples that a fold holds out have too few different labels, the parts came from all the data.'
  }
  if (found.scoredFolds === 0) {
    yield `No fold has its own ${metricWords(metric)}, so they were scored as one, and the drops have no spread.`
  } else if (found.scoredFolds < folds) {
    yield `Only ${found.scoredFolds} of the ${folds} folds have their own ${metricWords(metric)}, and the drops are of those.`
  }
  const unit = leadingUnits(models.record.settings, models.labelling)?.unit
  if (unit) yield `The scores are those of single samples, and not of whole ${unit}s.`
  const { alignment } = models.record.data
  if (alignment && mixesChannels(alignment)) {
    yield 'The channels are the aligned ones, so each is mixed with its neighbours.'
  }
  if (models.record.test) yield 'The samples are those of the fixed test set.'
  if (inputOf(models.record).names.length > EXPLAIN_LIMITS.channels) {
    yield `There are more than ${EXPLAIN_LIMITS.channels} channels or columns, so neighbours were replaced together.`
  }
}

/** As JSON has them, without what was left out. */
const asKept = (options: ExplainOptions): ExplainOptions => JSON.parse(JSON.stringify(options)) as ExplainOptions

export async function explainRun(shipping: Shipping, { id, ...asked }: Parsed<'explainRun'>): Promise<Explanation> {
  const { workspace } = shipping
  const stamp = stampOf(workspace, id)
  const models = openModels(shipping, id)
  const metric = metricFor(models, asked.metric)
  const options = asKept({ ...asked, metric })
  const kept = readExplanation(workspace, id)
  if (kept && isDeepStrictEqual(kept.options, options)) return kept

  const layout = layoutOf(inputOf(models.record), options)
  models.findSignals()
  const cuts = cutsOf(layout)
  const effort = effortOfRun(models.record, cuts, models.folds.length)
  const chosen = options.limit ? range(models.folds.length) : spreadOver(models.folds.length, effort.folds)
  const planned = chosen.map((place) => planFold(models, models.folds[place], effort, options.limit))
  const found = await askTrainer<RunDrops>(shipping, {
    kind: 'explain',
    job: {
      of: 'run',
      metric,
      shape: layout.shape,
      cuts,
      channelSwap: channelSwapFor(layout, options),
      trials: planned.map(({ trial }) => trial),
    },
  })

  const measured = withFindings(layout, found.drops)
  const mostFirst = (a: Drop, b: Drop): number =>
    Math.abs(b.drop - a.drop) > TIE * Math.abs(found.score) ? b.drop - a.drop : b.lossRise - a.lossRise
  const explanation: Explanation = {
    metric,
    score: found.score,
    loss: found.loss,
    input: layout.input,
    channels: measured(layout.channels).sort(mostFirst),
    times: measured(layout.times).sort(mostFirst),
    bands: measured(layout.bands).sort(mostFirst),
    regions: measured(layout.regions).sort(mostFirst),
    units: layout.units,
    channelSwap: found.channelSwap,
    folds: planned.length,
    samples: sum(planned.map(({ used }) => used)),
    heldOut: sum(planned.map(({ heldOut }) => heldOut)),
    notes: [...notesOn(models, planned, metric, found)],
    options,
  }
  saveFinding(workspace, id, 'explanation', stamp, explanation)
  return explanation
}
