// The one contract between the service and whoever drives it: the window over IPC or HTTP, and the CLI.
import { z } from 'zod'
import { keysOf } from '../arrays'
import { MEMBER_MODELS } from '../experiment/catalogue'
import { pathSchema, whole } from '../experiment/fields'
import { gpuList, runtime, slurm } from '../experiment/machine'
import { parseExperiment } from '../experiment/parse'
import { nameSchema } from '../experiment/schema'
import type { Draft } from '../experiment/settings'
import { limits } from '../experiment/training/train'
import { explainCalls } from '../explain/calls'
import { LIMITS } from '../limits'
import { reportCalls } from '../report/calls'
import { retrainingCalls } from '../retraining/calls'
import type { Checkpoint } from '../runs/checkpoints'
import type { CodeFile } from '../runs/code'
import { AXES, type Curve } from '../runs/curves'
import type { Layer, LayerProbe, WeightNorms, WeightSample } from '../runs/diagnostics'
import type { AnyRun, LogEntry, Plan, Run } from '../runs/run'
import type { Preview, SamplePlot } from '../samples/dataset'
import type { Queue } from '../scheduling/queue'
import { scoreCalls } from '../scores/calls'
import type { Sweep, SweepPlan, SweepSummary } from '../sweep/sweep'
import { taskCalls } from '../tasks/calls'
import type { AdapterReport } from './adapters'
import { checkpoint, fold, ids, member, nothing, returning, run } from './call'
import { dataCalls } from './data-calls'
import { historyCalls } from './history-calls'
import { modelCalls } from './model-calls'
import { sampleCalls } from './sample-calls'
import { FAMILIES, type SelfTestRow } from './self-test'
import type { Card, SystemReport } from './system'

const layerOrWeight = z.string().min(1).max(200)

const series = z.array(z.string().max(LIMITS.seriesNameLength)).max(100)
const span = z.strictObject({ axis: z.enum(AXES), from: z.number(), to: z.number() }).optional()
/** `data`, `test` and `target` say where a dataset is now. */
const again = run.extend({
  data: pathSchema.optional(),
  test: pathSchema.optional(),
  target: pathSchema.optional(),
  gpus: gpuList.optional(),
  on: runtime.shape.on,
  backend: runtime.shape.backend,
  slurm: slurm.optional(),
})

export const contract = {
  ...dataCalls,
  ...historyCalls,
  ...taskCalls,
  ...scoreCalls,
  ...modelCalls,
  ...sampleCalls,
  ...reportCalls,
  ...retrainingCalls,
  ...explainCalls,
  planRun: returning<Plan>().takesExperiment(),
  /** Each `draw` is another sample, with other augmentations. */
  previewSample: returning<Preview>().takes(
    z.strictObject({
      experiment: z.unknown().transform((raw) => parseExperiment(raw)),
      draw: whole(0, 1e9).default(0),
    }),
  ),
  /** A run's copy of its code, or a file. No code runs until `trustCode` has been given its hash. */
  readCode: returning<CodeFile & { text: string }>().takes(z.union([run, z.strictObject({ path: pathSchema })])),
  trustCode: returning<null>().takes(z.strictObject({ sha256: z.string().regex(/^[0-9a-f]{64}$/) })),
  /** For a run of the task adapt: the same without the adaptation. */
  startBaseline: returning<Run>().takes(run),
  startRun: returning<Run>().takesExperiment(),
  readRun: returning<AnyRun>().takes(run),
  /** What the user chose for a run, without what was worked out: an experiment with the same seeds and folds. */
  readChoices: returning<Draft>().takes(run),
  stopRun: returning<null>().takes(run),
  rerunRun: returning<Run>().takes(again),
  /** Starts one model on all the run's data, unless there is such a refit already, which it resumes if need be. */
  refitRun: returning<Run>().takes(again),
  /** Makes one member of a finished blend a run of its own, with no training, unless there is such a run already. */
  extractMember: returning<Run>().takes(run.extend({ member: z.enum(keysOf(MEMBER_MODELS)) })),
  resumeRun: returning<Run>().takes(
    again.extend({
      ...limits,
      timeout: whole(1, 1_000_000).optional(),
      ...member,
    }),
  ),
  /** Makes its damaged rows again from its folder. */
  repairRun: returning<null>().takes(run),
  listCheckpoints: returning<Checkpoint[]>().takes(run),
  pinCheckpoint: returning<Checkpoint>().takes(run.extend({ fold, checkpoint, isPinned: z.boolean() })),
  readLayers: returning<Layer[]>().takes(run),
  /** Each weight's newest norms. */
  readNorms: returning<WeightNorms[]>().takes(run.extend({ fold })),
  readHistograms: returning<WeightSample[]>().takes(run.extend({ fold, weight: layerOrWeight })),
  /** A layer's output for one sample, and the loss's gradient there, with the scored weights or else the newest. */
  probeLayer: returning<LayerProbe & { plot: SamplePlot | null }>().takes(
    run.extend({ fold, layer: layerOrWeight, sample: whole(0, LIMITS.samples) }),
  ),
  /** `smoothing` is the share of the visible points that a moving mean takes in. */
  readCurves: returning<Partial<Record<string, Curve[]>>>().takes(
    run.extend({ series, width: whole(2, 10_000), span, smoothing: z.number().min(0).max(0.5).optional() }),
  ),
  readCurvesCsv: returning<string>().takes(z.strictObject({ ids, series, span })),
  /** The newest `most` entries, oldest first. */
  readLog: returning<LogEntry[]>().takes(run.extend({ most: whole(1, 1_000_000).optional() })),
  /** CSV. With a fixed test set, `crossValidation` asks for the folds' own held-out parts instead. */
  readPredictions: returning<string>().takes(run.extend({ crossValidation: z.boolean().default(false) })),

  planSweep: returning<SweepPlan>().takesSweep(),
  startSweep: returning<Sweep>().takesSweep(),
  listSweeps: returning<SweepSummary[]>().takes(nothing),
  /** Runs and sweeps share one kind of id. */
  isSweep: returning<boolean>().takes(run),
  readSweep: returning<Sweep>().takes(run),
  stopSweep: returning<null>().takes(run),
  resumeSweep: returning<Sweep>().takes(again),

  readQueue: returning<Queue>().takes(nothing),
  /** Saves the folds that are training, and starts no more. */
  pauseQueue: returning<Queue>().takes(nothing),
  /** Ends a pause, and takes over the runs that were left in the queue by a process that has ended. */
  continueQueue: returning<Queue>().takes(nothing),
  /** A run, or a sweep's trials together, to a place from 0. */
  moveInQueue: returning<Queue>().takes(run.extend({ to: z.int().nonnegative() })),

  /** Logs, a packed run, or predictions for the folds of the run `like`. */
  importRuns: returning<{ runs: AnyRun[]; notes: string[] }>().takes(
    z.strictObject({
      path: pathSchema,
      like: run.shape.id.optional(),
      /** Instead of a run: the experiment whose folds the predictions were made on. */
      likeExperiment: z.unknown().optional(),
      name: nameSchema.optional(),
      onlyPack: z.boolean().default(false),
    }),
  ),
  /** Neither of these replaces a file. */
  packRun: returning<{ path: string }>().takes(run.extend({ path: pathSchema })),
  writeEvents: returning<{ path: string; scalars: number }>().takes(run.extend({ path: pathSchema })),

  readSystem: returning<SystemReport>().takes(nothing),
  /** The machine's GPUs, with their memory and load at this moment. */
  readCards: returning<Card[]>().takes(nothing),
  /** WebGPU's adapters, and the trials that have been made on them. */
  readAdapters: returning<AdapterReport>().takes(nothing),
  selfTest: returning<SelfTestRow[]>().takes(z.strictObject({ model: z.enum(keysOf(FAMILIES)) })),
  /** Tries the new build in a process of its own, and keeps the old one if that fails. */
  switchRuntime: returning<null>().takes(
    z.discriminatedUnion('to', [
      z.strictObject({ to: z.enum(['cpu', 'gpu']) }),
      z.strictObject({ to: z.literal('folder'), folder: pathSchema }),
    ]),
  ),
  /** What the switch that is under way has said so far, or null. */
  readSwitch: returning<string[] | null>().takes(nothing),
}

type Contract = typeof contract
export type CallName = keyof Contract
type Types<Name extends CallName> = NonNullable<Contract[Name]['types']>
export type Parsed<Name extends CallName> = ReturnType<Contract[Name]['parse']>
export type Result<Name extends CallName> = Types<Name>['result']

export type Api = { [Name in CallName]: (input: Types<Name>['given']) => Promise<Result<Name>> }
