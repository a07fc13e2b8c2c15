// What a packed run says of itself. It comes from someone else, so every field is checked before it is stored.
import { z } from 'zod'
import { CHECKPOINT_FILE, FOLD_FILES } from '#shared/api/trainer'
import { keysOf } from '#shared/arrays'
import { MODES } from '#shared/experiment/catalogue'
import { whole } from '#shared/experiment/fields'
import { LENGTH_RULES } from '#shared/experiment/reading'
import { experimentSchema, nameSchema, type Settings } from '#shared/experiment/schema'
import { LIMITS } from '#shared/limits'
import { CODE_FILE, CODE_PARTS } from '#shared/runs/code'
import { SERIES } from '#shared/runs/curves'
import { END_REASONS, type ScoredSettings } from '#shared/runs/run'
import { isRunId } from '#shared/runs/run-id'
import { WORD_RULES } from '#shared/samples/conversations'
import { METRIC_NAMES } from '#shared/scores/metrics'
import { MOST_STEP, POINT_BYTES } from '../files/points'
import { conventionsSchema } from '#shared/samples/conventions'

/** Format 1 has a whole confusion matrix for each fold, where 2 has its metrics and the cells that are not 0. */
export const PACK_FORMAT = 2
export const PACK_FILES = { manifest: 'manifest.json', points: 'points.bin', histograms: 'histograms.jsonl' } as const

export const MOST_TEXT = 100_000
export const MOST_LOG_ENTRIES = 10_000

const NOT_PACKED: readonly string[] = [FOLD_FILES.checkpoints, FOLD_FILES.output, FOLD_FILES.spool, FOLD_FILES.next]
const FOLD_FILE_NAMES: readonly string[] = Object.values(FOLD_FILES).filter((name) => !NOT_PACKED.includes(name))

/** The names that a pack may hold. No other is ever made into a path. */
export function isPackedName(name: string, folds: number): boolean {
  if (
    name === CODE_FILE ||
    name === PACK_FILES.points ||
    name === PACK_FILES.histograms ||
    /^(data|test)\/(labels|groups|units|targets)\.npy$/.test(name)
  ) {
    return true
  }
  const [, fold, checkpoint, file] = /^folds\/(0|[1-9]\d{0,3})\/(checkpoints\/)?([^/]+)$/.exec(name) ?? []
  return Number(fold) < folds && (checkpoint ? CHECKPOINT_FILE.test(file) : FOLD_FILE_NAMES.includes(file))
}

const count = z.int().nonnegative()
const step = whole(0, MOST_STEP)
const moment = whole(0, 8e15)
const text = z.string().max(MOST_TEXT)
const name = z.string().max(LIMITS.pathLength)
const sha256 = z.string().regex(/^[0-9a-f]{64}$/)
const runId = z.string().refine(isRunId)
const status = z.enum(['stopped', 'finished', 'failed', 'interrupted'])
const fold = whole(0, LIMITS.folds - 1)
const warnings = z.array(z.object({ code: name, message: text })).max(10_000)
const metrics = z.partialRecord(z.enum(METRIC_NAMES), z.number().nullable())
const isCounts = (row: unknown): boolean =>
  Array.isArray(row) && row.every((cell) => Number.isSafeInteger(cell) && cell >= 0)
const scores = z.object({
  loss: z.number().nullable(),
  // Checked in place, since each may have a million cells.
  confusion: z.array(z.custom<number[]>(isCounts, 'expected counts')).optional(),
  cells: z.array(z.tuple([count, count, count])).optional(),
  metrics: metrics.optional(),
  samples: count.optional(),
  text: z.object({ tokens: count, reciprocalRanks: z.number(), ranked: count }).optional(),
  cases: z
    .array(z.object({ sample: count, name, metrics, byClass: z.array(metrics) }))
    .min(1)
    .optional(),
})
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
  unfiltered: sha256.optional(),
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
      labels: z.enum(['classes', 'objects', 'many', 'fractions']),
    })
    .optional(),
})

const size = z.number().nonnegative()
const shape = z.array(count).max(8)
const code = z.object({
  name,
  sha256,
  defines: z.array(z.enum(CODE_PARTS)).max(CODE_PARTS.length),
  model: z.object({
    ...{ parameters: count, flops: size, largestSampleBytes: size, sampleBytes: size, largestWeightBytes: size },
    layers: z.array(z.object({ name, op: name, shape, parameters: count })),
    variables: z.array(z.object({ name, shape })),
    frozen: z.array(name),
    canLearn: z.boolean(),
  }),
})

const isSplitSettled = ({ name, split }: Pick<z.output<typeof experimentSchema>, 'name' | 'split'>): boolean =>
  [name, split.by, split.folds].every((value) => value !== undefined)

const scored = z.object({
  data: dataset,
  test: dataset.nullable(),
  classes: z.array(name).min(1).max(LIMITS.classes),
  groupNames: z.object({ data: z.array(name), test: z.array(name) }),
  warnings,
})

const trained = z.object({
  kind: z.literal('trained'),
  record: scored.extend({
    settings: experimentSchema
      .refine(isSplitSettled)
      .refine(({ train, preprocess, model }) =>
        [model.name, train.batch, train.lr, train.weightDecay, train.epochs ?? train.steps, preprocess.normalize].every(
          (value) => value !== undefined,
        ),
      )
      .transform((settings) => settings as Settings),
    parameters: count,
    warmStart: z
      .object({
        source: name,
        loaded: z.array(name),
        skipped: z.array(z.object({ name: text, reason: text })),
        frozen: z.array(name),
      })
      .nullable(),
    origins: z.array(z.array(z.object({ run: runId, fold })).max(10_000)).max(LIMITS.folds),
    words: whole(1, LIMITS.distinctWords).optional(),
    chance: metrics.optional(),
    rerunOf: runId.optional(),
    scoredLimits: z.object({ epochs: size, steps: size, minutes: size }).partial().optional(),
    target: dataset.extend({ groupNames: z.array(name) }).optional(),
    code: code.optional(),
    refit: z
      .object({
        of: runId,
        stamp: sha256,
        summary: z.partialRecord(
          z.enum(METRIC_NAMES),
          z.object({ mean: z.number().nullable(), sd: z.number().nullable() }),
        ),
        measured: text,
      })
      .optional(),
  }),
  runtime: z.object({
    backend: z.enum(['tensorflow', 'javascript']),
    device: z.enum(['cpu', 'gpu']),
    mode: z.enum(keysOf(MODES)),
    version: name,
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
      .pick({ name: true, task: true, data: true, split: true })
      .refine(isSplitSettled)
      .transform((settings) => settings as ScoredSettings),
    source: name,
    like: runId,
    hasProbabilities: z.boolean(),
  }),
})

const logged = z.object({
  name,
  points: count,
  stretches: whole(1, LIMITS.folds),
  lastStep: step,
  lastValue: z.number().nullable(),
  standsFor: z.enum(SERIES).nullable(),
})
const logs = z.object({
  kind: z.literal('logs'),
  record: z.object({
    source: name,
    unit: z.enum(['epoch', 'step']),
    series: z.array(logged).max(LIMITS.importedSeries),
    warnings,
  }),
})

const sizes = z.object({ train: count, validation: count, heldOut: count, test: count })
const packedFold = z.object({
  plan: z.object({
    repeat: fold,
    fold,
    sizes: sizes.extend({ patches: sizes.optional() }),
    totalSteps: step,
    heldOutGroups: z.array(name),
    heldOutGroupCount: count,
  }),
  status,
  steps: step,
  seconds: z.number().nonnegative(),
  error: text.nullable(),
  result: z
    .object({
      scores: z.object({ heldOut: scores, test: scores, inner: scores }).partial(),
      endedBy: z.enum(END_REASONS).optional(),
      selectedStep: step.optional(),
      seconds: size.optional(),
      weightsSha256: sha256.optional(),
    })
    .nullable(),
  bar: z
    .object({ metric: z.enum(METRIC_NAMES), marks: z.array(z.object({ step, score: z.number() })).max(100) })
    .nullable(),
})

export const manifestSchema = z.object({
  format: whole(1, PACK_FORMAT),
  run: z.object({
    id: runId,
    name: nameSchema,
    status,
    tags: z.array(z.string().max(50)).max(50),
    notes: text,
    createdAt: moment,
    startedAt: moment.nullable(),
    endedAt: moment.nullable(),
    seconds: z.number().nonnegative(),
    error: text.nullable(),
  }),
  made: z.discriminatedUnion('kind', [trained, predictions, logs]),
  folds: z.array(packedFold).max(LIMITS.folds),
  checkpoints: z.array(
    z.object({
      fold,
      step,
      file: z.string().regex(CHECKPOINT_FILE),
      sha256,
      bytes: count,
      isBest: z.boolean(),
      isPinned: z.boolean(),
      isAside: z.boolean(),
    }),
  ),
  lanes: z.array(z.object({ series: name, fold, count: whole(1, LIMITS.tensorBytes / POINT_BYTES) })),
  log: z
    .array(z.object({ at: moment, fold: fold.nullable(), level: z.enum(['info', 'warning', 'error']), text }))
    .max(MOST_LOG_ENTRIES),
})
export type Manifest = z.output<typeof manifestSchema>
