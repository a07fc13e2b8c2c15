// Makes the database again, or mends it, from the copies in the runs' folders. It removes nothing.
import { existsSync } from 'node:fs'
import { InputError, messageOf } from '#shared/errors'
import type { Repair } from '#shared/system'
import { freeName, isDiskFull, rename } from '../files/disk'
import { examineDatabase, whyNotWritable } from '../store/examine'
import { Layout } from '../store/layout'
import { listLeftovers } from '../store/leftovers'
import { livingOwners } from '../store/owners'
import { notWritable } from '../store/refusals'
import { isTaken } from '../store/runs'
import { Workspace } from '../store/workspace'
import { readCopy, restore } from './restoring'
import type { RunCopy } from './run-copies'

export { NeedsRepair } from '../store/refusals'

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
  const repair: Repair = { restored: [], notRestored: [], keptAs }
  try {
    db.writeDurably(() => {
      const damaged = found.state === 'whole' ? found.damagedRuns : []
      const isSound = (id: string): boolean => isTaken(db, id) && !damaged.includes(id)
      const leaving = new Set(listLeftovers(db).map(({ name }) => name))
      const copies: { id: string; copy: RunCopy }[] = []
      for (const id of new Set([...layout.runsOnDisk(), ...damaged])) {
        if (isSound(id) || leaving.has(id)) continue
        const copy = readCopy(layout, id)
        if (typeof copy === 'string') repair.notRestored.push({ id, cause: copy })
        else copies.push({ id, copy })
      }
      // The list of runs goes by the order of their rows.
      for (const { id, copy } of copies.sort((a, b) => a.copy.manifest.run.createdAt - b.copy.manifest.run.createdAt)) {
        try {
          db.write(() => restore(workspace, id, copy))
          repair.restored.push(id)
        } catch (error) {
          if (isDiskFull(error)) throw error
          repair.notRestored.push({ id, cause: messageOf(error) })
        }
      }
    })
  } finally {
    workspace.close()
  }
  return repair
}
