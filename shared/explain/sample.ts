// Which parts of one held-out sample counted.
import type { Picture, Sketch } from '../samples/dataset'
import type { Explanation } from './explanation'

/** Of one sample, a part's `drop` is the rise in its loss. Below 0, the part led the model astray. */
type OfSample<Part> = Omit<Part, 'sd' | 'lossRise' | 'lossSd'>

export interface SampleExplanation extends Pick<Explanation, 'input' | 'units' | 'channelSwap'> {
  sample: number
  /** The held-out samples on either side. */
  previous: number | null
  next: number | null
  /** The one whose model was asked, from 0. */
  fold: number
  group: string | null
  /** As a CSV of predictions has them. Empty for a task that has none. */
  label: string
  predicted: string
  loss: number
  /** Each drop is a mean over the parts of so many other samples. */
  donors: number
  /** Each list has the part that counted most first. A table's column comes with its value. */
  channels: (OfSample<Explanation['channels'][number]> & { value?: number })[]
  times: OfSample<Explanation['times'][number]>[]
  bands: OfSample<Explanation['bands'][number]>[]
  regions: OfSample<Explanation['regions'][number]>[]
  /** The channels that made the most difference, in their own order, with a drop for each stretch in the order of time. */
  traces: { name: string; index: number; signal: number[]; drops: number[] }[]
  /** An image's first channel. */
  picture: Picture | null
  colours?: Sketch['colours']
}
