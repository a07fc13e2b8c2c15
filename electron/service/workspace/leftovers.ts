// Clears up after work that has ended or was killed. It goes by the database's entries, never by what it finds on disk.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { removeTemporary, rename } from '../../files/disk'
import { entriesOf, removeMade } from '../../files/removal'
import { dropLeftover, listLeftovers, markSwept, ownerOfLeftover, type Leftover } from '../../store/tables/leftovers'
import { isTaken } from '../../store/tables/runs'
import type { Workspace } from '../../store/workspace'
import { isRunFile } from './own-files'

/** A worker may outlive its killed owner for a while, and write into its aside again. */
const ORPHAN_LIFETIME_MS = 600_000

/** Under the write lock, since another process may be unpacking a run with the same id. */
export function clearRunFolder(workspace: Workspace, id: string, owner: string = workspace.owners.self): void {
  const { db } = workspace
  const key = { kind: 'run', name: id } as const
  workspace.mustWrite(() => {
    if (ownerOfLeftover(db, key) !== owner) return
    if (!isTaken(db, id)) removeMade(workspace.runFolder(id), isRunFile)
    dropLeftover(db, key)
  })
}

/** What is there already stays. */
export function moveContents(from: string, into: string): void {
  for (const { name } of entriesOf(from)) if (!existsSync(join(into, name))) rename(join(from, name), join(into, name))
}

function clearAside({ db }: Workspace, leftover: Leftover): void {
  const { name, target, firstSweptAt } = leftover
  if (target !== null && existsSync(target)) moveContents(name, target)
  removeTemporary(name)
  if (firstSweptAt !== null && Date.now() - firstSweptAt > ORPHAN_LIFETIME_MS) dropLeftover(db, leftover)
  else markSwept(db, leftover)
}

/** What cannot be removed now keeps its entry, and is tried again. The first such failure is thrown once the rest is done. */
export function clearUpAfterTheDead(workspace: Workspace): void {
  const { db, owners } = workspace
  const leftovers = listLeftovers(db)
  const dead = new Set([...new Set(leftovers.map(({ owner }) => owner))].filter((owner) => !owners.isAlive(owner)))
  const failures: unknown[] = []
  for (const leftover of leftovers.filter(({ owner }) => dead.has(owner))) {
    try {
      if (leftover.kind === 'run') clearRunFolder(workspace, leftover.name, leftover.owner)
      else clearAside(workspace, leftover)
    } catch (error) {
      failures.push(error)
    }
  }
  owners.clearUpAfterTheDead()
  if (failures.length > 0) throw failures[0]
}
