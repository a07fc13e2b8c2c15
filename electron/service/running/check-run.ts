// Whether a run's own labels and roles are as they were written. Training on damaged ones would go unnoticed.
import { join } from 'node:path'
import { FOLD_FILES } from '#shared/api/trainer'
import { InputError } from '#shared/errors'
import { checksumOfTargets } from '../../datasets/answers'
import { labelsPath, readLabelling, targetsPath } from '../../datasets/cache'
import { doRolesFit } from '../../exchange/check-pack'
import { readNpy } from '../../files/npy'
import { readFolds } from '../../store/tables/folds'
import { readRecord } from '../../store/tables/records'
import type { Workspace } from '../../store/workspace'

/** The run numbers its classes by those of all its datasets, so only the division into classes must be the same. */
function divideAlike(ours: Int32Array, theirs: Int32Array, classes: number): boolean {
  const codes = new Map<number, number>()
  const isAlike = (code: number, sample: number): boolean => {
    if (!codes.has(theirs[sample])) codes.set(theirs[sample], code)
    return codes.get(theirs[sample]) === code && code >= 0 && code < classes
  }
  return ours.length === theirs.length && ours.every(isAlike) && new Set(codes.values()).size === codes.size
}

function refuseUnless(path: string, isWhole: () => boolean): void {
  try {
    if (isWhole()) return
  } catch {
    // A file that cannot be read is no better.
  }
  throw new InputError(
    `${path} is damaged or missing. Put it back from a backup, or start a new run, and check the disk.`,
  )
}

/** Call once the converted copies are known to be whole. */
export function checkRunFiles(workspace: Workspace, id: string): void {
  const record = readRecord(workspace.db, id)
  for (const part of ['data', 'test'] as const) {
    const dataset = record[part]
    if (!dataset) continue
    const folder = workspace.labellingFolder(id, part)
    if (dataset.targetsSha256) {
      refuseUnless(targetsPath(folder), () => checksumOfTargets(readLabelling(folder)) === dataset.targetsSha256)
      continue
    }
    const path = labelsPath(folder)
    const converted = labelsPath(workspace.datasetFolder(dataset.fingerprint))
    refuseUnless(path, () => divideAlike(readNpy(path, '<i4'), readNpy(converted, '<i4'), record.classes.length))
  }
  for (const { index, sizes } of readFolds(workspace.db, id)) {
    const folder = workspace.foldFolder(id, index)
    refuseUnless(join(folder, FOLD_FILES.roles), () => doRolesFit(folder, record.data.samples, sizes))
  }
}
