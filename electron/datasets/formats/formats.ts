import { conversationsFormat } from '../conversations/read'
import { dicomPictureFormat } from '../volumes/formats/dicom/sample'
import { volumesFormat } from '../volumes/listing'
import { ARRAY_FORMATS } from './arrays'
import { filesFormat } from './files/files'
import type { Format } from './format'
import { IMAGE_FORMATS } from './images'
import { RECORDING_FORMATS } from './recordings'
import { SOUND_FORMATS } from './sound'
import { TABLE_FORMATS } from './tables'
import { parquetPartsFormat } from './tables/delimited'

/** The first that recognises a path reads it, so those that look inside a file or folder go before the plain ones. */
export const FORMATS: readonly Format[] = [
  ...ARRAY_FORMATS,
  conversationsFormat,
  parquetPartsFormat,
  volumesFormat,
  filesFormat,
  ...TABLE_FORMATS,
  ...RECORDING_FORMATS,
  ...SOUND_FORMATS,
  ...IMAGE_FORMATS,
  dicomPictureFormat,
]
