// Lets a window that is in a browser, perhaps on another machine, pick files on this one.
import { existsSync, readdirSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { FolderListing } from '#shared/api/system'
import { sortedByName } from '#shared/order'
import { marksDataset } from '../../datasets/formats'
import { absolutePath, reading } from '../../files/disk'

const MOST_ENTRIES = 2000

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory()
  } catch {
    return false
  }
}

const nearestFolder = (path: string): string =>
  isFolder(path) || dirname(path) === path ? path : nearestFolder(dirname(path))

/** Given a file, or a path that leads nowhere, lists the nearest folder above it. */
export function listFolder(typed = process.cwd()): FolderListing {
  const asked = absolutePath(typed)
  const path = nearestFolder(asked)
  const found = reading(path, () => readdirSync(path, { withFileTypes: true })).filter(
    ({ name }) => !name.startsWith('.'),
  )
  const entries = sortedByName(found, ({ name }) => name)
    .map((entry) => ({
      name: entry.name,
      path: join(path, entry.name),
      isFolder: entry.isSymbolicLink() ? isFolder(join(path, entry.name)) : entry.isDirectory(),
    }))
    .sort((a, b) => Number(b.isFolder) - Number(a.isFolder))
  return {
    path,
    parent: dirname(path) === path ? null : dirname(path),
    ...(asked !== path && (existsSync(asked) ? { file: asked } : { missing: asked })),
    isDataset: marksDataset(found.map(({ name }) => name)),
    entries: entries.slice(0, MOST_ENTRIES),
    omitted: Math.max(0, entries.length - MOST_ENTRIES),
  }
}
