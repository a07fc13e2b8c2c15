// Removing from a folder that the user may have put things in too.
import { readdirSync, rmdirSync, type Dirent } from 'node:fs'
import { join } from 'node:path'
import { codeOf, removeFile } from './disk'

/** Whether Foldwise made what is at this path from the folder. Paths have / between their parts, and a folder's ends in one. */
export type IsMade = (path: string) => boolean

const isAbsent = (error: unknown): boolean => ['ENOENT', 'ENOTDIR'].includes(codeOf(error) ?? '')

/** Empty if there is no such folder. */
export function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true })
  } catch (error) {
    if (isAbsent(error)) return []
    throw error
  }
}

export function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder)
  } catch (error) {
    if (!isAbsent(error) && codeOf(error) !== 'ENOTEMPTY' && codeOf(error) !== 'EEXIST') throw error
  }
}

/** The name that a file will have once `writeWhole` has finished with it. */
export const finalNameOf = (path: string): string => path.replace(/\.\d+\.part$/, '')

/** Removes the files that `isMade` knows, also half-written ones, and the folders that this leaves empty. Links stay. */
export function removeMade(folder: string, isMade: IsMade, within = ''): void {
  for (const entry of entriesOf(join(folder, within))) {
    const path = within + entry.name
    if (entry.isFile() && isMade(finalNameOf(path))) removeFile(join(folder, path))
    if (entry.isDirectory() && isMade(`${path}/`)) removeMade(folder, isMade, `${path}/`)
  }
  removeIfEmpty(join(folder, within))
}
