// What a report says before its tables: the answer, what else was found, and what a reader should know beside them.
import { describeFindings, READING_ADVICE } from '../explain/words'
import { formatInterval, formatMetric, formatSpread } from '../format'
import { curveVerdict, permutationVerdict } from '../retraining/words'
import type { ScoredRun } from '../runs/run'
import { marked } from '../samples/leaks'
import { thresholdAdvice, type Level } from '../scores/analysis'
import { describeChance } from '../scores/chance'
import { SWEEP_CAUTION } from '../scores/compare/comparison'
import { describeUnpaired, namerFor } from '../scores/compare/verdict'
import { METRICS, metricWords, type MetricName } from '../scores/metrics'
import { describeUnitChance, leadOf, unitScoreWords } from '../scores/unit-scores'
import { describeSweepScore } from '../sweep/sweep'
import { isMerged, scoredOf, type Contents, type Reported } from './contents'
import { capitalised, describeMerge, listOf, sampleNoun } from './words'

const quoter = ({ runs }: Contents): ((id: string) => string) => namerFor(runs, (name) => `“${name}”`)

function estimateOf({ metrics, intervals }: Pick<Level, 'metrics' | 'intervals'>, metric: MetricName): string {
  const interval = intervals[metric] ? ` (95% CI ${formatInterval(intervals[metric], metric)})` : ''
  return formatMetric(metric, metrics[metric]) + interval
}

/** A run's own score: by subject where it leads with that. */
function scoreOf(run: Reported<ScoredRun>, { metric, by, runs }: Contents['comparison']): string {
  const lead = leadOf(run)
  if (lead) {
    const shown = by === 'subject' && lead.unit === by ? { ...lead, metric } : lead
    const chance = describeUnitChance(shown.metric === lead.metric ? lead : { ...shown, beatsChance: null })
    return `${capitalised(unitScoreWords(shown))}: ${marked(estimateOf(lead, shown.metric), run)} on held-out data. ${chance}`
  }
  const standing = runs.find(({ id }) => id === run.id)
  if (by === 'subject' && typeof standing?.mean === 'number') {
    const pooled = estimateOf(
      { metrics: { [metric]: standing.mean }, intervals: { [metric]: standing.interval } },
      metric,
    )
    return `${METRICS[metric].title} ${marked(pooled, run)} on held-out data. ${describeChance(standing, metric)}`.trimEnd()
  }
  if (!run.summary[metric]) return ''
  return `${METRICS[metric].title} ${marked(formatSpread(run.summary[metric], metric), run)} on held-out data. ${describeChance(run, metric)}`.trimEnd()
}

export function headlinesOf(contents: Contents): string[] {
  const { runs, sweeps, comparison } = contents
  const best = scoredOf(contents).at(0)
  const own = best && sweeps.length === 0 && runs.length > 1 && scoreOf(best, comparison)
  return [
    ...sweeps.map((sweep) => `Sweep: ${describeSweepScore(sweep)}`),
    comparison.verdict,
    own ? `${quoter(contents)(best.id)}: ${own}` : '',
    best && runs.length === 1 ? scoreOf(best, comparison) : '',
  ].filter(Boolean)
}

function describeDetection(run: Reported<ScoredRun>): string {
  const { analysis } = run
  if (!analysis) return ''
  const lead = leadOf(run)
  const ofSamples = { metrics: analysis.pooled.metrics, intervals: analysis.intervals }
  const level = lead ?? ofSamples
  return [
    analysis.positive !== null &&
      `${lead ? `By ${lead.unit}, the` : 'The'} sensitivity for “${analysis.positive}” is ${estimateOf(level, 'sensitivity')} and the specificity ${estimateOf(level, 'specificity')}.`,
    lead && `By ${sampleNoun(run)}, the ${metricWords(lead.metric)} is ${estimateOf(ofSamples, lead.metric)}.`,
  ]
    .filter(Boolean)
    .join(' ')
}

/** A paragraph each. */
export function findingsOf(contents: Contents): string[] {
  const runs = scoredOf(contents)
  return runs.flatMap((run, place) => {
    const { permutation, learningCurve, explanation } = run
    const paragraphs = [
      place === 0 && contents.sweeps.length === 0 ? [describeDetection(run)] : [],
      permutation ? [permutationVerdict(permutation), ...permutation.notes] : [],
      learningCurve ? [curveVerdict(learningCurve), ...learningCurve.notes] : [],
      explanation ? [describeFindings(explanation), ...explanation.notes, READING_ADVICE] : [],
    ]
    const whose = contents.runs.length > 1 ? `${quoter(contents)(run.id)}: ` : ''
    return paragraphs.map((sentences) => sentences.join(' ')).flatMap((text) => (text ? whose + text : []))
  })
}

function mergeCaution(contents: Contents): string[] {
  if (!isMerged(contents)) return []
  const unmerged = listOf([
    contents.sweeps.length > 0 && "a sweep's own score",
    contents.runs.some(({ curves }) => Object.values(curves).some((own) => own?.length)) && 'training curves',
    contents.runs.some(({ permutation }) => permutation) && 'the permutation test',
    contents.runs.some(({ learningCurve }) => learningCurve) && 'the learning curve',
    contents.runs.some(({ explanation }) => explanation) && 'the importance of parts',
  ])
  return [
    `Classes are merged: ${describeMerge(contents.merge)}.${unmerged && ` Still of the classes as they were trained: ${unmerged}.`}`,
  ]
}

function positiveCaution({ positive, runs }: Contents): string[] {
  const hasOwn = runs.some(
    ({ permutation, learningCurve, explanation, analysis }) =>
      permutation ?? learningCurve ?? explanation ?? analysis?.thresholds[0],
  )
  return positive !== undefined && hasOwn
    ? [
        `The positive class is “${positive}” here. Any threshold, permutation test, learning curve or importance of parts is still about the run's own.`,
      ]
    : []
}

export function cautionsOf(contents: Contents): string[] {
  const { runs, sweeps, comparison, leftOut } = contents
  const nameOf = quoter(contents)
  const messages = [...new Set(runs.flatMap(({ warnings }) => warnings.map(({ message }) => message)))]
  return [
    ...mergeCaution(contents),
    ...positiveCaution(contents),
    ...new Set(
      scoredOf(contents).flatMap(({ settings, analysis }) => (analysis && thresholdAdvice(settings, analysis)) || []),
    ),
    ...(comparison.sweeps.length > 0 ? [SWEEP_CAUTION] : []),
    ...sweeps.flatMap(({ warnings }) =>
      warnings.flatMap(({ code, message }) => (code === 'trials-deleted' ? message : [])),
    ),
    ...(leftOut > 0
      ? [`Only the trials that ranked best on their inner splits are compared; ${leftOut} more are not.`]
      : []),
    ...messages.map((message) => {
      const about = runs.filter(({ warnings }) => warnings.some((warning) => warning.message === message))
      return about.length === runs.length ? message : `${listOf(about.map(({ id }) => nameOf(id)))}: ${message}`
    }),
    ...(runs.length > 2 ? describeUnpaired(comparison) : []),
  ]
}
