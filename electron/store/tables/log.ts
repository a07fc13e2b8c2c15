import type { LogEntry } from '#shared/runs/run'
import type { Db } from '../database'

const MOST_READ = 2000

export function addLogEntry(
  db: Db,
  run: string,
  fold: number | null,
  level: LogEntry['level'],
  text: string,
  at = Date.now(),
): void {
  db.run('INSERT INTO log_entry (run, at, fold, level, text) VALUES (?, ?, ?, ?, ?)', run, at, fold, level, text)
}

/** The newest entries, oldest first. */
export const readLog = (db: Db, run: string, most = MOST_READ): LogEntry[] =>
  db
    .all<LogEntry>('SELECT at, fold, level, text FROM log_entry WHERE run = ? ORDER BY rowid DESC LIMIT ?', run, most)
    .reverse()
