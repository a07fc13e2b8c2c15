// The calls that apply a trained model or hand it over.
import { z } from 'zod'
import { keysOf } from '../arrays'
import { pathSchema } from '../experiment/fields'
import { dataSourceSchema, type Settings } from '../experiment/schema'
import { EXPORT_FORMATS, type Exported, type Prediction } from '../runs/export'
import { searchSchema } from '../samples/conversations'
import type { TaskName } from '../tasks'
import { className, member, returning, run } from './call'

const exporting = run.extend({
  ...member,
  format: z.enum(keysOf(EXPORT_FORMATS)),
  path: pathSchema,
  samplingRate: z.number('The sampling rate must be a number above 0.').positive().max(1e15).optional(),
  channelNames: z.array(className).max(65_536).optional(),
})

export const modelCalls = {
  /** Without `fold` or `checkpoint`, the average of the finished folds. `path` is a new or empty folder. */
  exportRun: returning<Exported>().takes(exporting),
  /** Refuses what `exportRun` would refuse of these options, so that nobody waits for a refit in vain. */
  checkExport: returning<null>().takes(exporting),
  readModelTask: returning<TaskName>().takes(z.strictObject({ model: pathSchema, ...member })),
  /** With how its training data was read, which is how new data will be. */
  describeModel: returning<Pick<Settings, 'task' | 'data'>>().takes(z.strictObject({ model: pathSchema })),
  /** `model` is a run's id or an exported folder. Volumes are written into `path`, a new or empty folder. */
  predict: returning<Prediction>().takes(
    z.strictObject({
      model: pathSchema,
      ...member,
      data: dataSourceSchema,
      path: pathSchema.optional(),
      probabilities: z.boolean().default(false),
      /** Gives the timeline of each recording its `drawing`. */
      draw: z.boolean().default(false),
      search: searchSchema.extend({ candidates: pathSchema.optional() }).optional(),
    }),
  ),
}
