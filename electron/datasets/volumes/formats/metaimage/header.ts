// The fields of a MetaImage header, and the files that it names.
import { findNamedFile, namedFile } from '#electron/files/named'
import { InputError } from '#shared/errors'
import { formatCount } from '#shared/format'
import { isPattern, MOST_DATA_FILES, numberedNames } from '../raster/data-files'
import { headerLines, numbersOf, wordsOf } from '../raster/text-header'

export interface Header {
  path: string
  /** By their names in lower case. */
  fields: Map<string, string>
  /** The lines after `ElementDataFile = LIST`. */
  listed: string[]
  /** Where local data starts. */
  end: number
}

const LAST_FIELD = 'elementdatafile'
const LIST = /^LIST(\s+\d+D?)?$/i

export function readHeader(path: string): Header {
  const header: Header = { path, fields: new Map(), listed: [], end: 0 }
  const { fields, listed } = header
  for (const { number, text, end } of headerLines(path)) {
    const at = text.search(/[=:]/)
    if (text.trim() === '') continue
    if (fields.has(LAST_FIELD)) listed.push(text.trim())
    else if (/^\s*(#|\/\/)/.test(text)) continue
    else if (at >= 0) fields.set(text.slice(0, at).trim().toLowerCase(), text.slice(at + 1).trim())
    else if (fields.size === 0) throw new InputError(`${path}: it does not start as a MetaImage file does.`)
    else throw new InputError(`${path}, line ${number}: expected a field, as in "DimSize = 256 256 64".`)
    header.end = end
    if (fields.has(LAST_FIELD) && !LIST.test(fields.get(LAST_FIELD) ?? '')) break
  }
  if (!fields.get(LAST_FIELD)) throw new InputError(`${path}: its header lacks the field "ElementDataFile".`)
  return header
}

/** The first of these fields that the header has. */
export const fieldOf = ({ fields }: Header, ...names: string[]): string | undefined =>
  names.map((name) => fields.get(name.toLowerCase())).find(Boolean)

function dataNames(header: Header): string[] {
  const { path, listed } = header
  const given = fieldOf(header, LAST_FIELD) ?? ''
  if (/^local$/i.test(given)) return []
  if (LIST.test(given)) {
    if (listed.length >= 1 && listed.length <= MOST_DATA_FILES) return listed
    throw new InputError(`${path}: expected a list of 1 to ${formatCount(MOST_DATA_FILES)} data files.`)
  }
  if (!isPattern(given)) return [given]
  // Up to three numbers follow the pattern, which may have spaces.
  const words = wordsOf(given)
  const count = Math.min(3, words.length - 1 - words.findLastIndex((word) => !/^-?\d+$/.test(word)))
  const slices = numbersOf(fieldOf(header, 'DimSize')).at(-1) ?? 1
  const [first = 1, last = first + slices - 1, step = Math.max(1, Math.floor((last - first) / slices))] = words
    .splice(words.length - count)
    .map(Number)
  return numberedNames(path, words.join(' '), first, last, step).slice(0, slices)
}

/** None if the data is local. */
export function dataFilesOf(header: Header, dataset?: string): { path: string; isZipped: boolean }[] {
  return dataNames(header).map((name) => {
    // As ITK does, where the data file was compressed afterwards.
    const zipped = findNamedFile(header.path, name, dataset)
      ? undefined
      : findNamedFile(header.path, `${name}.gz`, dataset)
    return { path: zipped ?? namedFile(header.path, name, dataset), isZipped: zipped !== undefined }
  })
}
