// Alignment: each subject's, session's or recording's samples are brought to a common scale by their own statistics.
import { z } from 'zod'
import { keysOf } from '../arrays'
import { FILTERS } from '../experiment/catalogue'

export const ALIGNMENTS = {
  standardize: "Gives each channel a mean of 0 and a standard deviation of 1 over the subject's samples.",
  euclidean: "Euclidean alignment whitens the channels by the subject's mean covariance. Filter out any offset first.",
  riemannian:
    "Riemannian re-centring whitens the channels by the Riemannian mean of the subject's covariances. It suits EEG and EMG.",
} as const

export const ALIGNED_BY = {
  subject: "Aligns all of a subject's samples together.",
  session: 'Aligns each session of each subject by itself.',
  recording: 'Aligns each recording or run by itself.',
} as const

/** All that it takes to do the same to new data. Runs and exports record it. */
export const alignmentSchema = z.object({
  method: z.enum(keysOf(ALIGNMENTS)),
  by: z.enum(keysOf(ALIGNED_BY)),
  /** For a table with one row a sample: each feature is standardised by itself. */
  isPerFeature: z.boolean().optional(),
  /** For samples that came cut already: what each goes through first, so that the statistics are those of the band. */
  filter: z
    .object({
      method: z.enum(keysOf(FILTERS)),
      bands: z.array(z.number().min(0)).min(2).max(40),
      isStop: z.boolean(),
      rate: z.number().positive(),
    })
    .optional(),
})

export type Alignment = z.output<typeof alignmentSchema>

export const ALIGNMENT_LIMITS = {
  fewestSamples: 5,
  /** For a covariance: points, over all of a batch's samples, for each channel. */
  pointsPerChannel: 10,
  /** For a covariance. */
  channels: 512,
} as const

/** This share of the mean variance is added to a covariance's diagonal, since average-referenced EEG is singular. */
export const RIDGE = 1e-6

/** Shrinking would leave weak channels unaligned, so it is kept for samples that are too short to do without. */
export const needsShrinking = ({ channels, length }: Record<'channels' | 'length', number>): boolean =>
  length < 2 * channels

interface Asked {
  align?: Alignment['method'] | 'none'
  alignBy?: Alignment['by']
}

/** Undefined where the `preprocess` section asks for none. */
export const alignmentIn = ({ align, alignBy = 'subject' }: Asked): Alignment | undefined =>
  align === undefined || align === 'none' ? undefined : { method: align, by: alignBy }

export const mixesChannels = ({ method }: Alignment): boolean => method !== 'standardize'

/** Euclidean alignment, as published, takes signals as they are. An offset would set a filter ringing. */
export const centres = ({ method, filter }: Alignment): boolean => method !== 'euclidean' || filter !== undefined

/** In one batch: the samples that are aligned together. */
export function fewestSamplesFor(alignment: Alignment, shape: Record<'channels' | 'length', number>): number {
  const { fewestSamples, pointsPerChannel } = ALIGNMENT_LIMITS
  if (!mixesChannels(alignment)) return fewestSamples
  return Math.max(fewestSamples, Math.ceil((pointsPerChannel * shape.channels) / shape.length))
}
