// The runs whose rows have changed since they were copied into their folders. Triggers enter them.
import type { Db } from '../database'

export interface Uncopied {
  run: string
  /** Its status has changed, and so its curves may have. */
  hasNewCurves: boolean
}

/** The one that was entered last, since a backlog should not hold up what has just changed. */
export function nextUncopied(db: Db): Uncopied | undefined {
  const sql = 'SELECT run, curves FROM uncopied ORDER BY rowid DESC LIMIT 1'
  const row = db.all<{ run: string; curves: number }>(sql).at(0)
  return row && { run: row.run, hasNewCurves: row.curves === 1 }
}

export function markCopied(db: Db, run: string): void {
  db.run('DELETE FROM uncopied WHERE run = ?', run)
}

export const lastCopyAt = (db: Db): number => db.all<{ at: number }>('SELECT at FROM last_copy')[0].at

export function saveLastCopyAt(db: Db, at: number): void {
  db.run('UPDATE last_copy SET at = max(at, ?)', at)
}
