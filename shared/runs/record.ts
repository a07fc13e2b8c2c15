// What is settled when a run is made. The database, a run's folder and a pack all hold this one record.
import { z } from 'zod'
import { alignmentSchema } from '../alignment/alignment'
import { keysOf } from '../arrays'
import { BLENDED_MODELS, MEMBER_MODELS, MODES } from '../experiment/catalogue'
import { whole } from '../experiment/fields'
import { LENGTH_RULES } from '../experiment/reading/any-data'
import { experimentSchema, type Experiment, type Settings } from '../experiment/schema'
import type { Draft } from '../experiment/settings'
import { LIMITS } from '../limits'
import { conventionsSchema } from '../samples/conventions'
import { WORD_RULES } from '../samples/conversations'
import type { DatasetInfo } from '../samples/dataset'
import { METRIC_NAMES } from '../scores/metrics'
import type { Pooled } from '../scores/scores'
import { CODE_PARTS } from './code'
import { SERIES } from './curves'
import { count, fold, metrics, name, runId, sha256, size, text, warnings } from './stored-fields'

const three = z.tuple([z.number().positive(), z.number().positive(), z.number().positive()])

const dataset = z.object({
  name,
  fingerprint: sha256,
  samples: whole(1, LIMITS.samples),
  channels: whole(1, LIMITS.valuesPerSample),
  length: whole(1, LIMITS.voxels),
  groups: count,
  columns: z.object({ set: sha256, order: sha256 }).nullish(),
  channelNames: z.array(name).optional(),
  image: z.tuple([whole(1, LIMITS.valuesPerSample), whole(1, LIMITS.valuesPerSample)]).optional(),
  rate: z.number().positive().optional(),
  lengthRule: z.enum(keysOf(LENGTH_RULES)).optional(),
  /** Where the converted copy is filtered or aligned already: the fingerprint of the same samples without either. */
  unfiltered: sha256.optional(),
  alignment: alignmentSchema.optional(),
  /** Of the run's own copy of the targets, for a task that learns them. */
  targetsSha256: sha256.optional(),
  conventions: conventionsSchema.optional(),
  areGroupsFiles: z.boolean().optional(),
  conversations: z
    .object({
      words: z.enum(keysOf(WORD_RULES)),
      isLowered: z.boolean(),
      turns: count,
      tokens: count,
      distinctWords: count,
    })
    .optional(),
  volumes: z
    .object({
      size: three,
      spacing: three.nullable(),
      orientation: z.string().max(3).nullable(),
      maskChannels: count,
      labels: z.enum(['classes', 'objects', 'many', 'fractions', 'shades']),
      labelNames: z.record(name, name).optional(),
      ignore: z.int().optional(),
    })
    .optional(),
})

const shape = z.array(count).max(8)

const code = z.object({
  name,
  sha256,
  defines: z.array(z.enum(CODE_PARTS)).max(CODE_PARTS.length),
  model: z.object({
    ...{ parameters: count, flops: size, largestSampleBytes: size, sampleBytes: size, largestWeightBytes: size },
    layers: z.array(z.object({ name, op: name, shape, parameters: count })),
    variables: z.array(z.object({ name, shape: shape.readonly() })),
    frozen: z.array(name),
    canLearn: z.boolean(),
  }),
})

const isSplitSettled = ({ name, task, split }: Pick<Experiment, 'name' | 'task' | 'split'>): boolean =>
  [name, task, split.by, split.folds].every((value) => value !== undefined)

function isModelSettled({ train, preprocess, model, schedule, checkpoints, runtime }: Experiment): boolean {
  const ofNetwork = [
    ...[train.batch, train.lr, train.weightDecay, train.epochs ?? train.steps, train.optimizer, train.select],
    ...[train.metric, train.logEvery, train.maxSkips, model.dropout, schedule.name, checkpoints.minutes],
    ...[checkpoints.keep, runtime.mode, runtime.kernels],
  ]
  const ofBlend = model.name === 'auto' ? [model.members?.[0]] : []
  const own = String(model.name) in BLENDED_MODELS ? ofBlend : ofNetwork
  return [model.name, preprocess.normalize, ...own].every((value) => value !== undefined)
}

const scored = z.object({
  data: dataset,
  test: dataset.nullable(),
  /** The names of the task's classes, targets or labels. */
  classes: z.array(name).min(1).max(LIMITS.classes),
  groupNames: z.object({ data: z.array(name), test: z.array(name) }),
  warnings,
})

const trained = z.object({
  kind: z.literal('trained'),
  record: scored.extend({
    settings: experimentSchema
      .refine(isSplitSettled)
      .refine(isModelSettled)
      .transform((settings) => settings as Settings),
    /** What was asked for, before anything was worked out from the data or the machine. Runs of 0.1.0 lack it. */
    chosen: experimentSchema.transform((experiment): Draft => experiment).optional(),
    /** Of a network. */
    parameters: count.nullable(),
    warmStart: z
      .object({
        source: name,
        loaded: z.array(name),
        skipped: z.array(z.object({ name: text, reason: text })),
        frozen: z.array(name),
      })
      .nullable(),
    /** For each fold of a warm start: the folds that its starting weights have learnt from. */
    origins: z.array(z.array(z.object({ run: runId, fold })).max(10_000)).max(LIMITS.folds),
    /** The size of the first fold's vocabulary. */
    words: whole(1, LIMITS.distinctWords).optional(),
    /** Where the run's own scores do not show it: for volumes, conversations and a refit. */
    chance: metrics.optional(),
    rerunOf: runId.optional(),
    /** For a member that was taken out of a blend. The stamp tells whether that run has changed since. */
    memberOf: z.object({ run: runId, name: z.enum(keysOf(MEMBER_MODELS)), stamp: sha256 }).optional(),
    /** While the scores are of other limits than those in `settings`, since the folds have yet to reach those. */
    scoredLimits: z.object({ epochs: size, steps: size, minutes: size }).partial().optional(),
    /** A separate set to adapt to. */
    target: dataset.extend({ groupNames: z.array(name) }).optional(),
    /** With the model's description, since only a trainer could work that out again. */
    code: code.optional(),
    /** For one model on all the data of another run, which has no held-out score of its own. */
    refit: z
      .object({
        of: runId,
        /** Tells whether that run has changed since. */
        stamp: sha256,
        /** That run's cross-validated score, and what it measured. */
        summary: z.partialRecord(
          z.enum(METRIC_NAMES),
          z.object({ mean: z.number().nullable(), sd: z.number().nullable() }),
        ),
        measured: text,
      })
      .optional(),
  }),
  runtime: z.object({
    backend: z.enum(['tensorflow', 'webgpu', 'javascript', 'kernels']),
    device: z.enum(['cpu', 'gpu']),
    mode: z.enum(keysOf(MODES)),
    /** Of TensorFlow, or of TF.js on its JavaScript back end; for the kernels, what they were compiled for; for WebGPU, the driver. */
    version: name,
    /** WebGPU's. A software one has the device `cpu`. */
    adapter: name.optional(),
    /** Why `runtime.backend: auto` chose this backend. */
    reason: text.optional(),
    /** The version of the tuned forms that it began with. */
    forms: whole(1, 1_000_000).optional(),
    /** Why this is not the fast path, and how to mend that. */
    notice: text.nullable(),
    parallel: whole(1, 1024),
    threads: whole(1, 1024),
    cards: z.array(text).max(256),
    on: z.literal('slurm').optional(),
    towers: whole(1, 16).optional(),
    versions: z.record(name, name),
  }),
})

const predictions = z.object({
  kind: z.literal('predictions'),
  record: scored.extend({
    settings: experimentSchema
      .pick({ name: true, task: true, data: true, split: true, score: true })
      .refine(isSplitSettled)
      .transform((settings) => settings as ScoredSettings),
    /** The file that it was imported from, and the run whose folds it has, unless they are an experiment's. */
    source: name,
    like: runId.optional(),
    hasProbabilities: z.boolean(),
  }),
})

const logged = z.object({
  name,
  points: count,
  /** A new stretch begins wherever the log goes back to an earlier step. */
  stretches: whole(1, LIMITS.folds),
  lastStep: count,
  lastValue: z.number().nullable(),
  /** The curve of ours that its name suggests, for comparisons. */
  standsFor: z.enum(SERIES).nullable(),
})

const logs = z.object({
  kind: z.literal('logs'),
  record: z.object({
    source: name,
    /** What the log's steps count. */
    unit: z.enum(['epoch', 'step']),
    series: z.array(logged).max(LIMITS.importedSeries),
    warnings,
  }),
})

export const anyRecordSchema = z.discriminatedUnion('kind', [trained, predictions, logs])

export type DataRecord = z.output<typeof dataset>
export type Runtime = z.output<typeof trained>['runtime']
/** A resume may raise its limits and add warnings. */
export type RunRecord = z.output<typeof trained>['record'] & WithPooled
export type PredictionsRecord = z.output<typeof predictions>['record'] & WithPooled
export type LogsRecord = z.output<typeof logs>['record']
export type LoggedSeries = z.output<typeof logged>
export type WarmStartReport = NonNullable<RunRecord['warmStart']>
export type Refit = NonNullable<RunRecord['refit']>
/** A fold of a run. */
export type Origin = RunRecord['origins'][number][number]

interface WithPooled {
  /** For a task whose scores cannot be pooled without reading its predictions. It is worked out again after a restore. */
  pooled?: Pooled | null
}

export type AnyRecord =
  | { kind: 'trained'; record: RunRecord; runtime: Runtime }
  | { kind: 'predictions'; record: PredictionsRecord }
  | { kind: 'logs'; record: LogsRecord }

/** Keeps of a dataset what a run records. */
export const dataRecordOf = (
  info: Omit<DatasetInfo, 'source'> & Pick<DataRecord, 'unfiltered' | 'alignment'>,
): DataRecord => dataset.parse({ ...info, groups: info.groups.length })

/** The settings that say what was scored, whichever program made the predictions. */
export type ScoredSettings = Pick<Settings, 'name' | 'task' | 'data' | 'split' | 'score' | 'segment' | 'text'>
