// What the service has to know of a task besides its spec. The calls that only one task answers are in handlers.ts.
import type { Adaptation } from '#shared/api/trainer'
import type { ModelName } from '#shared/experiment/catalogue'
import type { Settings, TaskExperiment } from '#shared/experiment/schema'
import type { Draft } from '#shared/experiment/settings'
import type { ExportFacts } from '#shared/runs/export'
import type { DataRecord, RunRecord } from '#shared/runs/record'
import type { Run, ScoredRun } from '#shared/runs/run'
import type { DatasetInfo, Warning } from '#shared/samples/dataset'
import type { FoldSplit } from '#shared/samples/splits/roles'
import type { FoldSizes } from '#shared/scheduling/work'
import type { Metrics } from '#shared/scores/metrics'
import type { Workspace } from '../../store/workspace'
import type { OpenDataset } from '../data/open-data'

/** An experiment on its way to a plan. */
export interface Planning {
  workspace: Workspace
  asked: TaskExperiment
  settings: Settings
  data: OpenDataset
  test: OpenDataset | null
  target: OpenDataset | null
}

/** What a model's size depends on besides the shape of the samples and the number of outputs. */
export interface ProblemSizes {
  /** The size of the first fold's vocabulary. */
  words?: number
  domains?: number
}

export interface TaskService {
  /** In a run's usual name, after the model's. */
  nameSuffix?: string
  /** Where it depends on the data. */
  usualModel?(asked: TaskExperiment, dataset: DatasetInfo): ModelName
  /** Changes what was asked for, before the defaults are filled in. */
  adjust?(asked: TaskExperiment, dataset: DatasetInfo, hasGpu: boolean): TaskExperiment
  /** By dotted key, over those of every task. */
  defaults?(experiment: TaskExperiment, dataset: DatasetInfo, hasGpu: boolean): Draft
  /** For a task that learns targets: a number for each sample, which folds are balanced by. */
  strata?(data: OpenDataset): Int32Array
  /** The names of its classes, targets or labels. It refuses data and settings that it cannot learn from. */
  outputs(planning: Planning): { names: string[]; warnings: Warning[] }
  /** What can only be said once there are folds. */
  inspectFolds?(planning: Planning, splits: readonly FoldSplit[]): ProblemSizes & { warnings: Warning[] }
  /** Where an epoch is not of whole samples: a way to count a fold's patches from its roles. */
  patchCounter?(
    workspace: Workspace,
    settings: Settings,
    data: { fingerprint: string },
    test: { fingerprint: string } | null,
  ): (roles: Uint8Array) => FoldSizes['patches']
  /** Where the spec cannot work it out from predictions. */
  chance?(planning: Planning, sizes: ProblemSizes): Metrics | undefined
  /** What its trainer needs besides the data and the settings. */
  adaptation?(workspace: Workspace, record: RunRecord): Adaptation
  domains?(record: RunRecord): number | undefined
  /** Why two runs of this task are not scored on one scale, if they are not. */
  whyUnpaired?(a: ScoredRun, b: ScoredRun): string | undefined
  whyNoRefit?(run: Run): string | undefined
  /** What an export has to say of its input besides the shape. */
  inputFacts?(data: DataRecord): Partial<ExportFacts['input']>
  /** Whether `predict` takes a search and candidates. */
  takesSearch?: boolean
}
