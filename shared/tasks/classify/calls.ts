import { z } from 'zod'
import { className, returning, run } from '../../api/call'
import { whole } from '../../experiment/fields'
import { LIMITS } from '../../limits'
import type { SamplePlot } from '../../samples/dataset'

const label = whole(0, LIMITS.classes - 1)
const page = { offset: whole(0, Number.MAX_SAFE_INTEGER).default(0), limit: whole(1, 100) }

export const mergeSchema = z.record(className, z.array(className).max(LIMITS.classes)).default({})

export interface ConfusedSample extends SamplePlot {
  fold: number
  /** The probability given to the predicted class, if the run has probabilities. */
  confidence: number | null
}

export const classifyCalls = {
  /** The samples behind one cell of the confusion matrix, most confident first. */
  readConfused: returning<{ total: number; samples: ConfusedSample[] }>().takes(
    run.extend({ truth: label, predicted: label, ...page, merge: mergeSchema }),
  ),
  /** The samples to which two runs give different classes, those that both are surest of first. */
  readDisagreements: returning<{
    compared: number
    total: number
    samples: (SamplePlot & Record<'a' | 'b', string>)[]
  }>().takes(z.strictObject({ a: run.shape.id, b: run.shape.id, ...page })),
}
