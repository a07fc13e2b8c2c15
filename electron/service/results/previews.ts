import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { readFold } from '../../store/tables/folds'
import type { Workspace } from '../../store/workspace'

/** A list that a trainer has drawn for the window. Empty where it has not, or the run came in a pack. */
export function readList<Item>(workspace: Workspace, id: string, fold: number, name: string): Item[] {
  const path = join(workspace.foldFolder(id, fold), name)
  return existsSync(path) ? (JSON.parse(readFileSync(path, 'utf8')) as Item[]) : []
}

/** Without those beyond the step that the fold has gone back to. */
export function readPreviews<Preview extends { step: number }>(
  workspace: Workspace,
  { id, fold }: { id: string; fold: number },
  name: string,
): Preview[] {
  const { steps } = readFold(workspace.db, id, fold)
  return readList<Preview>(workspace, id, fold, name).filter(({ step }) => step <= steps)
}
