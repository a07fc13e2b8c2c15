// The files under a folder, without what systems and archives leave there.
import { readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { reading } from '../../../files/disk'
import { compareNames } from '../../names'
import { checkCount } from './entry'

/** What PhysioNet puts beside the records. */
const OF_ARCHIVE = /^(RECORDS[-\w]*(\.txt)?|ANNOTATORS|(SHA\d+|MD5)SUMS(\.txt)?|DOI|index\.html|robots\.txt)$/

const DEEPEST = 5

export function filesUnder(folder: string, found: string[] = [], depth = DEEPEST): string[] {
  const entries = reading(folder, () => readdirSync(folder, { withFileTypes: true }))
    .filter((entry) => entry.isDirectory() || !OF_ARCHIVE.test(entry.name))
    .filter(({ name }) => !/^\.|^~\$|^__MACOSX$|^Thumbs\.db$|^desktop\.ini$/.test(name))
    .sort((a, b) => compareNames(a.name, b.name))
  for (const entry of entries) {
    const path = join(folder, entry.name)
    const target = entry.isSymbolicLink() ? statSync(path, { throwIfNoEntry: false }) : entry
    // A folder that lies too deep is listed like a file, to be named as not read.
    if (depth > 0 && target?.isDirectory()) filesUnder(path, found, depth - 1)
    else checkCount(folder, found.push(path))
  }
  return found
}
