// How a model's probabilities become a verdict. It is chosen in training, and travels with an export.
import { z } from 'zod'
import { mean } from '../arrays'
import { isForVerdicts, USUAL_SENSITIVITY } from '../experiment/scoring'
import { formatScore, quote } from '../format'
import { LIMITS } from '../limits'
import { EVEN_ODDS, thresholdOn } from '../tasks/classify/threshold'
import type { Scoring } from './metrics'
import { positiveClassOf } from './scoring'
import { leadingRows, leadingUnits, type Answered, type Labelled } from './units'

export const decisionSchema = z.object({
  /** The outputs of all samples of one are averaged before anything is decided. */
  unit: z.enum(['subject', 'recording', 'sample']),
  positive: z.string().max(LIMITS.labelLength).optional(),
  /** The positive class is predicted from this probability on. Without one, the likeliest class is. */
  threshold: z.number().min(0).max(1).optional(),
  /** With this, the threshold decides only the mean of a subject or recording, and no single sample. */
  thresholdFor: z.literal('verdicts').optional(),
})

export type Decision = z.output<typeof decisionSchema>

export const LACKS_A_CLASS = `The inner split lacks a class, so no threshold could be chosen on it, and ${EVEN_ODDS} is used. Raise split.validation.`

/** `inner` gives predictions of samples that the model has not learnt from, and that are not held out. */
export function chooseThreshold(
  settings: Scoring,
  labelled: Labelled,
  inner: () => Answered,
  warn?: (text: string) => void,
): number | undefined {
  const { score } = settings
  if (score?.threshold === undefined || score.threshold === 'fixed') return score?.cutoff
  const chosen = thresholdOn(leadingRows(settings, labelled, [inner()]).rows, score)
  if (chosen === undefined) warn?.(LACKS_A_CLASS)
  return chosen ?? EVEN_ODDS
}

/** Of the average of some models, which have these thresholds. */
export function decisionOf(
  { settings, classes }: { settings: Scoring; classes: readonly string[] },
  labelled: Labelled,
  thresholds: readonly (number | undefined)[],
): Decision {
  const positive = positiveClassOf(settings, classes)
  const known = thresholds.filter((threshold) => threshold !== undefined)
  return {
    unit: leadingUnits(settings, labelled)?.unit ?? 'sample',
    ...(positive !== undefined && { positive: classes[positive] }),
    ...(known.length > 0 && { threshold: mean(known) }),
    ...(isForVerdicts(settings.score) && { thresholdFor: 'verdicts' }),
  }
}

/** A sentence to follow one that names the threshold. Empty if that decides everything. */
export const describeReach = (own: Parameters<typeof isForVerdicts>[0]): string =>
  isForVerdicts(own) ? 'That is for subjects and recordings: a single sample gets its likeliest class.' : ''

/** For an export's card. Empty where each sample just gets its likeliest class. */
export function describeDecision(decision: Decision): string {
  const { unit, positive, threshold } = decision
  const averaging = unit !== 'sample' && `For a ${unit}, take the mean of the outputs of all of that ${unit}'s samples.`
  const cutting =
    threshold !== undefined &&
    `Predict ${quote(positive ?? '')} if its probability is ${Number(threshold.toPrecision(7))} or more, and never below that.`
  return [averaging, cutting, describeReach(decision)].filter(Boolean).join(' ')
}

/** Of a run whose folds have these. Empty if it has none. */
export function describeThresholds({ score }: Scoring, thresholds: readonly number[]): string {
  if (!score?.threshold || thresholds.length === 0) return ''
  const least = formatScore(Math.min(...thresholds))
  const most = formatScore(Math.max(...thresholds))
  const of = score.positive === undefined ? '' : ` for ${quote(score.positive)}`
  const how = {
    youden: "chosen on inner data by Youden's index",
    sensitivity: `chosen on inner data for a sensitivity of ${score.sensitivity ?? USUAL_SENSITIVITY}`,
    fixed: 'fixed beforehand',
  }[score.threshold]
  const values =
    least === most
      ? `The threshold${of}, ${how}, is ${most}.`
      : `The folds' thresholds${of}, ${how}, are ${least} to ${most}.`
  return `${values} ${describeReach(score)}`.trim()
}

export const describePositive = (positive: string | null): string =>
  positive === null
    ? 'Sensitivity, AUC and the like are means over the classes, each against the rest.'
    : `The positive class is ${quote(positive)}.`
