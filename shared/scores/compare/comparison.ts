import type { Axis } from '../../runs/curves'
import type { Caveats, RunKind, Status } from '../../runs/run'
import { METRICS, shortTitle, type MetricName, type Spread } from '../metrics'
import type { Interval } from './inference'

/** What two runs' scores are set side by side on. */
export const PAIRINGS = ['fold', 'subject'] as const

export const MOST_COMPARED = 50
/** Differences within it count as practically equal. */
export const USUAL_MARGIN = 0.01

export interface Standing extends Spread, Caveats {
  id: string
  kind: RunKind
  name: string
  status: Status
  foldCount: number
  finishedFolds: number
  /** 95%, by the same method as the differences; null where there is too little to go on. */
  interval: Interval | null
  /** Null for an imported run, as the next two are. */
  parameters: number | null
  /** Of one fold's file of weights. */
  bytes: number | null
  /** The mean of the finished folds' training times, which unlike the run's own time has no waiting in it. */
  secondsPerFold: number | null
  /** By the run's main metric, pooled over the finished folds. For accuracy, a class has its F1. */
  byClass: [name: string, score: number][]
  byGroup: [name: string, score: number][]
  /** What its curves can be drawn along. */
  axes: Axis[]
}

/** As a minus b. `worse`, `equal` and `better` are said of a, in the metric's own direction. */
export interface Pair {
  a: string
  b: string
  method: 'corrected t-test' | 'bootstrap' | 'jackknife'
  /** What was paired or resampled, and how many of them. */
  unit: 'folds' | 'subjects' | 'groups' | 'blocks' | 'samples'
  count: number
  /** The trained models on each side. With one, a difference is between two models and not between methods. */
  models: [number, number]
  /** The two scores on each paired fold or subject, where one has a score of its own. */
  scores: [number, number][]
  difference: number
  interval: Interval
  t: number | null
  p: number
  pHolm: number
  worse: number
  equal: number
  better: number
  verdict: string
}

export interface Comparison {
  metric: MetricName
  /** By subject, a run's `mean` is its pooled score, and it has no `sd`. */
  by: (typeof PAIRINGS)[number]
  /** Whether two of the runs, or the only one, are scored on several subjects. */
  hasSubjects: boolean
  /** Whether every run leads with its score by subject. */
  leadBySubject: boolean
  /** What a score counts once each. */
  counts: 'subject' | 'sample'
  /** All that these runs could be compared by. */
  metrics: MetricName[]
  /** Of each of their tasks. */
  mainMetrics: MetricName[]
  margin: number
  /** Best first. */
  runs: Standing[]
  pairs: Pair[]
  unpaired: { a: string; b: string; reason: string }[]
  /** Only those that differ, each with its value in `runs`' order. */
  settings: { key: string; values: string[] }[]
  /** Those that several of the runs are trials of. */
  sweeps: string[]
  /** The runs that have one model, and would have to be repeated to speak for their method. */
  toRepeat: string[]
  verdict: string
}

/** With so many models a side, equal methods are seldom told apart. */
export const ENOUGH_MODELS = 5

export const SWEEP_CAUTION =
  "Some of these runs are trials of one sweep. The best held-out score among trials is optimistic; the sweep's own score is not."

export const groupScoreTitle = ({ mainMetrics }: Comparison): string =>
  mainMetrics.map((metric) => METRICS[metric].title).join(' or ')

/** Accuracy has no value for one class, so F1 stands in for it. */
export const classScoreTitle = ({ metrics: [main] }: Comparison): string =>
  main === 'accuracy' ? 'F1' : shortTitle(main)

/** Over the runs' scores. */
export const scoreTitle = ({ metric, counts }: Pick<Comparison, 'metric' | 'counts'>): string =>
  `${METRICS[metric].title}${counts === 'subject' ? ' by subject' : ''}`

export const pairingAdvice = ({ by, leadBySubject }: Comparison): string =>
  by === 'fold' && leadBySubject
    ? 'These are scores of single samples. Each subject has one label, so pair by subject to compare the scores that the runs lead with.'
    : ''
