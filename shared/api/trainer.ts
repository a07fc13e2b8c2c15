// What the service and a trainer process say to each other.
import { networkOf } from '../experiment/network'
import type { NetworkSettings, Settings } from '../experiment/schema'
import type { BlendSoFar, FoldMember } from '../members/results'
import type { CodeFile, CodePart } from '../runs/code'
import type { Point, SeriesName } from '../runs/curves'
import type { WeightSample } from '../runs/diagnostics'
import type { ModelDescription } from '../runs/model'
import type { DataRecord } from '../runs/record'
import type { EndReason, Engine, LogEntry } from '../runs/run'
import type { SampleShape } from '../samples/dataset'
import type { Timing } from '../scheduling/pace'
import type { MetricName } from '../scores/metrics'
import type { Scores } from '../scores/scores'
import type { AdapterKind } from './adapters'

/** Paths of .npy files: signals [samples, channels, time], and a class number for each. */
export interface JobData {
  /** The converted dataset. */
  folder: string
  signals: string
  labels: string
}

/** All that preprocessing needs to know of the data. */
export type DataFacts = SampleShape & Pick<DataRecord, 'rate' | 'unfiltered' | 'volumes' | 'conversations'>

export interface Adaptation {
  /** The path of the target's signals. Null for the fold's own held-out part. */
  target: string | null
  /** With groups as domains: for the source and the target, the path of the groups, and each group's domain. */
  domains: { count: number; sides: { groups: string | null; codes: number[] }[] } | null
}

/** To size a model that only a trainer may build. Without `model`, it only says what the code defines. */
export interface DescribeJob {
  code: CodeFile
  model?: { settings: NetworkSettings; problem: SampleShape & { classes: number; domains?: number } }
}

export interface Described {
  defines: CodePart[]
  model?: ModelDescription
}

export interface SavedCheckpoint {
  step: number
  /** Inside the fold's folder of checkpoints. */
  file: string
  sha256: string
  bytes: number
}

/** For a trial of a sweep: the metric it is ranked by, and the inner scores that it must have reached by these steps. */
export interface PruningThreshold {
  metric: MetricName
  marks: { step: number; score: number }[]
}

/** Everything that one fold needs. The trainer writes only inside `folder`. */
export interface FoldJob {
  folder: string
  repeat: number
  fold: number
  settings: Settings
  classes: string[]
  facts: DataFacts
  data: JobData
  test: JobData | null
  adaptation: Adaptation | null
  code: CodeFile | null
  /** To go on from: the first that is whole. With none, training starts afresh. */
  checkpoints: SavedCheckpoint[]
  pruning: PruningThreshold | null
  /** The native binding, or why there is none. */
  native: { binding: string } | { missing: string }
  /** With one, a network is computed by WebGPU. */
  adapter?: AdapterKind
}

/** What a network is computed with. */
export type Means = Pick<FoldJob, 'native' | 'adapter'>

export interface NetworkJob extends FoldJob {
  settings: NetworkSettings
}

export const networkJobOf = (job: FoldJob, what?: string): NetworkJob => ({
  ...job,
  settings: networkOf(job.settings, what),
})

export const FOLD_FILES = {
  roles: 'roles.npy',
  start: 'start.safetensors',
  checkpoints: 'checkpoints',
  heldOut: 'held-out.npy',
  test: 'test.npy',
  predicted: 'predicted.npy',
  /** Of a blend: what each member predicted. */
  members: 'members.safetensors',
  weights: 'weights.safetensors',
  preprocess: 'preprocess.json',
  vocabulary: 'vocabulary.json',
  output: 'trainer.log',
  spool: 'slurm',
  /** Where a trainer puts the files of its result, for the service to move into the fold's folder. */
  next: 'next',
} as const

/** With its step, and the start of its hash. */
export const CHECKPOINT_FILE = /^step-(\d{1,10})-([0-9a-f]{8})\.safetensors$/

/** A file of this name beside a checkpoint tells a trainer on Slurm that it is pinned. */
export const pinMarkOf = (checkpoint: string): string => `${checkpoint}.pinned`

export type ScoredPart = 'heldOut' | 'test'

export interface FoldResult {
  /** Only a trial of a sweep has `inner`. */
  scores: Partial<Record<ScoredPart | 'inner', Scores>>
  endedBy: EndReason
  selectedStep: number
  weightsSha256: string
  /** The probability from which its model predicts the positive class. */
  threshold?: number
  /** Of a blend. */
  members?: FoldMember[]
}

export type LoggedPoints = Partial<Record<SeriesName, Point[]>>
/** The step of each series' last point. */
export type SeriesEnds = Partial<Record<SeriesName, number>>

/** Where a trainer takes up the work. Whatever was stored beyond this is to be replaced. */
export interface ResumePoint {
  /** Of the checkpoint; absent for a fresh start. */
  sha256?: string
  step: number
  seconds: number
  seriesEnds: SeriesEnds
  bestStep: number | null
  /** The checkpoints that were passed over. */
  damaged: SavedCheckpoint[]
}

export type TrainerEvent =
  | { kind: 'started'; engine: Engine; resumePoint: ResumePoint }
  | { kind: 'progress'; step: number; seconds: number; timing: Timing; points: LoggedPoints }
  | { kind: 'checkpoint'; checkpoint: SavedCheckpoint; bestStep: number | null }
  | { kind: 'histograms'; weights: Record<string, WeightSample> }
  | { kind: 'members'; soFar: BlendSoFar }
  | { kind: 'log'; level: LogEntry['level']; text: string }
  | { kind: 'finished'; result: FoldResult }
  | { kind: 'stopped' }
  | { kind: 'failed'; reason: string; isDiskFull?: boolean }

export type Ending = Extract<TrainerEvent, { kind: 'finished' | 'stopped' | 'failed' }>
export type Report = Exclude<TrainerEvent, Ending>

/** Numbered from 1, so that one which arrives twice can be dropped. */
export type TrainerMessage = TrainerEvent & { number: number }

/** The answer to `check`. */
export interface NativeCheck {
  version: string
  usesGpu: boolean
  /** Whether the binding gets to make the large blocks of TensorFlow's pools. */
  mapsLargeBlocks: boolean
}
