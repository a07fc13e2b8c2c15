// Exports and predictions, as the API, the trainer process and an export's manifest describe them.
import type { Alignment } from '../alignment/alignment'
import type { FoldJob, SavedCheckpoint } from '../api/trainer'
import type { Filter } from '../experiment/catalogue'
import type { LengthRule } from '../experiment/reading/any-data'
import type { DataSource, Settings } from '../experiment/schema'
import type { DataRange, Departure } from '../prediction/range'
import type { Timeline } from '../prediction/timeline'
import type { LabelUnit, Verdicts } from '../prediction/verdicts'
import type { Search, Splitting, StepName } from '../samples/conversations'
import type { Conventions, SampleShape, Warning } from '../samples/dataset'
import type { Decision } from '../scores/decision'
import type { Metrics, Summary } from '../scores/metrics'
import type { ByUnit } from '../scores/unit-scores'
import type { TaskName } from '../tasks'
import type { Caveats } from './run'

export const EXPORT_FORMATS = {
  onnx: 'ONNX',
  savedmodel: 'TensorFlow SavedModel',
  tfjs: 'TF.js graph model',
} as const
export type ExportFormat = keyof typeof EXPORT_FORMATS

export const EXPORT_FILES = {
  manifest: 'manifest.json',
  examples: 'examples.json',
  card: 'README.md',
  vocabulary: 'vocabulary.json',
} as const
export const MANIFEST_VERSION = 1

/** The name of an exported graph's input. Its outputs are in the task's spec. */
export const INPUT = 'signal'

/** One trained model, of those whose probabilities are averaged. */
export interface Member {
  job: FoldJob
  /** Without one, the weights that were scored. */
  checkpoint: SavedCheckpoint | null
  /** Of the scored weights; null for an unfinished fold. */
  weightsSha256: string | null
}

export interface TensorInfo {
  name: string
  type: 'float32'
  shape: (number | null)[]
}

/** What the service knows of an export before it is made. */
export interface ExportFacts {
  /** The version that made it. */
  foldwise: string
  name: string
  run: string
  model: { kind: 'average' | 'fold' | 'refit'; description: string; folds: number[]; steps: (number | null)[] }
  classes: string[]
  input: SampleShape & {
    channelOrder: string[]
    areChannelsNamed: boolean
    samplingRate: number | null
    /** How samples of another length are brought to this one. */
    lengthRule?: LengthRule
    /** What whole recordings went through before they were cut. */
    recordingFilter?: Filter
    /** What each subject's samples went through, by their own statistics. */
    alignment?: Alignment
    /** Of the volumes that it was trained on. */
    orientation?: string | null
    /** How text becomes words. */
    splitting?: Splitting
  }
  /** How its outputs become a verdict. Exports of 0.1.0 have none. */
  decision?: Decision
  score: { summary: Summary; measured: string; warnings: string[] } & Caveats & ByUnit
  data: {
    name: string
    fingerprint: string
    samples: number
    groups: number
    columns: Record<'set' | 'order', string> | null
    conventions?: Conventions
  }
  settings: Settings
}

/** What only the training data itself shows. Exports of 0.1.0 have neither, and a run without its dataset has no range. */
export interface TrainingFacts {
  range?: DataRange
  /** What had one label for all its samples. */
  labelUnit?: LabelUnit
}

export interface Manifest extends Omit<ExportFacts, 'input'> {
  foldwiseExport: typeof MANIFEST_VERSION
  format: ExportFormat
  createdAt: string
  input: ExportFacts['input'] & TensorInfo
  output: TensorInfo
  moreOutputs: TensorInfo[]
  training?: TrainingFacts
  /** For suggest: the model in each of these two folders. `input` and `output` are the decoder's first. */
  steps?: Record<StepName, Record<'inputs' | 'outputs', TensorInfo[]>>
  /** `outside` is what the caller has to do first. */
  preprocessing: Record<'inside' | 'outside', string[]>
  check: { runtime: string; samples: number; batchSizes: number[]; largestDifference: number; tolerance: number }
  /** The SHA-256 of each of the model's own files. */
  files: Record<string, string>
}

export interface ExportJob {
  format: ExportFormat
  /** A new folder. */
  folder: string
  members: Member[]
  facts: ExportFacts
}

export interface Exported {
  path: string
  bytes: number
  manifest: Manifest
}

/** What applying a model needs to know of it. */
export interface Target {
  classes: string[]
  input: ExportFacts['input']
  data: Pick<ExportFacts['data'], 'fingerprint' | 'columns' | 'conventions'>
  decision?: Decision
  training?: TrainingFacts
  steps?: Record<StepName, { inputs: Pick<TensorInfo, 'shape'>[] }>
  settings: Pick<Settings, 'task' | 'segment' | 'text'> & {
    data: DataSource
    preprocess: Pick<Settings['preprocess'], 'normalize'>
    model: Pick<Settings['model'], 'widths'> & { name?: string }
  }
}

export interface PredictJob {
  model: { members: Member[] } | { folder: string; format: ExportFormat; native: FoldJob['native'] }
  target: Target
  source: DataSource
  /** The path of the training data's hashes, if it is at hand. */
  trainedOn: string | null
  /** An empty folder for the converted data. */
  scratch: string
  /** For recordings: the timeline is to be drawn, and so needs the signal. */
  isDrawn?: boolean
  /** For volumes: a new folder for what is predicted, and whether that is probabilities or masks. */
  out?: { folder: string; asProbabilities: boolean }
  /** For conversations. `candidates` is a file with a line of them for each conversation, to score instead. */
  search: Search & { candidates?: string }
}

export interface SuggestJob extends Pick<PredictJob, 'model' | 'target'> {
  turns: string[]
  /** To score, instead of a search. */
  candidates?: string[]
  search: Search
}

export interface Prediction {
  task: TaskName
  /** `sample,predicted` and `p_CLASS` for each class, or `sample,mse` and `code_N`; then any `file`, `seconds`, `time`, `truth`, `trial`, ids and `problem`. */
  csv: string
  /** For volumes: the folder of predictions. The CSV has each one's file and scores. */
  path?: string
  /** For a segmentation: "image" or "volume". */
  noun?: string
  /** For conversations: the rows of the CSV, which has `sample,rank,text,bits,bitsPerToken`. */
  suggestions?: number
  /** Those that signals or images were read from. */
  files?: string[]
  /** Those that have a prediction. */
  samples: number
  counts: { name: string; count: number }[]
  /** Over the samples that have one of the model's classes as their label. */
  labelled: number
  metrics: Metrics | null
  /** If a threshold, and not the likeliest class, has decided. */
  decision?: Decision
  /** If the model learnt one label for each subject or recording. */
  bySubject?: Verdicts
  /** For continuous recordings. */
  timeline?: Timeline
  /** The channels that lie far outside the training data's range. Absent if that is not known. */
  outOfRange?: Departure[]
  notes: string[]
  warnings: Warning[]
}

export function describePreprocessing({ inside, outside }: Manifest['preprocessing']): string {
  const within = inside.length > 0 ? ` The graph itself ${inside.join(', then ')}.` : ''
  return `${outside.length > 0 ? `Before you call it, do what the graph cannot: ${outside.join('; ')}.` : 'It takes raw values.'}${within}`
}

export const describeCheck = ({ runtime, samples, largestDifference }: Manifest['check']): string =>
  `Loaded back with ${runtime}, it was within ${largestDifference.toExponential(1)} of the trained model on ${samples} inputs.`
