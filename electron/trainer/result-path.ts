import { mkdirSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { FOLD_FILES, type FoldJob } from '#shared/api/trainer'

/** Where a file of the fold's result goes. An earlier result is not the trainer's to replace. */
export function resultPath({ folder }: FoldJob, name: string): string {
  const path = join(folder, FOLD_FILES.next, name)
  mkdirSync(dirname(path), { recursive: true })
  return path
}
