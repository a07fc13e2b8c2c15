// How large a model's training data was, and where new data is far from that.
import { z } from 'zod'

export const MOST_RANGED_CHANNELS = 4096

const usual = z.tuple([z.number(), z.number(), z.number()])

export const rangeSchema = z.object({
  /** The features of a table each have a range, as if they were channels of one point. */
  of: z.enum(['channel', 'feature']),
  /** Over the samples, as [low, median, high]: the mean, and the size, which is the sd or a lone value's magnitude. */
  channels: z.array(z.object({ mean: usual, size: usual })).max(MOST_RANGED_CHANNELS),
})

export type DataRange = z.output<typeof rangeSchema>
export type Usual = z.output<typeof usual>

export interface Departure {
  channel: string
  /** Its place in the model's input, from 0. */
  index: number
  kind: 'larger' | 'smaller' | 'flat' | 'shifted'
  /** The median size, or for a shift the median mean, of these samples and of the training data's. */
  found: number
  usual: number
  /** What the values seem to have been multiplied by: a power of ten, if one is near. Null for a flat or shifted channel. */
  factor: number | null
  /** Of the samples. */
  share: number
  /** The subjects or recordings, unless it is all of them. */
  where: string[]
}
