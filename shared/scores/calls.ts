// The calls that score finished runs.
import { z } from 'zod'
import { className, ids, margin, returning, run } from '../api/call'
import { whole } from '../experiment/fields'
import { LIMITS } from '../limits'
import type { LearningCurve } from '../retraining/learning-curve'
import type { Permutation } from '../retraining/permutation'
import type { SamplePlot } from '../samples/dataset'
import { mergeSchema } from '../tasks/classify/calls'
import type { Verdict } from '../tasks/spec'
import type { Analysis } from './analysis'
import { PAIRINGS, type Comparison } from './compare/comparison'
import { METRIC_NAMES } from './metrics'

/** Other ways to score the same predictions. */
export const rescoring = z.strictObject({ merge: mergeSchema, positive: className.optional() })
export type Rescoring = Partial<z.output<typeof rescoring>>

/** What has been found by training again. Null until then, and with other classes than the run's own. */
export interface Findings {
  permutation: Permutation | null
  learningCurve: LearningCurve | null
}

export const scoreCalls = {
  analyseRun: returning<Analysis & Findings>().takes(run.extend(rescoring.shape)),
  /** The samples of one subject or recording, worst first. */
  readUnitSamples: returning<{ total: number; samples: (SamplePlot & Verdict)[] }>().takes(
    run.extend({
      ...rescoring.shape,
      unit: z.enum(['subject', 'recording']),
      name: z.string().max(LIMITS.pathLength),
      offset: whole(0, LIMITS.samples).default(0),
      limit: whole(1, 100),
    }),
  ),
  compareRuns: returning<Comparison>().takes(
    rescoring.extend({
      ids: ids.min(2, 'Name two runs or more.'),
      metric: z.enum(METRIC_NAMES).optional(),
      margin,
      by: z.enum(PAIRINGS).optional(),
    }),
  ),
}

/** All but `ids` may be left out. */
export type CompareRequest = NonNullable<typeof scoreCalls.compareRuns.types>['given']
