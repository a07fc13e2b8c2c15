import { conversationsFormat } from '../conversations/read'
import { volumesFormat } from '../volumes/listing'
import { arffFormat } from './arff'
import { npyFolderFormat, npyFormat } from './arrays/npy-folder'
import { npzFormat } from './arrays/npz'
import { edfFormat } from './edf'
import { filesFormat } from './files/files'
import type { Format } from './format'
import { csvFormat, ucrFormat } from './tables/delimited'
import { tsFormat } from './ts'

/** The first that recognises a path reads it, so those that look inside a file or folder go before the plain ones. */
export const FORMATS: readonly Format[] = [
  npyFolderFormat,
  conversationsFormat,
  volumesFormat,
  filesFormat,
  csvFormat,
  ucrFormat,
  tsFormat,
  arffFormat,
  npzFormat,
  npyFormat,
  edfFormat,
]
