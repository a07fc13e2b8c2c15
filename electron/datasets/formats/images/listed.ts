// Finds the pictures of a table that gives only their ids, as competitions and archives publish them.
import { readdirSync, type Dirent } from 'node:fs'
import { basename, dirname, extname, join } from 'node:path'
import { groupBy } from '#shared/arrays'
import { PICTURE_EXTENSIONS } from '../../pictures/read'
import { hasExtension } from '../format'

/** Of a column, once simplified. */
export const PICTURE_COLUMN = /^(image|img|picture|photo|file)(id|name|path|file|filename|index)?$|^(id|idcode|isicid)$/

const DEEPEST = 2
/** A table may lie in a folder that has nothing to do with it, such as the user's home. */
const MOST_FOLDERS = 200
const OF_MASKS = /mask|label|segmentation|groundtruth/i

const stemOf = (path: string): string => basename(path, extname(path))

function entriesIn(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).filter(({ name }) => !/^\.|^__MACOSX$/.test(name))
  } catch {
    // A folder that is closed to the user holds none of their pictures.
    return []
  }
}

function picturesNear(root: string): string[] {
  const folders = [{ folder: root, depth: 0 }]
  const found: string[] = []
  for (const { folder, depth } of folders) {
    for (const entry of entriesIn(folder)) {
      const path = join(folder, entry.name)
      if (hasExtension(path, PICTURE_EXTENSIONS)) found.push(path)
      const isEntered = entry.isDirectory() && depth < DEEPEST && !OF_MASKS.test(entry.name)
      if (isEntered && folders.length < MOST_FOLDERS) folders.push({ folder: path, depth: depth + 1 })
    }
  }
  return found
}

/** Gives the one picture beside or below the table that has a name, with or without its extension. */
export function pictureFinder(table: string): (name: string) => string | undefined {
  let byStem: Map<string, string[]> | undefined
  // With train.csv, 1.png is the one in train_images and not that in test_images.
  const part = stemOf(table).toLowerCase().split(/[-_ ]/)[0]
  return (name) => {
    byStem ??= groupBy(picturesNear(dirname(table)), stemOf)
    const all = byStem.get(name) ?? byStem.get(stemOf(name))?.filter((path) => basename(path) === name) ?? []
    const own = all.length > 1 ? all.filter((path) => basename(dirname(path)).toLowerCase().startsWith(part)) : all
    return own.length === 1 ? own[0] : undefined
  }
}
