// The sensible thing to do with a finished run.
import { isNetwork } from '#shared/experiment/network'
import type { ScoredRun } from '#shared/runs/run'
import { METRICS } from '#shared/scores/metrics'
import type { Answer } from './answer'

/** Of the way from chance to a perfect score. With two even classes, that is an accuracy of ± 0.1. */
const WIDE = 0.4
const NEAR = 0.02
/** Of a fold's steps. */
const LATE = 0.9
/** With fewer subjects or the like, even a good model seldom passes the test against chance. */
const ENOUGH_UNITS = 4

type Estimate = Pick<Answer, 'metric' | 'score' | 'interval' | 'chance'>

const bestOf = ({ metric }: Estimate): number => METRICS[metric].range[Number(METRICS[metric].better === 'higher')]

/** NaN or infinite where either end is not known. */
const wayOf = (answer: Estimate): number => Math.abs(bestOf(answer) - (answer.chance ?? NaN))

export const isNearlyPerfect = (answer: Estimate): boolean =>
  Math.abs(bestOf(answer) - (answer.score ?? NaN)) < NEAR * wayOf(answer)

export function isWide(answer: Estimate): boolean {
  const { score, interval } = answer
  if (!interval || score === null) return false
  const way = wayOf(answer)
  return interval[1] - interval[0] > WIDE * (Number.isFinite(way) ? way : Math.abs(score))
}

export const hasFewUnits = ({ units }: Pick<Answer, 'units'>): boolean => units !== undefined && units < ENOUGH_UNITS

/** The warning is taken away when a run is trained for longer. */
export const isBarelyTrained = ({ warnings }: ScoredRun): boolean => warnings.some(({ code }) => code === 'few-steps')

/** Most folds met their limit with their best weights among the last. Only the inner split is asked, never the held-out data. */
export function isStillImproving({ kind, settings, folds }: ScoredRun): boolean {
  if (kind !== 'trained' || !isNetwork(settings) || settings.train.select !== 'validation') return false
  const cutShort = folds.filter(
    ({ endedBy, selectedStep, steps, sizes }) =>
      (endedBy === 'step limit' || endedBy === 'time limit') &&
      sizes.validation > 0 &&
      (selectedStep ?? 0) >= LATE * steps,
  )
  return cutShort.length > folds.length / 2
}

export interface Situation {
  isTrained: boolean
  isScored: boolean
  beatsChance: boolean | null
  isLeaky: boolean
  isWide: boolean
  hasFewUnits: boolean
  isImproving: boolean
  isBarelyTrained: boolean
  lacksBaseline: boolean
  /** These two are false once it has been done. */
  canDrawCurve: boolean
  canExplain: boolean
  isExplained: boolean
}

export type Act = 'train longer' | 'draw curve' | 'clone' | 'baseline' | 'explain' | 'predict' | 'report'

export interface NextStep {
  act: Act
  label: string
  why: string
}

const report = (why: string): NextStep => ({ act: 'report', label: 'Save a report…', why })
const drawCurve = (why: string): NextStep => ({ act: 'draw curve', label: 'See if more data would help', why })
const predict = (why: string): NextStep => ({ act: 'predict', label: 'Predict on new data…', why })

/** Undefined where nothing says that more training would help. */
function trainLonger({ isImproving, isBarelyTrained }: Situation): NextStep | undefined {
  if (!isImproving && !isBarelyTrained) return undefined
  const why = isImproving
    ? 'It was still improving on the inner split when its training ended.'
    : 'It has had too few updates to show what it can learn.'
  return { act: 'train longer', label: 'Train longer…', why }
}

function withoutEvidence(situation: Situation): NextStep {
  const { hasFewUnits, canDrawCurve } = situation
  const longer = trainLonger(situation)
  if (longer) return longer
  if (hasFewUnits) {
    return report('So little was held out that even a good model might not pass the test against chance.')
  }
  if (canDrawCurve) return drawCurve('Check the labels. If they are right, there may be too little data.')
  return report('That too is a result. Trying models until one beats chance would only find luck.')
}

/** Whatever puts the score in doubt comes before any use of it. */
export function nextStepFor(situation: Situation): NextStep {
  const { isTrained, isScored, beatsChance, isLeaky, canDrawCurve } = situation
  if (!isScored) return predict('This model has learnt from all the data.')
  if (beatsChance === false) return withoutEvidence(situation)
  if (isLeaky && isTrained) {
    return { act: 'clone', label: 'Clone and mend the leak', why: 'Train it again without the setting that leaks.' }
  }
  if (isLeaky) return report('Make the predictions again on folds that do not leak. A report names the leak.')
  if (situation.isWide && canDrawCurve) return drawCurve('The interval is wide, and only more data can narrow it.')
  const longer = trainLonger(situation)
  if (longer) return longer
  if (situation.lacksBaseline) {
    const why = 'Only the same model without adaptation can show whether adapting helped.'
    return { act: 'baseline', label: 'Train the baseline and compare', why }
  }
  if (situation.canExplain) {
    return { act: 'explain', label: 'See what it learnt', why: 'Check that it relies on what you would expect.' }
  }
  if (isTrained && !situation.isExplained) return predict('Try it on files that it has not seen.')
  return report('A report has the scores, figures and methods for a paper.')
}
