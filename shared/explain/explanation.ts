// What a run's models lose without each part of their input. A kept one may come in a pack, so it has a schema.
import { z } from 'zod'
import { keysOf } from '../arrays'
import { METRIC_NAMES } from '../scores/metrics'

export const EXPLAIN_LIMITS = {
  /** With more channels or columns than this, neighbours are taken out together. */
  channels: 256,
  stretches: 100,
  bands: 40,
  /** Of one fold. */
  samples: 100_000,
} as const

const count = z.int().min(0)
const text = z.string().max(1000)

const part = z.object({
  name: text,
  /** Its place in the sample, from 0. The lists themselves are ranked. */
  index: count,
  /** By how much the score gets worse without it, as a mean over folds. Positive if it matters, whichever way the metric runs. */
  drop: z.number(),
  /** Over folds. Null if there is only one score. */
  sd: z.number().nullable(),
  /** The same for the loss, which still moves where the score is saturated. */
  lossRise: z.number(),
  lossSd: z.number().nullable(),
})

/** Up to but not including `to`. */
const span = part.extend({ from: z.number(), to: z.number() })
/** In pixels, up to but not including `bottom` and `right`. */
const region = part.extend({ top: count, bottom: count, left: count, right: count })

export const CHANNEL_SWAPS = {
  whole: 'All of a channel.',
  unique: 'Only what the other channels do not predict of it, so that it still fits them.',
} as const
export type ChannelSwap = keyof typeof CHANNEL_SWAPS

export const explainOptionsSchema = z.strictObject({
  /** By default `unique` where channels share most of their signal, as in EEG. */
  channelSwap: z.enum(keysOf(CHANNEL_SWAPS)).optional(),
  metric: z.enum(METRIC_NAMES).optional(),
  /** The most held-out samples of each fold. */
  limit: z.int().min(2).max(EXPLAIN_LIMITS.samples).optional(),
  stretches: z.int().min(2).max(EXPLAIN_LIMITS.stretches).optional(),
  /** The edges of the bands, rising. */
  bands: z
    .array(z.number().min(0))
    .min(2)
    .max(EXPLAIN_LIMITS.bands + 1)
    .optional(),
})

export const explanationSchema = z.object({
  metric: z.enum(METRIC_NAMES),
  /** With nothing taken out, on the samples that were used. */
  score: z.number(),
  loss: z.number(),
  /** The `channels` of a table are its columns. Only a signal has `times` and `bands`, and only an image `regions`. */
  input: z.enum(['signal', 'table', 'image']),
  /** Each list has the part that matters most first. */
  channels: z.array(part).max(EXPLAIN_LIMITS.channels),
  times: z.array(span).max(EXPLAIN_LIMITS.stretches),
  bands: z.array(span).max(EXPLAIN_LIMITS.bands),
  regions: z.array(region).max(EXPLAIN_LIMITS.stretches),
  units: z.object({ times: z.enum(['s', 'points']), bands: z.enum(['Hz', 'cycles a point']) }),
  channelSwap: z.enum(keysOf(CHANNEL_SWAPS)),
  folds: count,
  /** Summed over those folds: the samples that were used, and those that there are. */
  samples: count,
  heldOut: count,
  /** What a reader should know of how it was measured. */
  notes: z.array(text).max(20),
  /** As they were asked for. */
  options: explainOptionsSchema,
})

export type ExplainOptions = z.output<typeof explainOptionsSchema>
export type Explanation = z.output<typeof explanationSchema>
export type ExplainedPart = z.output<typeof part>
export type Drop = Pick<ExplainedPart, 'drop' | 'sd' | 'lossRise' | 'lossSd'>

export const PART_KINDS = ['channels', 'times', 'bands', 'regions'] as const
export type PartKind = (typeof PART_KINDS)[number]

/** As they lie in a sample. */
export const inPlace = <Part extends { index: number }>(parts: readonly Part[]): Part[] =>
  [...parts].sort((a, b) => a.index - b.index)
