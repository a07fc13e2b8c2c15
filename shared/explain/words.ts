// An explanation in words, for the window, the terminal and the report.
import { formatCount, formatMetric, plural } from '../format'
import { METRICS, metricWords, type MetricName } from '../scores/metrics'
import { PART_KINDS, type ExplainedPart, type Explanation, type PartKind } from './explanation'
import type { SampleExplanation } from './sample'

const TITLES: Record<PartKind, string> = {
  channels: 'Channel',
  times: 'Stretch of time',
  bands: 'Frequency band',
  regions: 'Region',
}

export const partTitle = ({ input }: Pick<Explanation, 'input'>, kind: PartKind): string =>
  input === 'table' ? 'Column' : TITLES[kind]

/** The lists that say anything. To take out the only channel is to take out everything. */
export const kindsIn = (explanation: Record<PartKind, readonly unknown[]>): PartKind[] => {
  const several = PART_KINDS.filter((kind) => explanation[kind].length > 1)
  return several.length > 0 ? several : ['channels']
}

export const dropTitle = (metric: MetricName): string =>
  `${METRICS[metric].better === 'higher' ? 'Drop' : 'Rise'} in ${metricWords(metric)}`

/** Two standard errors over folds, and a hundredth of what is left to lose, so that a steady trifle does not count. */
function standsOut({ lossRise, lossSd }: ExplainedPart, { folds, loss }: Explanation): boolean {
  return lossRise > 0.01 * loss && lossRise > (2 * (lossSd ?? 0)) / Math.sqrt(folds)
}

export function describeFindings(explanation: Explanation): string {
  const { metric, score } = explanation
  const leaders = kindsIn(explanation).flatMap((kind) => {
    const [first] = explanation[kind]
    if (!standsOut(first, explanation)) return []
    const size = first.drop > 0 ? formatMetric(metric, first.drop) : 'in the loss only'
    return `${partTitle(explanation, kind).toLowerCase()} ${first.name} (${size})`
  })
  const whole = `${metricWords(metric)} of ${formatMetric(metric, score)}`
  if (leaders.length === 0) return `No single part stands out: without any one, the ${whole} stays about the same.`
  return `The ${whole} suffers most without ${new Intl.ListFormat('en-GB').format(leaders)}.`
}

export function describeMethod({ samples, heldOut, folds, channelSwap }: Explanation): string {
  const some = samples < heldOut ? `${formatCount(samples)} of ` : ''
  const models = folds > 1 ? `in ${folds} folds, each with its own model` : 'with one model'
  const unique = channelSwap === 'unique' ? ' Of a channel, only what the others do not predict was replaced.' : ''
  return `Each part in turn was replaced by the same part of another sample (permutation importance), on ${some}${plural(heldOut, 'held-out sample')} ${models}.${unique}`
}

export const READING_ADVICE =
  'This shows what the models use, not what causes the label. Parts that carry the same information cover for each other, so each may drop little.'

export function describeSample({ sample, group, label, predicted, loss }: SampleExplanation): string {
  const facts = [
    group !== null && `of group ${group}`,
    label && `labelled ${label}`,
    predicted && `predicted as ${predicted}`,
    `with a loss of ${formatMetric('loss', loss)}`,
  ]
  return `Sample ${sample}, ${facts.filter(Boolean).join(', ')}.`
}
