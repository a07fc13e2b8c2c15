// The calls that hand folds and samples to other programs.
import type { sampleCalls } from '#shared/api/sample-calls'
import type { HandlersOf } from '#shared/api/transport'
import { splitFileLines } from '../../datasets/split-file'
import type { ServiceContext } from '../context'
import { prepare } from '../planning/planner'
import { splitsCsv } from '../results/predictions'
import { writeWindows } from '../samples/windows'

export const sampleHandlers = (context: ServiceContext): HandlersOf<typeof sampleCalls> => ({
  readSplits: ({ id }) => splitsCsv(context.workspace, id),
  planSplits: async (experiment) => splitFileLines((await prepare(experiment, context)).splits),
  writeWindows: (request, call) => writeWindows(context, request, call),
})
