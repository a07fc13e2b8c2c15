import type { ModelName } from '../experiment/catalogue'
import type { NetworkSettings, Settings } from '../experiment/schema'
import type { FoldMember, MemberSummary } from '../members/results'
import type { Warning } from '../samples/dataset'
import type { TimeLeft } from '../scheduling/time-left'
import type { FoldSizes } from '../scheduling/work'
import type { Metrics, Summary } from '../scores/metrics'
import type { Pooled } from '../scores/scores'
import type { ByUnit } from '../scores/unit-scores'
import type { CodeRecord } from './code'
import type { DataRecord, LogsRecord, PredictionsRecord, Refit, RunRecord, Runtime, WarmStartReport } from './record'

export const ACTIVE_STATUSES = ['queued', 'running', 'stopping'] as const
export type Status = (typeof ACTIVE_STATUSES)[number] | 'stopped' | 'finished' | 'failed' | 'interrupted'

export const isActive = (status: Status): boolean => (ACTIVE_STATUSES as readonly Status[]).includes(status)

export const END_REASONS = ['step limit', 'time limit', 'early stopping', 'falling behind', 'its own hook'] as const
export type EndReason = (typeof END_REASONS)[number]

/** Trained here, or imported: as another program's predictions for our folds, or as its logged curves. */
export type RunKind = 'trained' | 'predictions' | 'logs'

/** What a trainer really ran on. */
export type Engine = Pick<Runtime, 'backend' | 'device' | 'mode' | 'version' | 'adapter' | 'notice'>

/** The same for two datasets of the very same samples, however they were filtered. */
export const samplesKeyOf = ({ unfiltered, fingerprint }: Pick<DataRecord, 'unfiltered' | 'fingerprint'>): string =>
  unfiltered ?? fingerprint

/** What has to be said beside a score. */
export interface Caveats {
  /** Each metric without a look at the signal. Empty until it is known, and for a task that has no such level. */
  chance: Metrics
  /** Whether the main score is shown to be better than that. Null until every fold is scored, and for a task with no such test. */
  beatsChance: boolean | null
  /** Why the score is too good, as the settings asked. */
  leaks: Warning[]
}

export const caveatsOf = ({ chance, beatsChance, leaks }: Caveats): Caveats => ({ chance, beatsChance, leaks })

/** What the list of runs shows. */
export interface RunSummary extends Caveats, ByUnit {
  id: string
  kind: RunKind
  name: string
  status: Status
  /** It has its place in the queue, but the process that owned it has ended. People are shown `stateOf`. */
  isHeld: boolean
  model: string
  dataset: string
  tags: string[]
  notes: string
  isStarred: boolean
  /** The id of the sweep that it is a trial of. */
  sweep: string | null
  /** Times are in milliseconds since 1970. */
  createdAt: number
  startedAt: number | null
  endedAt: number | null
  /** Time spent running, over all resumes. */
  seconds: number
  /** From 0 to 1. */
  progress: number
  timeLeft: TimeLeft | null
  foldCount: number
  finishedFolds: number
  /** Over the finished folds. */
  summary: Summary
  /** The training loss. */
  sparkline: number[]
  error: string | null
}

export interface Fold {
  /** Its place in the run, from 0. */
  index: number
  repeat: number
  fold: number
  status: Status
  steps: number
  totalSteps: number
  /** Spent on those steps. */
  seconds: number
  sizes: FoldSizes
  /** The first hundred. */
  heldOutGroups: string[]
  heldOutGroupCount: number
  /** What a design holds out, as in `site B` or `block 2 of 5`. */
  part?: string
  /** The subject whose own model it is. */
  subject?: string
  /** On the fixed test set if there is one, else on the fold's held-out part. */
  metrics: Metrics | null
  /** With a fixed test set: on the fold's own held-out part. */
  crossValidationMetrics: Metrics | null
  /** For a trial of a sweep: of the scored weights, on the whole inner split. */
  validationMetrics: Metrics | null
  endedBy: EndReason | null
  /** The step whose weights were scored. */
  selectedStep: number | null
  weightsSha256: string | null
  /** The probability from which its model predicts the positive class. */
  threshold?: number
  /** Of a blend: those that it has finished. */
  members?: FoldMember[]
  /** The kinds of checkpoint that it has saved. Only a whole run's folds say. */
  checkpoints?: ('last' | 'best')[]
  error: string | null
}

interface Scored extends RunSummary, Pick<RunRecord, 'data' | 'test' | 'classes' | 'warnings'> {
  folds: Fold[]
  /** The finished folds' predictions, scored as one set. */
  pooled: Pooled | null
}

export type Limits = Pick<Settings['train'], 'epochs' | 'steps' | 'minutes'>

export interface Run
  extends Scored, Pick<RunRecord, 'settings' | 'parameters' | 'warmStart' | 'scoredLimits' | 'memberOf'> {
  kind: 'trained'
  runtime: Runtime
  /** The run that this one repeats, and, once both are finished, whether every fold's weights are the same. */
  rerunOf: { id: string; isIdentical: boolean | null } | null
  refit: Refit | null
  /** A separate set that it adapts to. */
  target: DataRecord | null
  code: CodeRecord | null
  /** Of a blend. */
  members?: MemberSummary[]
  /** While a blend's folds are running: the score with the members that each has finished. */
  soFar?: Summary
}

export type NetworkRun = Run & { settings: NetworkSettings }

/** With the settings that gave its scores, for whatever says how they came about. */
export const asScored = <Own extends AnyRun>(run: Own): Own =>
  run.kind === 'trained' && run.scoredLimits
    ? { ...run, settings: { ...run.settings, train: { ...run.settings.train, ...run.scoredLimits } } }
    : run

export interface PredictionsRun
  extends Scored, Pick<PredictionsRecord, 'settings' | 'source' | 'like' | 'hasProbabilities'> {
  kind: 'predictions'
}

export interface LogsRun extends RunSummary, LogsRecord {
  kind: 'logs'
}

export type ScoredRun = Run | PredictionsRun
export type AnyRun = ScoredRun | LogsRun

export interface LogEntry {
  at: number
  fold: number | null
  level: 'info' | 'warning' | 'error'
  text: string
}

export type PlannedFold = Pick<
  Fold,
  'repeat' | 'fold' | 'sizes' | 'heldOutGroups' | 'heldOutGroupCount' | 'totalSteps' | 'part' | 'subject'
>

/** What a launch would do. */
export interface Plan {
  warmStart: WarmStartReport | null
  settings: Settings
  folds: PlannedFold[]
  /** Of a network. */
  parameters: number | null
  runtime: Runtime
  warnings: Warning[]
  leaks: Warning[]
  /** How the data was understood. */
  notes: string[]
  /** The models that suit this data, for a sweep that tries them all. Empty where Foldwise has no such list. */
  contenders: ModelName[]
}

/** By its place in the run, which goes on through the repeats: the number that `--fold` and the settings take. */
export const foldTitle = (index: number): string => `Fold ${index}`

/** From 0 to 1, by whichever limit is nearer. A fold that has ended early is whole. */
export function progressOf(
  { status, steps, totalSteps, seconds }: Pick<Fold, 'status' | 'steps' | 'totalSteps' | 'seconds'>,
  { minutes = Infinity }: Settings['train'],
): number {
  return status === 'finished' ? 1 : Math.min(1, Math.max(steps / totalSteps, seconds / (60 * minutes)))
}

/** One that holds nothing out, such as a refit, unless there is a fixed test set. */
export const isUnscored = (run: AnyRun): boolean =>
  run.kind === 'trained' && (run.refit !== null || run.settings.split.by === 'none') && !run.test

/** Where a run's datasets are now, if that is not where they were. */
export type Moved = Partial<Record<'data' | 'test' | 'target', string>>
