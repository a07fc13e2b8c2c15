// The trash. A sweep lies there as one thing, made of the trials that went with it, and none of its trials is then outside.
import type { Parsed } from '#shared/api/contract'
import { InputError } from '#shared/errors'
import { listSome, plural, quote } from '#shared/format'
import { isActive, type RunSummary } from '#shared/runs/run'
import type { Trash, TrashEntry } from '#shared/runs/trash'
import type { Db } from '../database'
import { readSummary, SUMMARY_COLUMNS, toSummary, type SummaryRow } from './runs'
import { trialsOf } from './sweeps'

export interface Deletion {
  at: number
  isWithSweep: boolean
}

export function saveDeletion(db: Db, id: string, { at, isWithSweep }: Deletion): void {
  const sql = 'UPDATE run SET deleted_at = ?, deleted_with_sweep = ?, place = NULL WHERE id = ?'
  db.run(sql, at, Number(isWithSweep), id)
}

/** Undefined for a run that is not in the trash. */
export function deletionOf(db: Db, id: string): Deletion | undefined {
  const sql = 'SELECT deleted_at AS at, deleted_with_sweep AS flag FROM run WHERE id = ? AND deleted_at IS NOT NULL'
  const row = db.all<{ at: number; flag: number }>(sql, id).at(0)
  return row && { at: row.at, isWithSweep: row.flag === 1 }
}

/** It does not read the design, so that a sweep whose design is damaged can be deleted. */
const nameOfSweep = (db: Db, id: string | null): string | undefined =>
  db.all<{ name: string }>('SELECT name FROM sweep WHERE id = ?', id).at(0)?.name

function refuseActive(runs: readonly RunSummary[]): void {
  const active = runs.filter(({ status }) => isActive(status))
  if (active.length === 0) return
  if (runs.length === 1) throw new InputError(`Run ${runs[0].id} is ${runs[0].status}. Stop it before you delete it.`)
  const named = listSome(active.map(({ id, name, status }) => `${name} (${id}) is ${status}`))
  throw new InputError(`Nothing was deleted, since ${named}. Stop ${active.length === 1 ? 'it' : 'them'} first.`)
}

function runsMeantBy(db: Db, id: string): RunSummary[] {
  if (nameOfSweep(db, id) === undefined) return [readSummary(db, id)]
  const trials = trialsOf(db, id)
  if (trials.length === 0) throw new InputError(`Sweep ${id} is in the trash already.`)
  return trials
}

/** Of runs and sweeps. Several trials that are all that a sweep has go as that sweep. Call inside a transaction. */
export function moveToTrash(db: Db, ids: readonly string[]): void {
  const runs = new Map(ids.flatMap((id) => runsMeantBy(db, id)).map((run) => [run.id, run]))
  refuseActive([...runs.values()])
  const sweeps = new Set([...runs.values()].flatMap(({ sweep }) => sweep ?? []))
  const whole = [...sweeps].filter((sweep) => {
    const trials = trialsOf(db, sweep)
    return ids.includes(sweep) || (trials.length > 1 && trials.every(({ id }) => runs.has(id)))
  })
  const at = Date.now()
  for (const { id, sweep } of runs.values()) {
    saveDeletion(db, id, { at, isWithSweep: sweep !== null && whole.includes(sweep) })
  }
}

interface Trashed {
  id: string
  sweep: string | null
  isWithSweep: number
}

const trashedRuns = (db: Db, by: 'id' | 'sweep', id: string | null): Trashed[] =>
  db.all(`SELECT id, sweep, deleted_with_sweep AS isWithSweep FROM run WHERE ${by} = ? AND deleted_at IS NOT NULL`, id)

const goneWithSweep = (db: Db, sweep: string | null): Trashed[] =>
  trashedRuns(db, 'sweep', sweep).filter(({ isWithSweep }) => isWithSweep)

function runsToRestore(db: Db, id: string): Trashed[] {
  if (nameOfSweep(db, id) === undefined) {
    const run = trashedRuns(db, 'id', id).at(0)
    if (!run) throw new InputError(`There is no run ${quote(id)} in the trash.`)
    return [run, ...goneWithSweep(db, run.sweep)]
  }
  const whole = goneWithSweep(db, id)
  if (whole.length > 0) return whole
  const single = trashedRuns(db, 'sweep', id)
  if (trialsOf(db, id).length === 0) return single
  const hint = ` It has ${plural(single.length, 'trial')} there, to be restored by id: ${listSome(single.map((run) => run.id))}.`
  throw new InputError(`Sweep ${id} is not in the trash.${single.length > 0 ? hint : ''}`)
}

/** Of runs and sweeps. A trial brings its sweep back with it. Call inside a transaction. */
export function restoreFromTrash(db: Db, ids: readonly string[]): void {
  for (const run of new Set(ids.flatMap((id) => runsToRestore(db, id).map((own) => own.id)))) {
    db.run('UPDATE run SET deleted_at = NULL, deleted_with_sweep = 0 WHERE id = ?', run)
  }
}

type Found = Pick<TrashEntry, 'id' | 'kind' | 'deletedAt'>

function describeEntry(db: Db, { id, kind, deletedAt }: Found): TrashEntry {
  if (kind === 'sweep') {
    const trials = goneWithSweep(db, id).map((run) => run.id)
    return { kind, id, name: nameOfSweep(db, id) ?? id, deletedAt, trials }
  }
  const run = toSummary(db.all<SummaryRow>(`SELECT ${SUMMARY_COLUMNS} FROM run WHERE id = ?`, id)[0])
  return { kind, id, name: run.name, deletedAt, run, sweepName: nameOfSweep(db, run.sweep) ?? null }
}

export function listTrash(db: Db, { ids, offset, limit }: Parsed<'listTrash'>): Trash {
  const isAsked = (column: string): string => `${column} IN (SELECT value FROM json_each(@ids))`
  return db.read(() => {
    const found = db.all<Found>(
      `SELECT entry AS id, kind, max(deleted_at) AS deletedAt FROM (
         SELECT id AS run, number, deleted_at, iif(deleted_with_sweep, sweep, id) AS entry,
           iif(deleted_with_sweep, 'sweep', 'run') AS kind FROM run WHERE deleted_at IS NOT NULL)
       GROUP BY entry HAVING @ids IS NULL OR max(${isAsked('entry')} OR ${isAsked('run')})
       ORDER BY deletedAt DESC, max(number) DESC`,
      { ids: ids ? JSON.stringify(ids) : null },
    )
    const sweeps = found.filter(({ kind }) => kind === 'sweep').length
    return {
      entries: found.slice(offset, offset + limit).map((entry) => describeEntry(db, entry)),
      counts: { run: found.length - sweeps, sweep: sweeps },
    }
  })
}

/** Returns the ids of the runs that are gone. */
export function deleteTrashed(db: Db): string[] {
  const gone = db.all<{ id: string }>('DELETE FROM run WHERE deleted_at IS NOT NULL RETURNING id')
  db.run('DELETE FROM sweep WHERE NOT EXISTS (SELECT 1 FROM run WHERE run.sweep = sweep.id)')
  return gone.map(({ id }) => id)
}
