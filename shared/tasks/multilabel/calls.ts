import { returning, run } from '../../api/call'
import type { LabelCurves } from './curves'

export interface LabelResults extends LabelCurves {
  name: string
  /** One for each finished fold. Empty for imported predictions. */
  thresholds: number[]
}

export const multilabelCalls = {
  /** Of the first labels, from the pooled held-out predictions. */
  readLabelCurves: returning<LabelResults[]>().takes(run),
}
