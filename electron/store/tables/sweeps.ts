import type { Warning } from '#shared/samples/dataset'
import { InputError } from '#shared/errors'
import { quote } from '#shared/format'
import type { RunSummary } from '#shared/runs/run'
import type { Design } from '#shared/sweep/design'
import type { Db } from '../database'
import { SUMMARY_COLUMNS, toSummary, type SummaryRow } from './runs'

export interface StoredSweep {
  id: string
  name: string
  createdAt: number
  design: Design
  /** As it was made, whatever has been deleted since. */
  madeTrials: number
}

export function insertSweep(db: Db, { id, name, createdAt, design, madeTrials }: StoredSweep): void {
  const sql = 'INSERT INTO sweep (id, name, created_at, design, trials) VALUES (?, ?, ?, ?, ?)'
  db.run(sql, id, name, createdAt, JSON.stringify(design), madeTrials)
}

export function joinSweep(db: Db, id: string, trials: readonly string[]): void {
  for (const trial of trials) db.run('UPDATE run SET sweep = ? WHERE id = ?', id, trial)
}

export function findSweep(db: Db, id: string): StoredSweep | undefined {
  const sql = 'SELECT id, name, created_at AS createdAt, design, trials AS madeTrials FROM sweep WHERE id = ?'
  const row = db.all<Omit<StoredSweep, 'design'> & { design: string }>(sql, id).at(0)
  return row && { ...row, design: JSON.parse(row.design) as Design }
}

export function readSweep(db: Db, id: string): StoredSweep {
  const sweep = findSweep(db, id)
  if (!sweep) throw new InputError(`There is no sweep ${quote(id)} in this workspace.`)
  return sweep
}

export const sweepOf = (db: Db, run: string): StoredSweep | undefined =>
  db
    .all<{ sweep: string }>('SELECT sweep FROM run WHERE id = ? AND sweep IS NOT NULL', run)
    .map(({ sweep }) => readSweep(db, sweep))
    .at(0)

/** In the order that they were made, without those in the trash. */
export const trialsOf = (db: Db, sweep: string): RunSummary[] =>
  db
    .all<SummaryRow>(`SELECT ${SUMMARY_COLUMNS} FROM run WHERE sweep = ? AND deleted_at IS NULL ORDER BY number`, sweep)
    .map(toSummary)

/** Newest first, without those whose trials are all in the trash. */
export const sweepIds = (db: Db): string[] =>
  db
    .all<{ id: string }>(
      `SELECT id FROM sweep WHERE json_valid(design) AND EXISTS (SELECT 1 FROM run WHERE run.sweep = sweep.id AND deleted_at IS NULL)
       ORDER BY rowid DESC`,
    )
    .map(({ id }) => id)

/** For a copy of a trial that will be seen without its sweep. */
export function warningsAsTrial(db: Db, run: string): Warning[] {
  const sweep = sweepOf(db, run)
  if (!sweep) return []
  const message = `This was one of ${sweep.madeTrials} trials of the sweep ${quote(sweep.name)} (${sweep.id}). If it was picked for its score, that score is optimistic; the sweep's own is not.`
  return [{ code: 'from-sweep', message }]
}
