// Each run's folder keeps a copy of the run's rows, so that a database which is lost or damaged can be made again.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { InputError, messageOf } from '#shared/errors'
import { isActive } from '#shared/runs/run'
import { isRunId } from '#shared/runs/run-id'
import { manifestSchema } from '../../exchange/manifest'
import { codeOf, writeWhole } from '../../files/disk'
import { LANES_FILE } from '../../store/layout'
import { numberOf, readWholeSummary } from '../../store/tables/runs'
import { sweepOf } from '../../store/tables/sweeps'
import { deletionOf } from '../../store/tables/trash'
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
  deletion: z.object({ at: z.int(), isWithSweep: z.boolean() }).optional(),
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
    deletion: deletionOf(db, id),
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

/** Under the write lock, so that an older copy never lands on a newer one. Gives a failure that another try would not mend. */
function copyNext(workspace: Workspace): Error | undefined {
  const { db } = workspace
  return db.write(() => {
    const next = nextUncopied(db)
    if (!next) return undefined
    let lasting: Error | undefined
    try {
      saveCopy(workspace, next)
    } catch (error) {
      // Rows that cannot be read must not take the place of a copy that can. The run's own page tells of them.
      const isDamaged = error instanceof InputError
      // A fault of the disk may pass, so the run keeps its turn.
      if (!isDamaged && codeOf(error) !== undefined && codeOf(error) !== 'EACCES') throw error
      if (!isDamaged) lasting = new Error(`Run ${next.run}: ${messageOf(error)}`, { cause: error })
    }
    markCopied(db, next.run)
    return lasting
  })
}

/** For about this long. What is left, or does not fit on the disk, is done by a later call or process. */
export function copyChangedRuns(workspace: Workspace, milliseconds: number): void {
  const deadline = performance.now() + milliseconds
  while (nextUncopied(workspace.db) && performance.now() < deadline) {
    const failure = copyNext(workspace)
    // After the commit, so that no kill can leave it ahead of the database.
    writeFileSync(workspace.lastCopyPath, String(lastCopyAt(workspace.db)))
    if (failure) throw failure
  }
}
