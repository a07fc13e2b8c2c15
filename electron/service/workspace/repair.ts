// Makes the database again, or mends it, from the copies in the runs' folders. It removes nothing.
import { existsSync } from 'node:fs'
import type { Repair } from '#shared/api/system'
import { InputError } from '#shared/errors'
import { isActive } from '#shared/runs/run'
import { freeName, rename } from '../../files/disk'
import { examineDatabase, whyNotWritable } from '../../store/examine'
import { Layout } from '../../store/layout'
import { livingOwners } from '../../store/owners'
import { notWritable } from '../../store/refusals'
import { isTaken, readSummary } from '../../store/tables/runs'
import { Workspace } from '../../store/workspace'
import { isReadable } from '../results/results'
import { catchUpWithFolders, restoreRuns } from './restoring'

/** With the files that SQLite keeps beside it, which may hold its last transactions. */
function setAside(layout: Layout): string | null {
  const suffixes = ['', '-wal', '-shm', '-journal'].filter((suffix) => existsSync(layout.databasePath + suffix))
  if (livingOwners(layout.ownersFolder).length > 0) {
    throw new InputError(`Another Foldwise has ${layout.path} open. Close it, and repair again.`)
  }
  const kept = freeName(`${layout.databasePath}.damaged`, suffixes)
  for (const suffix of suffixes.toReversed()) rename(layout.databasePath + suffix, kept + suffix)
  return suffixes.includes('') ? kept : null
}

export function repairWorkspace(path: string): Repair {
  const layout = new Layout(path)
  const obstacle = whyNotWritable(layout)
  if (obstacle) throw notWritable(layout, obstacle)
  const found = examineDatabase(layout.databasePath)
  if (found.state === 'unreadable') throw new InputError(`The database could not be checked: ${found.cause}.`)
  const keptAs = found.state === 'whole' ? null : setAside(layout)

  const workspace = new Workspace(path, { isRepairing: true })
  const { db } = workspace
  try {
    const damaged = found.state === 'whole' ? found.damagedRuns : []
    const isSound = (id: string): boolean => isTaken(db, id) && !damaged.includes(id) && isReadable(db, id)
    const unsound = (): string[] => [...new Set([...layout.runsOnDisk(), ...damaged])].filter((id) => !isSound(id))
    const outcome = db.writeDurably(() => restoreRuns(workspace, unsound()))
    catchUpWithFolders(workspace)
    return { ...outcome, keptAs }
  } finally {
    workspace.close()
  }
}

/** Call inside a transaction. Rows that can be read stay, since they may be newer than the folder. */
export function repairRun(workspace: Workspace, id: string): void {
  const { status } = readSummary(workspace.db, id)
  if (isReadable(workspace.db, id)) return
  if (isActive(status)) throw new InputError(`Run ${id} is ${status}. Repair it once it has ended.`)
  const failure = restoreRuns(workspace, [id]).notRestored.at(0)
  if (failure) throw new InputError(`Run ${id} cannot be repaired: ${failure.cause}. Its files stay as they are.`)
}
