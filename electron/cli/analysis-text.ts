// A run's results as a terminal shows them: the answer first.
import { formatCount, formatInterval, formatMetric, formatScore, plural } from '#shared/format'
import { curveVerdict, permutationVerdict } from '#shared/retraining/words'
import { marked } from '#shared/samples/leaks'
import { describeIntervals, levelsOf, thresholdAdvice, type Analysis } from '#shared/scores/analysis'
import type { Findings } from '#shared/scores/calls'
import { describePositive, describeThresholds } from '#shared/scores/decision'
import { METRICS, metricsFor, shortTitle, type MetricName, type Scoring } from '#shared/scores/metrics'
import { describeUnitScores, leadOf, type UnitAnalysis } from '#shared/scores/unit-scores'
import { hasClasses, specOf } from '#shared/tasks/index'
import { byColumnText } from './column-text'
import { breakdownText, columns, paragraphs, scoresText } from './text'

const MOST_UNITS_SHOWN = 100

function levelsText(settings: Scoring, analysis: Analysis): string {
  const levels = levelsOf(analysis)
  const table = columns([
    ['', ...levels.flatMap(({ title }) => [title, '95% interval', 'Chance'])],
    ...metricsFor(settings).map((name) => [
      METRICS[name].title,
      ...levels.flatMap(({ metrics, intervals, chance }) => [
        formatMetric(name, metrics[name]),
        formatInterval(intervals[name] ?? null, name),
        formatMetric(name, chance[name]),
      ]),
    ]),
  ])
  const notes = [
    describeIntervals(analysis),
    hasClasses(settings) && describePositive(analysis.positive),
    describeThresholds(settings, analysis.thresholds),
    thresholdAdvice(settings, analysis),
  ]
  return `${table}\n${notes.filter(Boolean).join(' ')}`
}

function unitsText(settings: Scoring, { unit, count, rows }: UnitAnalysis): string {
  const shown = rows.slice(0, MOST_UNITS_SHOWN)
  const table = columns([
    [`Each ${unit}, worst first`, 'Samples', 'Truth', 'Predicted', specOf(settings).verdicts?.title ?? ''],
    ...shown.map(({ name, samples, truth, predicted, score }) => [
      name,
      formatCount(samples),
      truth,
      predicted,
      formatMetric('rmse', score),
    ]),
  ])
  return shown.length < count ? `${table}\n--json lists more of the ${plural(count, unit)}.` : table
}

function groupsText(settings: Scoring, { groups, groupsLeftOut }: Analysis): string {
  const shown: MetricName[] = hasClasses(settings)
    ? ['accuracy', 'balancedAccuracy', 'f1', 'loss']
    : metricsFor(settings)
  const rows = groups.map(({ name, predictions, metrics }) => [
    name,
    formatCount(predictions),
    ...shown.map((own) => formatMetric(own, metrics[own])),
  ])
  return paragraphs(
    rows.length > 0 && columns([['Group', 'Predictions', ...shown.map(shortTitle)], ...rows]),
    groupsLeftOut > 0 && `${plural(groupsLeftOut, 'more group is', 'more groups are')} in "report ID --table groups".`,
  )
}

function calibrationText({ bins, error }: NonNullable<Analysis['calibration']>): string {
  const rows = bins.map(({ confidence, accuracy, count }) => [
    formatScore(confidence),
    formatScore(accuracy),
    formatCount(count),
  ])
  return `${columns([['Confidence', 'Accuracy', 'Predictions'], ...rows])}\nThe expected calibration error is ${formatScore(error)}.`
}

export function analysisText(settings: Scoring, analysis: Analysis & Findings & { measured: string }): string {
  const { summary, pooled, roc, calibration, bySubject, permutation, learningCurve } = analysis
  const lead = leadOf(analysis)
  const answers = [
    lead && marked(describeUnitScores(lead), analysis),
    permutation && permutationVerdict(permutation),
    learningCurve && curveVerdict(learningCurve),
  ]
  return paragraphs(
    [...answers, analysis.measured].filter(Boolean).join('\n'),
    levelsText(settings, analysis),
    byColumnText(settings, analysis.byColumn),
    lead ? unitsText(settings, lead) : null,
    scoresText('Samples, by fold', summary, pooled, analysis),
    breakdownText(settings, pooled),
    roc &&
      columns([['Class against the rest', 'Area under ROC'], ...roc.map(({ name, auc }) => [name, formatScore(auc)])]),
    !bySubject?.leads && groupsText(settings, analysis),
    calibration && calibrationText(calibration),
  )
}
