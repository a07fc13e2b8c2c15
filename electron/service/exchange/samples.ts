// The calls that hand folds and samples to other programs.
import type { sampleCalls } from '#shared/api/sample-calls'
import type { HandlersOf } from '#shared/api/transport'
import type { ServiceContext } from '../context'
import { splitsCsv } from '../results/predictions'

export const sampleHandlers = ({ workspace }: ServiceContext): HandlersOf<typeof sampleCalls> => ({
  readSplits: ({ id }) => splitsCsv(workspace, id),
})
