// A run's record in the database.
import { InputError } from '#shared/errors'
import type { AnyRecord, PredictionsRecord, RunRecord, Runtime } from '#shared/runs/record'
import type { RunKind } from '#shared/runs/run'
import type { Warning } from '#shared/samples/dataset'
import { leaksIn } from '#shared/samples/leaks'
import type { Pooled } from '#shared/scores/scores'
import { wholeJson, type Db } from '../database'
import { damagedRun, parseStored } from '../refusals'
import { addLogEntry } from './log'
import { found } from './runs'

export function insertRun(db: Db, id: string, owner: string, name: string, folds: number, made: AnyRecord): void {
  const scored = made.kind === 'logs' ? undefined : made.record
  const trained = made.kind === 'trained' ? made : undefined
  db.run(
    `INSERT INTO run (id, kind, name, status, owner, model, dataset, created_at, fold_count, parameters, settings, caveats)
     VALUES (?, ?, ?, 'queued', ?, ?, ?, ?, ?, ?, jsonb(?), ?)`,
    ...[id, made.kind, name, owner, trained?.record.settings.model.name ?? 'imported', scored?.data.name ?? ''],
    ...[Date.now(), folds, trained?.record.parameters ?? null, JSON.stringify(scored?.settings ?? {})],
    JSON.stringify({ leaks: leaksIn(made.record.warnings) }),
  )
  db.run(
    'INSERT INTO run_record (run, data_fingerprint, test_fingerprint, runtime, record) VALUES (?, ?, ?, ?, ?)',
    ...[id, scored?.data.fingerprint ?? '', scored?.test?.fingerprint ?? null],
    ...[JSON.stringify(trained?.runtime ?? null), JSON.stringify(made.record)],
  )
}

export function readAnyRecord(db: Db, id: string): AnyRecord {
  const sql = `SELECT kind, coalesce(record, '') AS record, coalesce(runtime, '') AS runtime
    FROM run LEFT JOIN run_record ON run = id WHERE id = ?`
  const rows = db.all<{ kind: RunKind; record: string; runtime: string }>(sql, id)
  const { kind, ...texts } = found(db, id, rows)
  const record = parseStored<Partial<RunRecord> | null>(id, texts.record, 'warnings')
  const runtime = parseStored<Runtime | null>(id, texts.runtime, 'backend')
  if (!Array.isArray(record?.warnings)) throw damagedRun(id)
  return (kind === 'trained' ? { kind, record, runtime } : { kind, record }) as AnyRecord
}

/** Refuses an imported run, so whatever needs a model is refused with it. */
export function readRecord(db: Db, id: string): RunRecord & { runtime: Runtime } {
  const stored = readAnyRecord(db, id)
  if (stored.kind !== 'trained') throw new InputError(`Run ${id} was imported, so Foldwise does not have its model.`)
  return { ...stored.record, runtime: stored.runtime }
}

export function readScoredRecord(db: Db, id: string): RunRecord | PredictionsRecord {
  const stored = readAnyRecord(db, id)
  if (stored.kind === 'logs') {
    throw new InputError(`Run ${id} is an imported log. It has curves, but no folds or predictions.`)
  }
  return stored.record
}

export function saveRecord(db: Db, id: string, record: RunRecord): void {
  db.run('UPDATE run_record SET record = ? WHERE run = ?', JSON.stringify(record), id)
  db.run('UPDATE run SET settings = jsonb(?) WHERE id = ?', JSON.stringify(record.settings), id)
}

export function savePooled(db: Db, id: string, pooled: Pooled | null): void {
  db.run(
    `UPDATE run_record SET record = json_set(record, '$.pooled', json(?)) WHERE run = ?`,
    JSON.stringify(pooled),
    id,
  )
}

export function dropScoredLimits(db: Db, id: string): void {
  const path = `'$.scoredLimits'`
  db.run(
    `UPDATE run_record SET record = json_remove(record, ${path}) WHERE run = ? AND record ->> ${path} IS NOT NULL`,
    id,
  )
}

export function saveRuntime(db: Db, id: string, runtime: Runtime): void {
  db.run('UPDATE run_record SET runtime = ? WHERE run = ?', JSON.stringify(runtime), id)
}

/** Also logs it. One that the run already has is not added again. */
export function addWarning(db: Db, id: string, warning: Warning): void {
  addLogEntry(db, id, null, 'warning', warning.message)
  if (readAnyRecord(db, id).record.warnings.some(({ message }) => message === warning.message)) return
  db.run(
    `UPDATE run_record SET record = json_insert(record, '$.warnings[#]', json(?)) WHERE run = ?`,
    JSON.stringify(warning),
    id,
  )
}

/** The newest, leaving out the trash. */
export const findRefit = (db: Db, stamp: string): string | undefined =>
  db
    .all<{ id: string }>(
      `SELECT id FROM run JOIN run_record ON run = id
       WHERE deleted_at IS NULL AND fold_count = 1 AND ${wholeJson('record')} ->> '$.refit.stamp' = ? ORDER BY number DESC LIMIT 1`,
      stamp,
    )
    .at(0)?.id

export const findMemberRun = (db: Db, stamp: string): string | undefined =>
  db
    .all<{ id: string }>(
      `SELECT id FROM run JOIN run_record ON run = id
       WHERE deleted_at IS NULL AND ${wholeJson('record')} ->> '$.memberOf.stamp' = ? ORDER BY number DESC LIMIT 1`,
      stamp,
    )
    .at(0)?.id

/** The trained runs of one model on the very same data, newest first, leaving out the trash. */
export const findRunsLike = (db: Db, id: string): string[] =>
  db
    .all<{ id: string }>(
      `SELECT id FROM run JOIN run_record ON run = id
       WHERE deleted_at IS NULL AND kind = 'trained' AND id != @id
         AND (model, fold_count, data_fingerprint, coalesce(test_fingerprint, '')) = (
           SELECT model, fold_count, data_fingerprint, coalesce(test_fingerprint, '')
           FROM run JOIN run_record ON run = id WHERE id = @id)
       ORDER BY number DESC`,
      { id },
    )
    .map((row) => row.id)
