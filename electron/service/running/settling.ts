// A trainer leaves its result beside the fold's earlier one. That stays the run's until every fold that is being done
// again has finished, so a score is never lost, and never made up of folds with different limits.
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { FOLD_FILES } from '#shared/api/trainer'
import { flushFolder, rename } from '../../files/disk'
import { entriesOf, removeIfEmpty } from '../../files/removal'
import { promotePending, readFolds, type StoredFold } from '../../store/tables/folds'
import { dropScoredLimits } from '../../store/tables/records'
import type { Workspace } from '../../store/workspace'
import { isResultFile } from '../workspace/own-files'
import { refreshTotals } from '../results/totals'

export const isBeingReplaced = ({ result, status, pending }: StoredFold): boolean =>
  result !== null && (status !== 'finished' || pending !== null)

/** Can be done again after a kill. */
function moveResults(foldFolder: string, within = ''): void {
  const from = join(foldFolder, FOLD_FILES.next, within)
  const into = join(foldFolder, within)
  for (const entry of entriesOf(from)) {
    const path = within + entry.name
    if (entry.isFile() && isResultFile(path)) rename(join(from, entry.name), join(into, entry.name))
    if (!entry.isDirectory() || !isResultFile(`${path}/`)) continue
    mkdirSync(join(foldFolder, path), { recursive: true })
    moveResults(foldFolder, `${path}/`)
  }
  flushFolder(into)
  removeIfEmpty(from)
}

/** Makes the waiting results the run's own, if it is time. Call inside a transaction. */
export function settleResults(workspace: Workspace, run: string): void {
  const { db } = workspace
  const folds = readFolds(db, run)
  const waiting = folds.filter(({ pending }) => pending)
  if (waiting.length === 0 || folds.some(({ result, status }) => result && status !== 'finished')) return
  for (const { index } of waiting) moveResults(workspace.foldFolder(run, index))
  promotePending(db, run)
  dropScoredLimits(db, run)
  refreshTotals(workspace, run)
}
