// Picks the format of a volume by the file's name.
import { InputError } from '#shared/errors'
import type { VolumeFile } from './format'
import { arraysInHdf5, openHdf5 } from './hdf5/hdf5'
import { openNifti } from './nifti/nifti'

const NIFTI = ['.nii', '.nii.gz']
const HDF5 = ['.h5', '.hdf5', '.hdf', '.hd5']
/** The longer ones first, since they end with the shorter. */
const TIFF = ['.ome.tif', '.ome.tiff', '.tif', '.tiff']
const EXTENSIONS = [...NIFTI, ...HDF5, ...TIFF]

export function volumeExtension(path: string): string | undefined {
  const name = path.toLowerCase()
  return EXTENSIONS.find((extension) => name.endsWith(extension))
}

export const isHdf5 = (path: string): boolean => HDF5.includes(volumeExtension(path) ?? '')

/** `array` is the path of a dataset in an HDF5 file. A file with only one volume needs none. */
export async function openVolume(path: string, array?: string): Promise<VolumeFile> {
  const extension = volumeExtension(path)
  if (!extension) throw new InputError(`${path}: expected a volume, whose name ends in ${EXTENSIONS.join(', ')}.`)
  if (HDF5.includes(extension)) return openHdf5(path, array)
  if (array !== undefined) throw new InputError(`${path}: only an HDF5 file has named arrays.`)
  return NIFTI.includes(extension) ? openNifti(path) : (await import('./tiff/tiff')).openTiff(path)
}

/** The numeric datasets of 3 or 4 axes, sorted. Other formats have none. */
export const arraysIn = async (path: string): Promise<string[]> => (isHdf5(path) ? arraysInHdf5(path) : [])
