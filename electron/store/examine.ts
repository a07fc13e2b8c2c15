// Looks at a workspace without changing it, and without needing it to be sound.
import { accessSync, constants, existsSync, statSync } from 'node:fs'
import { dirname } from 'node:path'
import type { Database } from 'better-sqlite3'
import { messageOf } from '#shared/errors'
import { codeOf } from '../files/disk'
import { wholeJson } from './database'
import type { Layout } from './layout'
import { formatOf } from './migrations'
import { isCorruption } from './refusals'
import { MIGRATIONS } from './schema'
import { openSqlite } from './sqlite'

export const nearestExisting = (path: string): string =>
  existsSync(path) || dirname(path) === path ? path : nearestExisting(dirname(path))

/** Of the workspace's parts, or of the folders that they would be made in. */
export function whyNotWritable({
  path: root,
  databasePath,
  runsFolder,
  datasetsFolder,
  ownersFolder,
}: Layout): string | undefined {
  for (const path of [root, runsFolder, datasetsFolder, ownersFolder, databasePath].map(nearestExisting)) {
    if (path !== databasePath && !statSync(path).isDirectory()) return `${path} is not a folder`
    try {
      accessSync(path, constants.W_OK)
    } catch (error) {
      return `${path} ${codeOf(error) === 'EROFS' ? 'is on a read-only disk' : 'is not yours to write to'}`
    }
  }
  return undefined
}

export const isEmptyFile = (path: string): boolean => !existsSync(path) || statSync(path).size === 0

export type Examined =
  | { state: 'empty' }
  | { state: 'damaged' | 'unreadable'; cause: string }
  | { state: 'whole'; runs: string[]; damagedRuns: string[] }

const holds = (column: string, path: string, type: string): string =>
  `json_type(${wholeJson(column)}, '${path}') IS '${type}'`
const mayHold = (column: string, path: string, type: string): string =>
  `(coalesce(${column}, 'null') = 'null' OR ${holds(column, path, type)})`

const WHOLE_FOLD = [
  holds('plan', '$.sizes', 'object'),
  mayHold('result', '$.scores', 'object'),
  mayHold('bar', '$.marks', 'array'),
  mayHold('submission', '$.name', 'text'),
].join(' AND ')
const WHOLE_RECORD = `${holds('record', '$.warnings', 'array')} AND ${mayHold('runtime', '$.backend', 'text')}`

/** Only of columns that every format has, since nothing is migrated here. */
const DAMAGED_RUNS = `SELECT id FROM run WHERE NOT (
    ${holds('tags', '$', 'array')} AND ${holds('sparkline', '$', 'array')} AND json_valid(summary)
    AND json_valid(coalesce(time_left, 'null')) AND json_valid(settings, 8) IS TRUE
    AND EXISTS (SELECT 1 FROM run_record WHERE run = id AND ${WHOLE_RECORD})
    AND fold_count = (SELECT count(*) FROM fold WHERE run = id AND ${WHOLE_FOLD}))`

function examineOpen(db: Database): Examined {
  if (formatOf(db, MIGRATIONS) === 0) return { state: 'empty' }
  const verdict = db.pragma('integrity_check(1)', { simple: true }) as string
  if (verdict !== 'ok') return { state: 'damaged', cause: verdict.replace(/\s+/g, ' ').slice(0, 200) }
  const idsOf = (sql: string): string[] => db.prepare(sql).pluck().all() as string[]
  return { state: 'whole', runs: idsOf('SELECT id FROM run'), damagedRuns: idsOf(DAMAGED_RUNS) }
}

/** Reads all of it. `unreadable` is for one that may well be whole: a newer release's, or one that cannot be opened. */
export function examineDatabase(path: string): Examined {
  let db: Database | undefined
  try {
    if (isEmptyFile(path)) return { state: 'empty' }
    db = openSqlite(path, { readonly: true, timeout: 30_000 })
    return examineOpen(db)
  } catch (error) {
    // The queries are fixed, so SQLite can only object to them if a table or a column is gone.
    const isDamaged = isCorruption(error) || codeOf(error) === 'SQLITE_ERROR'
    return { state: isDamaged ? 'damaged' : 'unreadable', cause: messageOf(error).replace(/\.$/, '') }
  } finally {
    db?.close()
  }
}

export function sqliteVersion(): string {
  const db = openSqlite(':memory:', {})
  try {
    return db.prepare('SELECT sqlite_version()').pluck().get() as string
  } finally {
    db.close()
  }
}
