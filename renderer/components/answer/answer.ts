// The one score that a finished run leads with, and what belongs beside it.
import { formatMetric, formatSpread, plural } from '#shared/format'
import { sampleNoun } from '#shared/report/words'
import type { ScoredRun } from '#shared/runs/run'
import { describeResampled, type Analysis } from '#shared/scores/analysis'
import type { Interval } from '#shared/scores/compare/inference'
import { METRICS, metricsFor, metricWords, type MetricName } from '#shared/scores/metrics'
import { leadOf, liesBeyond, unitScoreWords } from '#shared/scores/unit-scores'

export interface Answer {
  metric: MetricName
  /** As in "Held-out accuracy". */
  title: string
  /** In the singular: what the score counts. */
  noun: string
  score: number | null
  /** As the list of runs, the report and the terminal print it. */
  figure: string
  figureNote: string
  /** Undefined until the predictions have been read. */
  interval: Interval | null | undefined
  /** What the interval is of, or why there is none. */
  intervalNote: string
  /** How many independent things were scored. Undefined until the predictions have been read. */
  units: number | undefined
  chance: number | null
  /** Null where there is nothing to judge that by. */
  beatsChance: boolean | null
}

/** Times the score. */
const OPEN_ENDED = 10

const whyNoInterval = (units: string): string => `The score rests on ${units}, which is too few for one.`

function byUnits(run: ScoredRun, lead: NonNullable<ScoredRun['bySubject']>): Answer {
  const { metric, metrics, intervals, unit, count } = lead
  const interval = intervals[metric] ?? null
  return {
    metric,
    title: `${run.test ? 'Test' : 'Held-out'} ${unitScoreWords(lead)}`,
    noun: unit,
    score: metrics[metric] ?? null,
    figure: formatMetric(metric, metrics[metric]),
    figureNote: `On single samples it is ${formatMetric(metric, run.pooled?.metrics[metric])}.`,
    interval,
    intervalNote: interval ? '' : whyNoInterval(plural(count, unit)),
    units: count,
    chance: lead.chance[metric] ?? null,
    beatsChance: lead.beatsChance,
  }
}

/** The interval is of the pooled predictions, whose score is named where it differs from the folds' mean. */
function noteOnInterval(analysis: Analysis, metric: MetricName, mean: number | null): string {
  const units = describeResampled(analysis)
  const interval = analysis.intervals[metric]
  if (!interval) return whyNoInterval(units)
  const pooled = formatMetric(metric, analysis.pooled.metrics[metric])
  const origin =
    pooled === formatMetric(metric, mean) ? `From ${units}.` : `Around ${pooled}, the pooled score of ${units}.`
  const isOpenEnded = METRICS[metric].better === 'lower' && interval[1] > OPEN_ENDED * Number(pooled)
  return isOpenEnded ? `${origin} A few of them make most of the error, so its upper end says little.` : origin
}

/** `analysis` is that of the very same predictions. */
export function answerOf(run: ScoredRun, analysis: Analysis | undefined): Answer {
  const lead = leadOf(run)
  if (lead) return byUnits(run, lead)
  const [metric] = metricsFor(run.settings)
  const spread = run.summary[metric]
  const score = spread?.mean ?? null
  const interval = analysis && (analysis.intervals[metric] ?? null)
  const chance = run.chance[metric] ?? null
  return {
    metric,
    title: `${run.test ? 'Test' : 'Held-out'} ${metricWords(metric)}`,
    noun: sampleNoun(run),
    score,
    figure: formatSpread(spread, metric),
    figureNote: typeof spread?.sd === 'number' ? `Mean ± sd of ${plural(run.finishedFolds, 'fold')}.` : '',
    interval,
    intervalNote: analysis ? noteOnInterval(analysis, metric, score) : '',
    units: analysis?.resampled.count,
    chance,
    beatsChance: run.beatsChance ?? liesBeyond(metric, interval, chance),
  }
}
