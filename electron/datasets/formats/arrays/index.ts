import type { Format } from '../format'
import { containerFormat } from './container'
import { HDF5 } from './looking'
import { npyFolderFormat, npyFormat } from './npy-folder'
import { openNpz } from './tree/numpy'
import { openMat } from './tree/open'

export const ARRAY_FORMATS: readonly Format[] = [
  npyFolderFormat,
  containerFormat({ open: openNpz, isNumpy: true }, { name: '.npz', extensions: ['.npz'], standsAlone: true }),
  npyFormat,
  containerFormat({ open: openMat, isNumpy: false }, { name: 'MAT', extensions: ['.mat'], standsAlone: true }),
  containerFormat(HDF5, { name: 'HDF5', extensions: ['.h5', '.hdf5', '.hdf', '.hd5'] }),
]
