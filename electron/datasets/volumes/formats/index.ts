// Picks the format of a volume by the file's name.
import { InputError } from '#shared/errors'
import { dicomFormat } from './dicom/dicom'
import type { Opening, VolumeFile, VolumeFormat } from './format'
import { arraysInHdf5, openHdf5 } from './hdf5/hdf5'
import { metaImageFormat } from './metaimage/metaimage'
import { openNifti } from './nifti/nifti'
import { nrrdFormat } from './nrrd/nrrd'
import { isOnePage } from './one-page'
import { openPicture, PICTURE_FORMATS } from './picture'

const HDF5: VolumeFormat = {
  name: 'HDF5',
  extensions: ['.h5', '.hdf5', '.hdf', '.hd5'],
  open: (path, { array }) => openHdf5(path, array),
}

const FORMATS: readonly VolumeFormat[] = [
  { name: 'NIfTI', extensions: ['.nii', '.nii.gz'], open: openNifti },
  nrrdFormat,
  metaImageFormat,
  dicomFormat,
  HDF5,
  {
    name: 'TIFF',
    extensions: ['.ome.tif', '.ome.tiff', '.tif', '.tiff'],
    open: async (path, opening) =>
      isOnePage(path) ? openPicture(path, opening) : (await import('./tiff/tiff')).openTiff(path),
    isPicture: isOnePage,
  },
  ...PICTURE_FORMATS,
]
const EXTENSIONS = FORMATS.flatMap(({ extensions }) => extensions)

/** As in "NIfTI, HDF5 or TIFF". */
export const FORMAT_NAMES = FORMATS.map(({ name }) => name)
  .join(', ')
  .replace(/, (?=[^,]+$)/, ' or ')

export function volumeExtension(path: string): string | undefined {
  const name = path.toLowerCase()
  return EXTENSIONS.find((extension) => name.endsWith(extension))
}

function formatOf(path: string): VolumeFormat | undefined {
  const extension = volumeExtension(path) ?? ''
  return FORMATS.find(({ extensions, isOwn }) => (extension ? extensions.includes(extension) : isOwn?.(path)))
}

export const isHdf5 = (path: string): boolean => HDF5.extensions.includes(volumeExtension(path) ?? '')

/** Any folder is taken to hold a series. */
export const isDicom = (path: string): boolean => formatOf(path) === dicomFormat

/** Such a file is a volume of depth 1 where it has a mask, and otherwise a sample to classify. */
export const isPicture = (path: string): boolean => formatOf(path)?.isPicture?.(path) ?? false

export const companionsOf = (path: string, dataset: string): string[] =>
  formatOf(path)?.companionsOf?.(path, dataset) ?? []

/** How the name of a prediction for this file ends. */
export const writtenExtension = (path: string): string | undefined => formatOf(path)?.writtenAs ?? volumeExtension(path)

/** `array` is the path of a dataset in an HDF5 file. A file with only one volume needs none. */
export async function openVolume(path: string, array?: string, opening: Opening = {}): Promise<VolumeFile> {
  const format = formatOf(path)
  if (!format) throw new InputError(`${path}: expected a volume, whose name ends in ${EXTENSIONS.join(', ')}.`)
  if (array !== undefined && format !== HDF5) throw new InputError(`${path}: only an HDF5 file has named arrays.`)
  return format.open(path, { ...opening, array })
}

/** The numeric datasets of 3 or 4 axes, sorted. Other formats have none. */
export const arraysIn = async (path: string): Promise<string[]> => (isHdf5(path) ? arraysInHdf5(path) : [])
