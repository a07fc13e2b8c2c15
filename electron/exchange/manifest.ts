// What a packed run says of itself. It comes from someone else, so every field is checked before it is stored.
import { z } from 'zod'
import { CHECKPOINT_FILE, FOLD_FILES } from '#shared/api/trainer'
import { keysOf } from '#shared/arrays'
import { MEMBER_MODELS } from '#shared/experiment/catalogue'
import { whole } from '#shared/experiment/fields'
import { nameSchema } from '#shared/experiment/schema'
import { LIMITS } from '#shared/limits'
import { CODE_FILE } from '#shared/runs/code'
import { isFindingFile } from '#shared/runs/findings'
import { anyRecordSchema } from '#shared/runs/record'
import { END_REASONS } from '#shared/runs/run'
import { count, fold, metrics, name, runId, sha256, size, text } from '#shared/runs/stored-fields'
import { METRIC_NAMES } from '#shared/scores/metrics'
import { LABELLING_FILE } from '../datasets/cache'
import { MOST_STEP, POINT_BYTES } from '../files/points'

/** Format 1 has a whole confusion matrix for each fold, where 2 has its metrics and the cells that are not 0. */
export const PACK_FORMAT = 2
export const PACK_FILES = { manifest: 'manifest.json', points: 'points.bin', histograms: 'histograms.jsonl' } as const

export const MOST_LOG_ENTRIES = 10_000

const NOT_PACKED: readonly string[] = [FOLD_FILES.checkpoints, FOLD_FILES.output, FOLD_FILES.spool, FOLD_FILES.next]
const FOLD_FILE_NAMES: readonly string[] = Object.values(FOLD_FILES).filter((name) => !NOT_PACKED.includes(name))

/** The names that a pack may hold. No other is ever made into a path. */
export function isPackedName(name: string, folds: number): boolean {
  if (
    name === CODE_FILE ||
    isFindingFile(name) ||
    name === PACK_FILES.points ||
    name === PACK_FILES.histograms ||
    LABELLING_FILE.test(name)
  ) {
    return true
  }
  const [, fold, checkpoint, file] = /^folds\/(0|[1-9]\d{0,3})\/(checkpoints\/)?([^/]+)$/.exec(name) ?? []
  return Number(fold) < folds && (checkpoint ? CHECKPOINT_FILE.test(file) : FOLD_FILE_NAMES.includes(file))
}

const step = whole(0, MOST_STEP)

const moment = whole(0, 8e15)

const status = z.enum(['stopped', 'finished', 'failed', 'interrupted'])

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

const sizes = z.object({ train: count, validation: count, heldOut: count, test: count })
const packedFold = z.object({
  plan: z.object({
    repeat: fold,
    fold,
    sizes: sizes.extend({ patches: sizes.optional() }),
    totalSteps: step,
    heldOutGroups: z.array(name),
    heldOutGroupCount: count,
    part: text.optional(),
    subject: name.optional(),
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
      threshold: z.number().optional(),
      members: z
        .array(
          z.object({
            name: z.enum(keysOf(MEMBER_MODELS)),
            weight: size,
            seconds: size,
            validation: metrics,
            metrics: metrics.nullable(),
            threshold: z.number().optional(),
          }),
        )
        .max(100)
        .optional(),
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
  made: anyRecordSchema,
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
