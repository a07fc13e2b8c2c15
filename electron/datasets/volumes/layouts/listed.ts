// What a layout of files says of a dataset of volumes.
import type { RoleEntry } from '#shared/samples/roles'
import type { Cell } from '../../attributes/cell'
import type { Probe } from '../../formats/format'

export interface Listed {
  /** Without its extension. */
  name: string
  /** One, or one for each channel. */
  images: string[]
  /** An HDF5 image may hold these two itself. */
  mask?: string
  weights?: string
  subject?: string
  session?: string
  /** Its other cells in a manifest. */
  cells?: Cell[]
}

export interface VolumeListing {
  cases: Listed[]
  manifest?: string
  /** Volumes that belong to no case. */
  strays: string[]
  /** A manifest's columns that name volumes and are not read. */
  unread?: string[]
  /** Of a manifest's columns. */
  roles?: RoleEntry[]
}

export interface Looking {
  headOf: Probe['headOf']
  /** Whether pictures without masks count, as they do for a model that segments. */
  takesPictures: boolean
}
