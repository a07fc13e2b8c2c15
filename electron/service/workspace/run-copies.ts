// Each run's folder keeps a copy of the run's rows, so that a database which is lost or damaged can be made again.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { InputError } from '#shared/errors'
import { isActive } from '#shared/runs/run'
import { isRunId } from '#shared/runs/run-id'
import { manifestSchema } from '../../exchange/manifest'
import { codeOf, isDiskFull, writeWhole } from '../../files/disk'
import { LANES_FILE } from '../../store/layout'
import { numberOf, readWholeSummary } from '../../store/tables/runs'
import { sweepOf } from '../../store/tables/sweeps'
import { lastCopyAt, markCopied, nextUncopied, saveLastCopyAt, type Uncopied } from '../../store/tables/uncopied'
import type { Workspace } from '../../store/workspace'
import { draftManifest, writeBulk } from './manifests'

export const runCopySchema = z.object({
  manifest: manifestSchema,
  copiedAt: z.int(),
  /** Its place in the list of runs. */
  number: z.int().positive(),
  /** The folder gets its curves and histograms only when the run comes to rest. */
  isAtRest: z.boolean(),
  isStarred: z.boolean(),
  isInTrash: z.boolean(),
  sweep: z
    .object({
      id: z.string().refine(isRunId),
      name: z.string(),
      createdAt: z.int(),
      design: z.looseObject({}),
      madeTrials: z.int(),
    })
    .optional(),
})
export type RunCopy = z.output<typeof runCopySchema>

function saveCopy(workspace: Workspace, { run: id, hasNewCurves }: Uncopied): void {
  const { db } = workspace
  const { status, isStarred, isInTrash } = readWholeSummary(db, id)
  const copy = runCopySchema.parse({
    manifest: draftManifest(db, id),
    // Rises even if the clock is put back.
    copiedAt: Math.max(Date.now(), lastCopyAt(db) + 1),
    number: numberOf(db, id),
    isAtRest: !isActive(status),
    isStarred,
    isInTrash,
    sweep: sweepOf(db, id),
  })
  const folder = workspace.runFolder(id)
  mkdirSync(folder, { recursive: true })
  if (copy.isAtRest && hasNewCurves) {
    writeBulk(db, id, folder)
    writeWhole(join(folder, LANES_FILE), [JSON.stringify(copy.manifest.lanes)])
  }
  writeWhole(workspace.runCopyPath(id), [JSON.stringify(copy)])
  saveLastCopyAt(db, copy.copiedAt)
}

/** Under the write lock, so that an older copy never lands on a newer one. */
function copyNext(workspace: Workspace): void {
  const { db } = workspace
  db.write(() => {
    const next = nextUncopied(db)
    if (!next) return
    try {
      saveCopy(workspace, next)
    } catch (error) {
      // Rows that cannot be read must not take the place of a copy that can. A fault of the disk may pass.
      if (codeOf(error) !== undefined && !(error instanceof InputError) && codeOf(error) !== 'EACCES') throw error
    }
    markCopied(db, next.run)
  })
}

/** For about this long. What is left, or does not fit on the disk, is done by a later call or process. */
export function copyChangedRuns(workspace: Workspace, milliseconds: number): void {
  const deadline = performance.now() + milliseconds
  try {
    while (nextUncopied(workspace.db) && performance.now() < deadline) {
      copyNext(workspace)
      // After the commit, so that no kill can leave it ahead of the database.
      writeFileSync(workspace.lastCopyPath, String(lastCopyAt(workspace.db)))
    }
  } catch (error) {
    if (!isDiskFull(error)) throw error
  }
}
