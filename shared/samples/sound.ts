// What is known of a dataset of WAV files.
import { z } from 'zod'
import { LIMITS } from '../limits'

export const soundSchema = z.object({
  /** Of the samples, in Hz. */
  rate: z.number().positive().max(1e12),
  /** The first so many of each file are read. */
  channels: z.int().min(1).max(LIMITS.valuesPerSample),
  /** The coarsest coding among the files, as its bits or its law. Finer files are rounded to it. */
  coarsest: z.union([z.int().min(1).max(32), z.enum(['A-law', 'mu-law'])]).optional(),
})

export type Sound = z.infer<typeof soundSchema>

/** Stethoscopes record at this rate. A slower WAV file holds some other signal, such as an ECG. */
const LOWEST_RATE = 2000

export const isSoundRate = (rate: number): boolean => rate >= LOWEST_RATE

export const describeCoding = (coding: NonNullable<Sound['coarsest']>): string =>
  typeof coding === 'string' ? `the levels of ${coding}` : `${coding} bits`
