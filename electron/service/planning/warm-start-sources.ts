// What a warm start goes from, and to.
import type { Settings } from '#shared/experiment/schema'
import type { ModelDescription } from '#shared/runs/model'
import type { Origin } from '#shared/runs/record'
import type { FoldSplit } from '#shared/samples/splits/roles'
import type { OpenDataset } from '../data/open-data'

/** The run that is to be started. */
export interface Target {
  splits: FoldSplit[]
  data: OpenDataset
  test: OpenDataset | null
  classes: string[]
  settings: Settings
  model: ModelDescription
  /** Its own split leaks, as the user asked. */
  isLeaky: boolean
}

export interface Source {
  file: string
  /** The folds that these weights have learnt from, the nearest first. Empty for a file from elsewhere. */
  origins: Origin[]
}
