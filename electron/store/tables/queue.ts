// The order in which runs get the machine. A run keeps its place when the process that owns it ends, and loses it
// only by ending itself or being stopped.
import { InputError } from '#shared/errors'
import type { RunSummary } from '#shared/runs/run'
import { wholeJson, type Db } from '../database'
import { IS_ACTIVE, SUMMARY_COLUMNS, toSummary, type SummaryRow } from './runs'

export const isPaused = (db: Db): boolean => db.all('SELECT 1 FROM queue WHERE is_paused').length > 0

export function setPaused(db: Db, paused: boolean): void {
  db.run('UPDATE queue SET is_paused = ?', Number(paused))
}

/** At the end, unless it has a place already. */
export function joinQueue(db: Db, id: string): void {
  db.run(
    `UPDATE run SET place = 1 + (SELECT coalesce(max(place), 0) FROM run WHERE place IS NOT NULL)
     WHERE id = ? AND place IS NULL`,
    id,
  )
}

export function leaveQueue(db: Db, id: string): void {
  db.run('UPDATE run SET place = NULL WHERE id = ?', id)
}

export const queuedIds = (db: Db): string[] =>
  db.all<{ id: string }>('SELECT id FROM run WHERE place IS NOT NULL ORDER BY place').map(({ id }) => id)

export const queuedRuns = (db: Db): RunSummary[] =>
  db.all<SummaryRow>(`SELECT ${SUMMARY_COLUMNS} FROM run WHERE place IS NOT NULL ORDER BY place`).map(toSummary)

/** Puts the runs side by side, the first of them at `to`, from 0. Call inside a transaction. */
export function moveInQueue(db: Db, ids: readonly string[], to: number): void {
  const order = queuedIds(db)
  const moved = order.filter((id) => ids.includes(id))
  if (moved.length === 0) throw new InputError('That is not in the queue.')
  order
    .filter((id) => !ids.includes(id))
    .toSpliced(to, 0, ...moved)
    .forEach((id, place) => db.run('UPDATE run SET place = ? WHERE id = ?', place, id))
}

/** An active run that trains on its owner's own processor, with how many of its folds do so and how many wait to. */
export interface CpuRun {
  id: string
  owner: string
  parallel: number
  threads: number
  running: number
  waiting: number
}

export const cpuRunsOfOthers = (db: Db, self: string): CpuRun[] =>
  db.all(
    `SELECT id, owner, runtime ->> '$.parallel' AS parallel, runtime ->> '$.threads' AS threads,
       (SELECT count(*) FROM fold WHERE fold.run = id AND fold.status = 'running') AS running,
       (SELECT count(*) FROM fold WHERE fold.run = id AND fold.status = 'queued' AND run.status != 'stopping') AS waiting
     FROM run JOIN run_record ON run_record.run = id
     WHERE ${IS_ACTIVE} AND owner != ? AND ${wholeJson('settings')} ->> '$.runtime.on' IS NOT 'slurm'
       AND json_array_length(${wholeJson('runtime')}, '$.cards') = 0`,
    self,
  )
