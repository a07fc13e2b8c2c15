import type { Handlers } from '#shared/api/transport'
import { TEXT_PREVIEWS } from '#shared/samples/conversations'
import { SEGMENT_FILES } from '#shared/samples/volumes'
import { RECONSTRUCTION_FILES } from '#shared/tasks/autoencode/reconstructions'
import { hasClasses } from '#shared/tasks/index'
import { readSummary } from '../../store/tables/runs'
import type { ServiceContext } from '../context'
import { suggestWith, type Shipping } from '../exchange/export'
import { analyseTable } from '../results/analysis'
import { openHeldOut } from '../results/predictions'
import { readPreviews } from '../results/previews'
import { scatterCodes, worstSamples, writeCodes } from './autoencode/codes'
import { analyseClasses, confusedSamples, disagreements } from './classify/analysis'
import { readSlice, worstFirst, writeMasks } from './segment/cases'
import { someConversations } from './suggest/conversations'

export function taskHandlers(
  context: ServiceContext,
): Pick<
  Handlers,
  | 'readReconstructions'
  | 'readSliceMoments'
  | 'readCases'
  | 'readSlice'
  | 'writeMasks'
  | 'readWorst'
  | 'readCodes'
  | 'writeCodes'
  | 'readConfused'
  | 'analyseRun'
  | 'readDisagreements'
  | 'suggest'
  | 'readTextMoments'
  | 'readConversations'
  | 'listVolumes'
> {
  const { host, workspace, devices, library } = context
  const known = (id: string): string => readSummary(workspace.db, id).id
  const shipping = (signal: AbortSignal): Shipping => ({ host, workspace, native: devices.native, closing: signal })

  return {
    readReconstructions: (request) => readPreviews(workspace, request, RECONSTRUCTION_FILES.previews),
    readSliceMoments: (request) => readPreviews(workspace, request, SEGMENT_FILES.previews),
    readCases: ({ id }) => worstFirst(workspace, id),
    readSlice: (request) => readSlice(workspace, request),
    writeMasks: (request, { signal }) => writeMasks(host, workspace, request, signal),
    readWorst: ({ id }) => worstSamples(workspace, known(id)),
    readCodes: (request) => scatterCodes(workspace, request),
    writeCodes: (request) => writeCodes(workspace, request),
    readConfused: (cell) => confusedSamples(workspace, cell),
    analyseRun(request) {
      const heldOut = openHeldOut(workspace, known(request.id))
      const isOfClasses = hasClasses(heldOut.record.settings) || Object.keys(request.merge).length > 0
      return isOfClasses ? analyseClasses(workspace, request) : analyseTable(workspace, request.id, heldOut)
    },
    readDisagreements: (request) => disagreements(workspace, request),
    suggest: (request, { signal }) => suggestWith(shipping(signal), request),
    readTextMoments: (request) => readPreviews(workspace, request, TEXT_PREVIEWS),
    readConversations: (request) => someConversations(workspace, request),
    listVolumes: ({ id }) => library.volumes(id),
  }
}
