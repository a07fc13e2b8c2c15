// The calls that hand folds and samples to other programs.
import { z } from 'zod'
import type { WrittenWindows } from '../exchange/windows'
import { pathSchema } from '../experiment/fields'
import { parseExperiment } from '../experiment/parse'
import { fold, returning, run } from './call'

export const sampleCalls = {
  readSplits: returning<string>().takes(run),
  /** The folds that a run of the experiment would have. */
  planSplits: returning<string>().takesExperiment(),
  /** Into a new or empty folder. With a `fold`, only that one, and with the normalisation that is fitted on it. */
  writeWindows: returning<WrittenWindows>().takes(
    z.strictObject({
      experiment: z.unknown().transform((raw) => parseExperiment(raw)),
      path: pathSchema,
      fold: fold.optional(),
      onlyFolds: z.boolean().default(false),
    }),
  ),
}
