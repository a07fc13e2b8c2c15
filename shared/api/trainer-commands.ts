// What a trainer process can be told to do.
import type { ExplainJob } from '../explain/jobs'
import type { ExportJob, PredictJob, SuggestJob } from '../runs/export'
import type { AdapterKind } from './adapters'
import type { TrialJob } from './self-test'
import type { DescribeJob, FoldJob, FoldResult } from './trainer'

/** The answer to `retrain`. */
export type Retrained = Pick<FoldResult, 'threshold'>

export type TrainerCommand =
  | { kind: 'train'; job: FoldJob }
  /** Answers once the fold's predictions are written, keeps no weights, and can then take another. */
  | { kind: 'retrain'; job: FoldJob }
  | { kind: 'stop' }
  | { kind: 'check'; binding: string }
  | { kind: 'adapters'; of: AdapterKind }
  | { kind: 'self-test'; job: TrialJob }
  | { kind: 'describe'; job: DescribeJob }
  | { kind: 'export'; job: ExportJob }
  | { kind: 'predict'; job: PredictJob }
  | { kind: 'suggest'; job: SuggestJob }
  | { kind: 'explain'; job: ExplainJob }
  | { kind: 'probe'; job: FoldJob; layer: string; sample: number }
