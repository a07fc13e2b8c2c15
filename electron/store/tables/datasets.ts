import type { DatasetEntry, DatasetInfo, Origins } from '#shared/samples/dataset'
import { InputError } from '#shared/errors'
import { bytesOf } from '../../files/disk'
import { wholeJson, type Db } from '../database'

interface DatasetRow {
  id: number
  info: string
}

const inSource = (key: string): string => `${wholeJson('source')} ->> '$.${key}'`

/** Read for one run's sake: filtered, aligned, or by another dataset's conventions. */
const IS_DERIVED = `(coalesce(${['filter', 'aligned', 'like'].map(inSource).join(', ')}) IS NOT NULL)`

const toEntry = ({ id, info }: DatasetRow): DatasetEntry => ({ id, ...(JSON.parse(info) as DatasetInfo) })

/** `source` identifies a path with its reading options; `stamp` changes when its files do. */
export const findDataset = (db: Db, source: string, stamp: string): DatasetEntry | undefined =>
  db
    .all<DatasetRow>(
      'SELECT id, info FROM dataset JOIN origins ON dataset = id WHERE source = ? AND stamp = ? AND json_valid(info)',
      source,
      stamp,
    )
    .map(toEntry)
    .at(0)

/** How long an entry that is not listed is certain to stay: for a glance, and for work such as the start of a sweep. */
export const NEEDED_MS = { glance: 10_000, work: 24 * 3_600_000 }
/** After that, the latest few ways of reading each path stay a while longer, for the Start that may follow. */
const SPARE = { perPath: 3, ms: 3_600_000 }

/** A new entry is not listed. One that was listed stays so. */
export function saveDataset(
  db: Db,
  source: string,
  stamp: string,
  info: DatasetInfo,
  { names, relations }: Origins,
): DatasetEntry {
  const rows = db.all<DatasetRow>(
    `INSERT INTO dataset (source, stamp, fingerprint, info, needed_until) VALUES (?, ?, ?, ?, ?)
     ON CONFLICT (source) DO UPDATE SET stamp = excluded.stamp, fingerprint = excluded.fingerprint, info = excluded.info,
       needed_until = max(needed_until, excluded.needed_until)
     RETURNING id, info`,
    ...[source, stamp, info.fingerprint, JSON.stringify(info), Date.now() + NEEDED_MS.glance],
  )
  db.run('INSERT OR REPLACE INTO origins VALUES (?, ?, ?)', rows[0].id, bytesOf(relations), names)
  return toEntry(rows[0])
}

/** Writes only if half of that time is missing, since every write has the window ask for its lists again. */
export function keepDataset(db: Db, id: number, milliseconds: number): void {
  const now = Date.now()
  const due = db.all('SELECT 1 FROM dataset WHERE id = ? AND needed_until < ?', id, now + milliseconds / 2)
  if (due.length === 0) return
  db.run('UPDATE dataset SET needed_until = max(needed_until, ?) WHERE id = ?', now + milliseconds, id)
}

export function addToList(db: Db, id: number): void {
  db.run('UPDATE dataset SET needed_until = NULL WHERE id = ?', id)
}

function readOrigins<Value>(db: Db, id: number, column: 'relations' | 'names'): Value {
  const row = db.all<{ value: Value }>(`SELECT ${column} AS value FROM origins WHERE dataset = ?`, id).at(0)
  if (!row) throw new InputError('The dataset was removed from the workspace meanwhile. Try again.')
  return row.value
}

/** Copied, since a blob need not be aligned. */
export const readRelations = (db: Db, id: number): Float64Array =>
  new Float64Array(new Uint8Array(readOrigins<Buffer>(db, id, 'relations')).buffer)

export const readOriginNames = (db: Db, id: number): string => readOrigins<string>(db, id, 'names')

export const readStoredOrigins = (db: Db, id: number): Origins => ({
  names: readOriginNames(db, id),
  relations: readRelations(db, id),
})

/** The fingerprint of the copy that an aligned one was made from. */
export const findUnaligned = (db: Db, fingerprint: string): string | undefined =>
  db
    .all<{ unaligned: string | null }>(
      `SELECT ${inSource('unaligned')} AS unaligned FROM dataset WHERE fingerprint = ?`,
      fingerprint,
    )
    .at(0)?.unaligned ?? undefined

const OF_FILES = `SELECT id, info FROM dataset WHERE json_valid(info) AND NOT ${IS_DERIVED}`

export const listDatasets = (db: Db): DatasetEntry[] =>
  db.all<DatasetRow>(`${OF_FILES} AND needed_until IS NULL ORDER BY id DESC`).map(toEntry)

/** Listed or not. */
export const findByFingerprint = (db: Db, fingerprint: string): DatasetEntry | undefined =>
  db.all<DatasetRow>(`${OF_FILES} AND fingerprint = ? ORDER BY id DESC LIMIT 1`, fingerprint).map(toEntry).at(0)

export function readDataset(db: Db, id: number): DatasetEntry {
  const row = db.all<DatasetRow>('SELECT id, info FROM dataset WHERE id = ?', id).at(0)
  if (!row) throw new InputError(`There is no dataset ${id} in this workspace.`)
  return toEntry(row)
}

export function deleteDataset(db: Db, id: number): void {
  db.run('DELETE FROM dataset WHERE id = ?', id)
}

const OF_RUNS = `SELECT data_fingerprint FROM run_record UNION SELECT test_fingerprint FROM run_record
  UNION SELECT ${wholeJson('record')} ->> '$.target.fingerprint' FROM run_record WHERE instr(record, '"target":{')`

/** From now on a derived copy stays for as long as a run uses it, and no longer. */
export function leaveToRuns(db: Db, fingerprint: string): void {
  db.run(`UPDATE dataset SET needed_until = NULL WHERE fingerprint = ? AND ${IS_DERIVED}`, fingerprint)
}

/** Derived datasets are not listed, so nobody could remove them. One that has had no run yet may be about to. */
export function deleteUnusedFiltered(db: Db): void {
  db.run(
    `DELETE FROM dataset WHERE ${IS_DERIVED} AND needed_until IS NULL AND (fingerprint IN (${OF_RUNS})) IS NOT TRUE`,
  )
}

/** The entries that are not listed, that no run uses, and that nothing is likely to ask for again. */
export function staleDatasets(db: Db): number[] {
  const now = Date.now()
  const sql = `SELECT id FROM (
      SELECT id, needed_until, row_number() OVER (PARTITION BY ${inSource('path')} ORDER BY needed_until DESC, id DESC) AS place
      FROM dataset WHERE needed_until IS NOT NULL AND (fingerprint IN (${OF_RUNS})) IS NOT TRUE
    ) WHERE needed_until < iif(place > ?, ?, ?)`
  return db.all<{ id: number }>(sql, SPARE.perPath, now, now - SPARE.ms).map(({ id }) => id)
}

/** Before a copy is put in place. Only a folder that has been entered is ever removed. */
export function enterConverted(db: Db, fingerprint: string): void {
  db.run('INSERT OR IGNORE INTO converted VALUES (?)', fingerprint)
}

export const isEntered = (db: Db, fingerprint: string): boolean =>
  db.all('SELECT 1 FROM converted WHERE fingerprint = ?', fingerprint).length > 0

export function dropConverted(db: Db, fingerprint: string): void {
  db.run('DELETE FROM converted WHERE fingerprint = ?', fingerprint)
}

export function unusedCopies(db: Db): string[] {
  const sql = `SELECT fingerprint FROM converted EXCEPT SELECT * FROM (SELECT fingerprint FROM dataset UNION ${OF_RUNS})`
  return db.all<{ fingerprint: string }>(sql).map(({ fingerprint }) => fingerprint)
}
