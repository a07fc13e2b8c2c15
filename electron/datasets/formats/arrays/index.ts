import type { Format } from '../format'
import { npyFolderFormat, npyFormat } from './npy-folder'
import { npzFormat } from './npz'

export const ARRAY_FORMATS: readonly Format[] = [npyFolderFormat, npzFormat, npyFormat]
