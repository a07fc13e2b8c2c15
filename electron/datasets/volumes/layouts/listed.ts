// What a layout of files says of a dataset of volumes.
import type { InputError } from '#shared/errors'
import type { RoleEntry } from '#shared/samples/roles'
import type { Triple } from '#shared/samples/volumes'
import type { Cell } from '../../attributes/cell'
import type { Probe } from '../../formats/format'

/** What a dataset.json says. */
export interface Described {
  path: string
  channelNames?: string[]
  labelNames?: Record<string, string>
  /** All the values that masks should have. */
  known?: number[]
  ignore?: number
  /** The values in each. */
  regions?: number[][]
}

export interface Listed {
  /** Without its extension. */
  name: string
  /** One, or one for each channel. A DICOM series is its folder. */
  images: string[]
  /** Of that folder's DICOM files, those of this case. */
  files?: string[]
  /** An HDF5 image may hold these two itself. */
  mask?: string
  weights?: string
  subject?: string
  session?: string
  /** Its other cells in a manifest. */
  cells?: Cell[]
  /** A file that gives its voxel size. */
  sidecar?: { path: string; spacing: Triple }
  described?: Described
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
  notes?: string[]
  /** Beside DICOM series: all that is named as a mask or a weight map. */
  masks?: string[]
  /** Why the contours that come with the images are of no use. */
  unreadMasks?: InputError
}

export interface Looking {
  headOf: Probe['headOf']
  /** Only to tell whether these are volumes, and which files they are in. Pictures to classify then do not count. */
  isGlance: boolean
}
