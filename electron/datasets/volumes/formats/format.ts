// What every format of volumes gives and takes. Axes are depth, height and width: from the slowest in the file to the fastest.
import type { Legend, PictureReading } from '#shared/samples/legend'
import type { Triple } from '#shared/samples/volumes'

/** Of a label or a channel. A longer one is cut. */
export const LONGEST_NAME = 100

/** A file's other types come as float32. */
export type Voxels = Uint8Array | Int16Array | Uint16Array | Float32Array

export interface Written {
  channels: number
  type: 'uint8' | 'uint16' | 'float32'
  /** For a picture: the colours of the values. */
  legend?: Legend
  /** Arrays of that type, in the order of `VolumeFile.planes`. */
  plane(channel: number, depth: number): Voxels
}

export interface VolumeFile {
  /** To start a message with: the path and, in HDF5, the array. */
  place: string
  channels: number
  size: Triple
  /** In millimetres. Null where the file does not say. */
  spacing: Triple | null
  /** Three rows of four, from a voxel's (width, height, depth, 1) to millimetres in RAS. Null where the file does not say. */
  affine: number[] | null
  /** Of a picture: the EXIF orientation that it was turned by. */
  turn?: number
  /** Of a mask: what its header calls its values. */
  labelNames?: Record<string, string>
  /** Of a mask: it may cover only a part of its image. */
  mayBeCropped?: boolean
  /** Of DICOM: what tells its patient from others, which is never to be shown or stored, and its study's UID. */
  patient?: { key: string | undefined; study: string }
  /** What the reader had to assume. */
  notes: string[]
  /** Every plane of channel 0, then of channel 1, and so on, all of one type. Only a few are in memory at a time. */
  planes(): AsyncIterable<Voxels>
  /** A new file of the same format, size, voxel size and orientation. */
  writeLike(path: string, volume: Written): Promise<void>
  close(): void | Promise<void>
}

export interface Opening {
  /** The path of a dataset in an HDF5 file. */
  array?: string
  /** What the file is there for. */
  part?: 'image' | 'mask' | 'weights'
  /** The path that the user gave. A header may name files under its folder. */
  dataset?: string
  /** For a folder of DICOM files: those to choose among, and data.series. */
  files?: readonly string[]
  series?: string
  /** Where the case's mask lies, in case that tells which series it was drawn on. */
  gridOfMask?: () => Promise<Pick<VolumeFile, 'size' | 'affine'>>
  pictures?: PictureReading
  /** The case's image, which its mask must agree with. */
  image?: Pick<VolumeFile, 'size' | 'turn'>
}

/** An entry of the table of formats. */
export interface VolumeFormat {
  name: string
  /** In lower case. One that ends with another goes before it. */
  extensions: readonly string[]
  open(path: string, opening: Opening): VolumeFile | Promise<VolumeFile>
  /** For a path that has none of any format's extensions. */
  isOwn?: (path: string) => boolean
  /** Whether the file is one 2D picture. It must be cheap. */
  isPicture?: (path: string) => boolean
  /** The other files that its header names. */
  companionsOf?: (path: string, dataset: string) => string[]
  /** The extension of what `writeLike` writes, where that is not the file's own. */
  writtenAs?: string
}
