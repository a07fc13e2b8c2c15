import type { HandlersOf } from '#shared/api/transport'
import { SEGMENT_FILES } from '#shared/samples/volumes'
import type { segmentCalls } from '#shared/tasks/segment/calls'
import { readCases } from '../../../datasets/volumes/cases'
import { readDataset } from '../../../store/tables/datasets'
import type { ServiceContext } from '../../context'
import { readPreviews } from '../../results/previews'
import { readSlice, worstFirst, writeMasks } from './cases'

export const segmentHandlers = ({ host, workspace }: ServiceContext): HandlersOf<typeof segmentCalls> => ({
  readSliceMoments: (request) => readPreviews(workspace, request, SEGMENT_FILES.previews),
  readCases: ({ id }) => worstFirst(workspace, id),
  readSlice: (request) => readSlice(workspace, request),
  writeMasks: (request, { signal }) => writeMasks(host, workspace, request, signal),
  listVolumes({ id }) {
    const { fingerprint, volumes } = readDataset(workspace.db, id)
    const cases = volumes ? readCases(workspace.datasetFolder(fingerprint)) : []
    return cases.map(({ name, size, spacing }) => ({ name, size, spacing }))
  },
})
