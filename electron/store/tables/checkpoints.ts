import type { SavedCheckpoint } from '#shared/api/trainer'
import { wholeJson, type Db } from '../database'

export interface StoredCheckpoint extends SavedCheckpoint {
  fold: number
  createdAt: number
  isBest: boolean
  isPinned: boolean
  /** Kept by its pin when the fold went back to an earlier one, so it is not on the way that the fold has come. */
  isAside: boolean
}

type Flags = 'isBest' | 'isPinned' | 'isAside'
type Key = Pick<StoredCheckpoint, 'fold' | 'sha256'>

const WHICH = 'run = ? AND fold = ? AND sha256 = ?'

/** By fold, oldest first. */
export function readCheckpoints(db: Db, run: string, fold?: number): StoredCheckpoint[] {
  const rows = db.all<Omit<StoredCheckpoint, Flags> & Record<Flags, number>>(
    `SELECT c.fold, step, file, sha256, bytes, created_at AS createdAt, pinned AS isPinned, aside AS isAside,
       step IS best_step AND NOT aside AS isBest
     FROM checkpoint AS c JOIN fold AS f ON f.run = c.run AND f.position = c.fold
     WHERE c.run = @run AND (@fold IS NULL OR c.fold = @fold) ORDER BY c.fold, step, created_at`,
    { run, fold: fold ?? null },
  )
  return rows.map((row) => ({
    ...row,
    isBest: row.isBest === 1,
    isPinned: row.isPinned === 1,
    isAside: row.isAside === 1,
  }))
}

export function saveCheckpoint(
  db: Db,
  run: string,
  fold: number,
  { step, file, sha256, bytes }: SavedCheckpoint,
): void {
  db.run(
    'INSERT INTO checkpoint (run, fold, step, file, sha256, bytes, created_at) VALUES (?, ?, ?, ?, ?, ?, ?)',
    ...[run, fold, step, file, sha256, bytes, Date.now()],
  )
}

export function flagCheckpoint(
  db: Db,
  run: string,
  { fold, sha256 }: Key,
  flag: 'pinned' | 'aside',
  holds: boolean,
): void {
  db.run(`UPDATE checkpoint SET ${flag} = ? WHERE ${WHICH}`, Number(holds), run, fold, sha256)
}

export function deleteCheckpoint(db: Db, run: string, { fold, sha256 }: Key): void {
  db.run(`DELETE FROM checkpoint WHERE ${WHICH}`, run, fold, sha256)
}

/** The fold that a file of weights came from, if it is one of this workspace's. */
export function findFoldWith(db: Db, sha256: string): { run: string; fold: number } | undefined {
  const sql = `SELECT run, fold FROM checkpoint WHERE sha256 = @sha256
    UNION ALL SELECT run, position FROM fold WHERE ${wholeJson('result')} ->> '$.weightsSha256' = @sha256`
  return db.all<{ run: string; fold: number }>(sql, { sha256 }).at(0)
}
