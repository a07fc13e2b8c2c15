// The calls that find data, read it and keep the list of datasets.
import { z } from 'zod'
import { pathSchema, whole } from '../experiment/fields'
import { dataSourceSchema } from '../experiment/schema'
import type { Draft } from '../experiment/settings'
import { LIMITS } from '../limits'
import type { DatasetEntry, ReadOption, SamplePlot } from '../samples/dataset'
import { dataset, nothing, returning } from './call'
import type { FolderListing } from './system'

export type Identified = { kind: 'dataset' | 'import' | 'export' } | { kind: 'experiment'; draft: Draft }

/** What is at a path. */
export interface PathFacts {
  /** Absolute, and of what would be read: a file may stand for its folder. */
  path: string
  /** The settings that say how it is read. None if there is nothing that could be. */
  settings: ReadOption[]
}

export const dataCalls = {
  /** Reads it, and does not list it. Its id serves for previews for an hour, or until the path is read in several other ways. */
  inspectDataset: returning<DatasetEntry>().takes(dataSourceSchema),
  /** Reads it and lists it, as the start of a run does. */
  addDataset: returning<DatasetEntry>().takes(dataSourceSchema),
  /** Without reading the samples, and also where those cannot be read yet. */
  describePath: returning<PathFacts>().takes(dataSourceSchema),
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
