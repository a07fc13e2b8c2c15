// The calls that find data, read it and keep the list of datasets.
import { z } from 'zod'
import { pathSchema, whole } from '../experiment/fields'
import { dataSourceSchema } from '../experiment/schema'
import type { Draft } from '../experiment/settings'
import { LIMITS } from '../limits'
import type { DatasetEntry, SamplePlot } from '../samples/dataset'
import { dataset, nothing, returning } from './call'
import type { FolderListing } from './system'

export type Identified = { kind: 'dataset' | 'import' | 'export' } | { kind: 'experiment'; draft: Draft }

export const dataCalls = {
  inspectDataset: returning<DatasetEntry>().takes(dataSourceSchema),
  /** As CSV: where each sample came from. */
  readOrigins: returning<string>().takes(dataSourceSchema),
  listDatasets: returning<DatasetEntry[]>().takes(nothing),
  forgetDataset: returning<null>().takes(dataset),
  /** One sample of each of the first classes; each `page` gives the next. */
  readSamples: returning<SamplePlot[]>().takes(
    dataset.extend({ page: whole(0, LIMITS.samples), limit: whole(1, 100) }),
  ),
  /** For a file that is opened or dropped. An experiment is read and checked. */
  identifyPath: returning<Identified>().takes(z.strictObject({ path: pathSchema })),
  listFolder: returning<FolderListing>().takes(z.strictObject({ path: pathSchema.optional() })),
}
