// Lets a window that is in a browser, perhaps on another machine, pick files on this one.
import { readdirSync, statSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import type { FolderListing } from '#shared/api/system'
import { marksDataset } from '../../datasets/formats'
import { compareNames } from '../../datasets/names'
import { reading, statOf } from '../../files/disk'

const MOST_ENTRIES = 2000

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory()
  } catch {
    return false
  }
}

/** Given a file, lists the folder that it is in. */
export function listFolder(asked = process.cwd()): FolderListing {
  const path = statOf(resolve(asked)).isDirectory() ? resolve(asked) : dirname(resolve(asked))
  const found = reading(path, () => readdirSync(path, { withFileTypes: true })).filter(
    ({ name }) => !name.startsWith('.'),
  )
  const entries = found
    .map((entry) => ({
      name: entry.name,
      path: join(path, entry.name),
      isFolder: entry.isSymbolicLink() ? isFolder(join(path, entry.name)) : entry.isDirectory(),
    }))
    .sort((a, b) => Number(b.isFolder) - Number(a.isFolder) || compareNames(a.name, b.name))
  return {
    path,
    parent: dirname(path) === path ? null : dirname(path),
    isDataset: marksDataset(found.map(({ name }) => name)),
    entries: entries.slice(0, MOST_ENTRIES),
    omitted: Math.max(0, entries.length - MOST_ENTRIES),
  }
}
