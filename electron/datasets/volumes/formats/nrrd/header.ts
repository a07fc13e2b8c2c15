// The fields of a NRRD header, and the files that it names.
import { namedFile } from '#electron/files/named'
import { InputError } from '#shared/errors'
import { formatCount } from '#shared/format'
import { isPattern, MOST_DATA_FILES, numberedNames } from '../raster/data-files'
import { headerLines, wordsOf } from '../raster/text-header'

export interface Header {
  path: string
  /** By their names in lower case and without spaces, since both `data file` and `datafile` are allowed. */
  fields: Map<string, string>
  /** The pairs of key and value, which may hold anything. */
  pairs: Map<string, string>
  /** The lines after `data file: LIST`. */
  listed: string[]
  /** Where attached data starts. */
  end: number
}

const LIST = /^LIST(\s+\d+)?$/

export function readHeader(path: string): Header {
  const header: Header = { path, fields: new Map(), pairs: new Map(), listed: [], end: 0 }
  const { fields, pairs, listed } = header
  const notNrrd = new InputError(`${path}: it does not start as a NRRD file does.`)
  for (const { number, text, end } of headerLines(path)) {
    header.end = end
    if (number === 1) {
      if (/^NRRD00(0\d|\.01)\s*$/.test(text)) continue
      throw notNrrd
    }
    if (text.trim() === '') break
    const colon = text.indexOf(':')
    if (LIST.test(fields.get('datafile') ?? '')) listed.push(text.trim())
    else if (text.startsWith('#')) continue
    else if (colon < 0) throw new InputError(`${path}, line ${number}: expected a field, as in "sizes: 256 256 64".`)
    else if (text[colon + 1] === '=') pairs.set(text.slice(0, colon), text.slice(colon + 2))
    else fields.set(text.slice(0, colon).replaceAll(' ', '').toLowerCase(), text.slice(colon + 1).trim())
  }
  if (header.end === 0) throw notNrrd
  return header
}

function dataNames({ path, fields, listed }: Header): string[] {
  const given = fields.get('datafile')
  if (given === undefined) return []
  if (LIST.test(given)) {
    if (listed.length >= 1 && listed.length <= MOST_DATA_FILES) return listed
    throw new InputError(`${path}: expected a list of 1 to ${formatCount(MOST_DATA_FILES)} data files.`)
  }
  const [pattern, ...numbers] = wordsOf(given)
  const [first, last, step] = numbers.map(Number)
  return numbers.length >= 3 && isPattern(pattern) ? numberedNames(path, pattern, first, last, step) : [given]
}

/** None if the data is attached. */
export const dataFilesOf = (header: Header, dataset?: string): string[] =>
  dataNames(header).map((name) => namedFile(header.path, name, dataset))
