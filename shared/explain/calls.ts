import { z } from 'zod'
import { fold, returning, run } from '../api/call'
import { explainOptionsSchema, type Explanation } from './explanation'
import type { SampleExplanation } from './sample'

export const explainCalls = {
  /** Gives the kept one at once if it was measured with the same options. */
  explainRun: returning<Explanation>().takes(run.extend(explainOptionsSchema.shape)),
  /** The last one that was measured, if any. */
  readExplanation: returning<Explanation | null>().takes(run),
  /** Without `sample`, the first that is held out. Without `fold`, the first that held it out. */
  explainSample: returning<SampleExplanation>().takes(
    run.extend({
      sample: z.int().min(0).optional(),
      fold: fold.optional(),
      ...explainOptionsSchema.pick({ channelSwap: true, stretches: true, bands: true }).shape,
    }),
  ),
}
