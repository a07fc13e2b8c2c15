import type { HandlersOf } from '#shared/api/transport'
import type { autoencodeCalls } from '#shared/tasks/autoencode/calls'
import { RECONSTRUCTION_FILES } from '#shared/tasks/autoencode/reconstructions'
import type { ServiceContext } from '../../context'
import { readPreviews } from '../../results/previews'
import { scatterCodes, worstSamples, writeCodes } from './codes'

export const autoencodeHandlers = ({ workspace }: ServiceContext): HandlersOf<typeof autoencodeCalls> => ({
  readReconstructions: (request) => readPreviews(workspace, request, RECONSTRUCTION_FILES.previews),
  readWorst: ({ id }) => worstSamples(workspace, id),
  readCodes: (request) => scatterCodes(workspace, request),
  writeCodes: (request) => writeCodes(workspace, request),
})
