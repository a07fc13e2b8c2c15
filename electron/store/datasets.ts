import type { DatasetEntry, DatasetInfo } from '#shared/dataset'
import { InputError } from '#shared/errors'
import type { Db } from './database'

interface DatasetRow {
  id: number
  info: string
}

const toEntry = ({ id, info }: DatasetRow): DatasetEntry => ({ id, ...(JSON.parse(info) as DatasetInfo) })

/** `source` identifies a path with its reading options; `stamp` changes when its files do. */
export const findDataset = (db: Db, source: string, stamp: string): DatasetEntry | undefined =>
  db.all<DatasetRow>('SELECT id, info FROM dataset WHERE source = ? AND stamp = ?', source, stamp).map(toEntry).at(0)

export function saveDataset(db: Db, source: string, stamp: string, info: DatasetInfo): DatasetEntry {
  const rows = db.all<DatasetRow>(
    `INSERT INTO dataset (source, stamp, fingerprint, info) VALUES (?, ?, ?, ?)
     ON CONFLICT (source) DO UPDATE SET stamp = excluded.stamp, fingerprint = excluded.fingerprint, info = excluded.info
     RETURNING id, info`,
    ...[source, stamp, info.fingerprint, JSON.stringify(info)],
  )
  return toEntry(rows[0])
}

export const listDatasets = (db: Db): DatasetEntry[] =>
  db.all<DatasetRow>(`SELECT id, info FROM dataset WHERE source ->> '$.filter' IS NULL ORDER BY id DESC`).map(toEntry)

export function readDataset(db: Db, id: number): DatasetEntry {
  const row = db.all<DatasetRow>('SELECT id, info FROM dataset WHERE id = ?', id).at(0)
  if (!row) throw new InputError(`There is no dataset ${id} in this workspace.`)
  return toEntry(row)
}

export function deleteDataset(db: Db, id: number): void {
  db.run('DELETE FROM dataset WHERE id = ?', id)
}

const OF_RUNS = `SELECT data_fingerprint FROM run_record UNION SELECT test_fingerprint FROM run_record
  UNION SELECT record ->> '$.target.fingerprint' FROM run_record JOIN run ON run = id WHERE settings ->> '$.task' = 'adapt'`

/** Filtered recordings are not listed, so nobody could remove them. */
export function deleteUnusedFiltered(db: Db): void {
  db.run(`DELETE FROM dataset WHERE source ->> '$.filter' IS NOT NULL AND (fingerprint IN (${OF_RUNS})) IS NOT TRUE`)
}

export function fingerprintsInUse(db: Db): Set<string | null> {
  const sql = `SELECT fingerprint FROM dataset UNION ${OF_RUNS}`
  return new Set(db.all<{ fingerprint: string | null }>(sql).map(({ fingerprint }) => fingerprint))
}
