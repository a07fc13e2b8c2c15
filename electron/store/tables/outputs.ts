// The files that commands have saved with --out. One that is still as it was saved may be replaced.
import type { Db } from '../database'

export const isOwnOutput = (db: Db, path: string, sha256: string): boolean =>
  db.all('SELECT 1 FROM output WHERE path = ? AND sha256 = ?', path, sha256).length > 0

export function enterOutput(db: Db, path: string, sha256: string): void {
  db.run('INSERT OR IGNORE INTO output (path, sha256) VALUES (?, ?)', path, sha256)
}

export function dropEarlierOutputs(db: Db, path: string, sha256: string): void {
  db.run('DELETE FROM output WHERE path = ? AND sha256 != ?', path, sha256)
}
