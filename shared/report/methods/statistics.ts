// What was counted, and how intervals and tests were made.
import { isForVerdicts, USUAL_SENSITIVITY } from '../../experiment/scoring'
import { describeMethod } from '../../explain/words'
import { formatScore, plural } from '../../format'
import { curveMethods, permutationMethods } from '../../retraining/words'
import type { Run, ScoredRun } from '../../runs/run'
import { isPerSubject } from '../../samples/splits/designs'
import type { Comparison } from '../../scores/compare/comparison'
import { metricWords } from '../../scores/metrics'
import { positiveClassOf } from '../../scores/scoring'
import { leadOf } from '../../scores/unit-scores'
import { hasClasses, specOf } from '../../tasks'
import { reportOf } from '../../tasks/reports'
import { scoredOf, type Contents, type Reported } from '../contents'
import { cite } from '../references'
import { asClause, groupNoun, listOf, sampleNoun } from '../words'
import { ofScored, sentences, type Clause } from './clause'

/** It belongs with the other things that were chosen. */
export function thresholding(run: Run): string | undefined {
  const { threshold, sensitivity = USUAL_SENSITIVITY, cutoff } = run.settings.score ?? {}
  if (!threshold) return undefined
  const reach = isForVerdicts(run.settings.score) ? ', while single samples were given their likeliest class' : ''
  if (threshold === 'fixed') return `the decision threshold was fixed in advance at a probability of ${cutoff}${reach}`
  const chosen = run.folds.flatMap((fold) => fold.threshold ?? [])
  const ends = [...new Set([Math.min(...chosen), Math.max(...chosen)].map(formatScore))]
  const values = chosen.length > 0 ? ` (${ends.length > 1 ? 'range ' : ''}${ends.join(' to ')})` : ''
  const aim =
    threshold === 'youden'
      ? `to maximise Youden's index (${cite('youden')})`
      : `as the highest that reached a sensitivity of ${sensitivity}`
  const of = run.settings.score?.positive === undefined ? '' : ` for “${run.settings.score.positive}”`
  return `in each fold, the decision threshold${of}${values} was chosen ${aim} on the inner predictions, and then applied unchanged to the held-out data${reach}`
}

function counting(run: ScoredRun): string | undefined {
  const lead = leadOf(run)
  if (!lead) return undefined
  const { unit } = lead
  const repeats = (run.pooled?.timesScored ?? 1) > 1 ? ' and over models' : ''
  return `as the ground truth did not vary within a ${unit}, the ${unit} was the unit of analysis: held-out predictions were averaged over each ${unit}'s ${sampleNoun(run)}s${repeats}, and each ${unit} counted once`
}

function detecting({ settings, classes, pooled }: ScoredRun): string | undefined {
  if (!pooled) return undefined
  if (!hasClasses(settings)) return reportOf(settings).averaging
  const positive = positiveClassOf(settings, classes)
  return positive === undefined
    ? 'sensitivity, specificity, predictive values and the area under the ROC curve (AUC) are means over the classes, each against the rest'
    : `the positive class for sensitivity, specificity, predictive values and the area under the ROC curve (AUC) was “${classes[positive]}”`
}

function resampling(run: Reported<ScoredRun>): string | undefined {
  const unit = run.analysis?.resampled.unit
  if (!unit) return undefined
  return {
    subject: `${groupNoun(run.test ?? run.data)}s`,
    block: 'sets of related samples',
    sample: `${sampleNoun(run)}s`,
  }[unit]
}

const sharesTraining = ({ settings, test }: ScoredRun): boolean =>
  settings.split.folds > 1 && !test && !isPerSubject(settings.split) && specOf(settings).chance !== undefined

const inflating = (run: ScoredRun): string | undefined =>
  sharesTraining(run)
    ? 'as the folds of a cross-validation share training data, that variance was multiplied by a factor that fell from 2 at chance to 1.25 at a perfect score'
    : undefined

function pooling(contents: Contents): string[] {
  const runs = scoredOf(contents).filter(({ analysis }) => analysis)
  const units = [...new Set(runs.flatMap((run) => resampling(run) ?? []))]
  if (units.length === 0) return []
  return [
    'Pooled scores were computed on the held-out predictions of all folds together.',
    `Their 95% confidence intervals (CI) were derived from the jackknife variance over ${units.join(' or ')}, as Wilson intervals (${cite('wilson')}) at the effective sample size (${cite('effectiveSize')}) or, for errors and losses, as t intervals on a cube-root scale.`,
    ...sentences(runs, [ofScored(inflating)]),
  ]
}

/** Where every model is scored on the same samples, the folds are not a sample. */
const hasOneTestSet = ({ test, foldCount }: ScoredRun): boolean => test !== null || foldCount === 1

function spreading(contents: Contents): string[] {
  const { by, metric, runs } = contents.comparison
  if (by === 'subject') return []
  const withIntervals = scoredOf(contents).filter((run) => runs.some(({ id, interval }) => id === run.id && interval))
  const ofSamples = listOf([
    contents.comparison.pairs.length > 0 && 'the comparison of runs',
    contents.sweeps.length > 0 && "a sweep's own score",
  ])
  return [
    ofSamples !== '' &&
      contents.runs.some((run) => leadOf(run)) &&
      `For ${ofSamples}, however, each sample counted once.`,
    runs.some(({ sd }) => sd !== null) && `The ${metricWords(metric)} is also given as the mean ± SD over folds.`,
    !withIntervals.every(hasOneTestSet) &&
      `The interval of that mean is a t interval, corrected for the overlap of training sets (${cite('correctedT')}).`,
    withIntervals.some(hasOneTestSet) &&
      `On a single test set, the interval of the models' mean score is from a bootstrap of both that set and the models (${cite('multiBootstrap')}).`,
  ].filter((sentence) => sentence !== false)
}

function testing({ metric, margin, pairs, unpaired }: Comparison): string[] {
  const methods = new Set(pairs.map(({ method }) => method))
  const drawn = pairs.flatMap(({ method, unit }) => (method === 'bootstrap' ? unit.replace('groups', 'subjects') : []))
  const compared = `were compared on their ${metricWords(metric)}`
  return [
    methods.has('jackknife') &&
      `Runs ${compared} by a two-sided t-test on the jackknife variance of the difference, paired by subject.`,
    methods.has('corrected t-test') &&
      `Runs with the same held-out sets ${compared} by a two-sided paired t-test over folds, corrected for the overlap of training sets (${cite('correctedT')}).`,
    methods.has('bootstrap') &&
      `Runs scored on one test set ${compared} by a paired percentile bootstrap of its ${listOf([...new Set(drawn)])} and of each run's trained models (${cite('multiBootstrap')}).`,
    pairs.some(({ models }) => Math.min(...models) < 2) &&
      'Where a run has one model, a difference is between trained models and not between methods.',
    pairs.length > 1 && `The p-values of the ${pairs.length} pairs were adjusted by Holm's method (${cite('holm')}).`,
    pairs.length > 0 && `Differences within ±${margin} were regarded as practically equal.`,
    unpaired.length > 0 &&
      `${plural(unpaired.length, 'pair')} of runs could not be paired, and ${unpaired.length > 1 ? 'were' : 'was'} not tested.`,
  ].filter((sentence) => sentence !== false)
}

function breakingDown({ analysis }: Reported): string | undefined {
  const byColumn = analysis?.byColumn ?? []
  if (byColumn.length === 0) return undefined
  const given = `scores were also broken down by ${listOf(byColumn.map(({ name }) => name))}`
  const confounds = byColumn.flatMap(({ name, predictsLabel }) => (predictsLabel ? name : []))
  if (confounds.length === 0) return given
  const verb =
    confounds.length > 1
      ? 'each predicted the label without the signal, and are possible confounders'
      : 'predicted the label without the signal, and is a possible confounder'
  return `${given}; ${listOf(confounds)} ${verb}`
}

const FINDING_CLAUSES: Clause[] = [
  breakingDown,
  ({ permutation }) =>
    permutation ? asClause(permutationMethods(permutation)).replace('. ', ` (${cite('permutation')}). `) : undefined,
  ({ learningCurve }) => (learningCurve ? asClause(curveMethods(learningCurve)) : undefined),
  ({ explanation }) =>
    explanation
      ? `the importance of parts of the input was measured as the worsening of the ${metricWords(explanation.metric)} without them (after ${cite('importance')}). ${describeMethod(explanation).replace(/\.$/, '')}`
      : undefined,
]

export const statisticsOf = (contents: Contents): string[] => [
  ...sentences(contents.runs, [counting, detecting].map(ofScored)),
  ...pooling(contents),
  ...spreading(contents),
  ...testing(contents.comparison),
  ...sentences(contents.runs, FINDING_CLAUSES),
]
