import type { dataCalls } from '#shared/api/data-calls'
import type { HandlersOf } from '#shared/api/transport'
import { describePath } from '../../datasets/formats/describe'
import { withLibraries } from '../../files/on-demand'
import { listDatasets } from '../../store/tables/datasets'
import type { ServiceContext } from '../context'
import { listFolder } from './folders'
import { identifyPath } from './identify'

export const dataHandlers = ({ library, workspace }: ServiceContext): HandlersOf<typeof dataCalls> => ({
  inspectDataset: (source) => library.open(source, true),
  addDataset: (source) => library.add(source),
  describePath: (source) => withLibraries(() => describePath(source)),
  readOrigins: (source) => library.originsCsv(source),
  listDatasets: () => listDatasets(workspace.db),
  forgetDataset({ id }) {
    library.forget(id)
    return null
  },
  readSamples: ({ id, page, limit }) => library.plots(id, page, limit),
  identifyPath: ({ path }) => identifyPath(path),
  listFolder: ({ path }) => listFolder(path),
})
