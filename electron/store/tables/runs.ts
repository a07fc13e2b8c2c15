// A run's row: its state, and what the list of runs shows.
import type { Parsed } from '#shared/api/contract'
import { InputError } from '#shared/errors'
import { quote } from '#shared/format'
import { damagedEntry } from '#shared/runs/describe'
import { MOST_TAGS, type TagChange } from '#shared/runs/history'
import { ACTIVE_STATUSES, isActive, type Caveats, type RunSummary, type Status } from '#shared/runs/run'
import type { TimeLeft } from '#shared/scheduling/time-left'
import type { Summary } from '#shared/scores/metrics'
import type { ByUnit } from '#shared/scores/unit-scores'
import { wholeJson, type Db } from '../database'
import { damagedRun } from '../refusals'

export const IS_ACTIVE = `status IN (${ACTIVE_STATUSES.map((status) => `'${status}'`).join()})`

export const IS_HELD = `(place IS NOT NULL AND NOT ${IS_ACTIVE})`

export const SUMMARY_COLUMNS = `id, kind, name, status, ${IS_HELD} AS isHeld, model, dataset, tags, notes, starred AS isStarred, sweep,
  created_at AS createdAt, started_at AS startedAt, ended_at AS endedAt, seconds, progress, time_left AS timeLeft,
  fold_count AS foldCount, finished_folds AS finishedFolds, summary, sparkline, error, caveats`

/** What takes all the folds' predictions together. */
export type Judgement = Caveats & ByUnit

export type SummaryRow = Omit<
  RunSummary,
  'tags' | 'isHeld' | 'isStarred' | 'timeLeft' | 'summary' | 'sparkline' | keyof Judgement
> &
  Record<'tags' | 'summary' | 'sparkline', string> &
  Record<'timeLeft' | 'caveats', string | null> &
  Record<'isHeld' | 'isStarred', number>

const parsedOr = (text: string): unknown => {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

const isObject = (value: unknown): value is object => typeof value === 'object' && value !== null

/** They follow from the rest of the run, which is no less whole without them. */
function withCaveats({ caveats, ...row }: SummaryRow): Omit<SummaryRow, 'caveats'> & Judgement {
  const stored = { ...(parsedOr(caveats ?? '') as Partial<Judgement> | undefined) }
  return {
    ...row,
    chance: stored.chance ?? {},
    beatsChance: stored.beatsChance ?? null,
    leaks: Array.isArray(stored.leaks) ? stored.leaks : [],
    bySubject: stored.bySubject ?? null,
    byRecording: stored.byRecording ?? null,
  }
}

const flagsOf = (row: SummaryRow): Record<'isHeld' | 'isStarred', boolean> => ({
  isHeld: row.isHeld === 1,
  isStarred: row.isStarred === 1,
})

/** Undefined if the row is damaged. */
function parseSummary(row: SummaryRow): RunSummary | undefined {
  const [tags, timeLeft, summary, sparkline] = [row.tags, row.timeLeft ?? 'null', row.summary, row.sparkline].map(
    parsedOr,
  )
  if (!Array.isArray(tags) || !Array.isArray(sparkline) || !isObject(summary) || timeLeft === undefined) {
    return undefined
  }
  return {
    ...withCaveats(row),
    ...flagsOf(row),
    tags: tags as string[],
    timeLeft: timeLeft as TimeLeft | null,
    summary,
    sparkline: sparkline as number[],
  }
}

/** A damaged row is listed as a run that failed, so that the others can be listed, and it can be deleted. */
export const toSummary = (row: SummaryRow): RunSummary =>
  parseSummary(row) ?? {
    ...withCaveats(row),
    ...flagsOf(row),
    ...{ tags: [], timeLeft: null, summary: {}, sparkline: [] },
    status: isActive(row.status) ? row.status : 'failed',
    error: damagedEntry(row.id),
  }

export function found<Row>(db: Db, id: string, rows: readonly Row[]): Row {
  if (rows.length > 0) return rows[0]
  throw new InputError(
    isTaken(db, id)
      ? `${id} is a sweep, not a run. Name one of its trials; "show ${id}" lists them.`
      : `There is no run ${quote(id)} in this workspace.`,
  )
}

function readRow(db: Db, id: string): { row: SummaryRow; isInTrash: boolean } {
  const sql = `SELECT ${SUMMARY_COLUMNS}, deleted_at AS deletedAt FROM run WHERE id = ?`
  const { deletedAt, ...row } = found(db, id, db.all<SummaryRow & { deletedAt: number | null }>(sql, id))
  return { row, isInTrash: deletedAt !== null }
}

const inTrash = (id: string): InputError => new InputError(`Run ${id} is in the trash. Restore it first.`)

/** Refuses a run that is in the trash. */
export function readSummary(db: Db, id: string): RunSummary {
  const { row, isInTrash } = readRow(db, id)
  if (isInTrash) throw inTrash(id)
  return toSummary(row)
}

/** Refuses both a run that is in the trash and a damaged row. */
export function readSoundSummary(db: Db, id: string): RunSummary {
  const { isInTrash, ...summary } = readWholeSummary(db, id)
  if (isInTrash) throw inTrash(id)
  return summary
}

/** Refuses a damaged row instead. */
export function readWholeSummary(db: Db, id: string): RunSummary & { isInTrash: boolean } {
  const { row, isInTrash } = readRow(db, id)
  const summary = parseSummary(row)
  if (!summary) throw damagedRun(id)
  return { ...summary, isInTrash }
}

/** Whether a run, in the trash or not, or a sweep has this id. */
export const isTaken = (db: Db, id: string): boolean =>
  db.all('SELECT 1 FROM run WHERE id = @id UNION ALL SELECT 1 FROM sweep WHERE id = @id', { id }).length > 0

export const activeRuns = (db: Db): { id: string; owner: string; status: Status; place: string | null }[] =>
  db.all(`SELECT id, owner, status, ${wholeJson('settings')} ->> '$.runtime.on' AS place FROM run WHERE ${IS_ACTIVE}`)

export function markRunning(db: Db, id: string, at = Date.now()): void {
  db.run(
    `UPDATE run SET status = 'running', started_at = coalesce(started_at, ?) WHERE id = ? AND status = 'queued'`,
    at,
    id,
  )
}

/** For a run whose folds a pause has put back in the queue. */
export function markQueued(db: Db, id: string): void {
  db.run(`UPDATE run SET status = 'queued' WHERE id = ? AND status = 'running'`, id)
}

/** The status is the request: whichever process owns the run acts on it. */
export function requestStop(db: Db, id: string): void {
  db.run(`UPDATE run SET status = 'stopping' WHERE id = ? AND ${IS_ACTIVE}`, id)
}

export function markEnded(db: Db, id: string, status: Status, error: string | null, at = Date.now()): void {
  db.run(
    `UPDATE run SET status = ?, error = ?, ended_at = ?, time_left = NULL WHERE id = ? AND ${IS_ACTIVE}`,
    status,
    error,
    at,
    id,
  )
}

/** No estimate is not written over no estimate, since every write has the window ask again. */
export function saveTimeLeft(db: Db, id: string, timeLeft: TimeLeft | null): void {
  const text = JSON.stringify(timeLeft)
  db.run(`UPDATE run SET time_left = ? WHERE id = ? AND (? != 'null' OR time_left IS NOT 'null')`, text, id, text)
}

export function saveProgress(db: Db, id: string, progress: number, moreSeconds: number): void {
  db.run('UPDATE run SET progress = ?, seconds = seconds + ? WHERE id = ?', progress, moreSeconds, id)
}

export function claimRun(db: Db, id: string, owner: string): void {
  db.run(`UPDATE run SET status = 'queued', owner = ?, error = NULL, ended_at = NULL WHERE id = ?`, owner, id)
}

export function setOwner(db: Db, id: string, owner: string): void {
  db.run('UPDATE run SET owner = ? WHERE id = ?', owner, id)
}

export function saveSparkline(db: Db, id: string, values: readonly number[]): void {
  db.run('UPDATE run SET sparkline = ? WHERE id = ?', JSON.stringify(values), id)
}

export function saveSummary(db: Db, id: string, finishedFolds: number, summary: Summary): void {
  db.run('UPDATE run SET finished_folds = ?, summary = ? WHERE id = ?', finishedFolds, JSON.stringify(summary), id)
}

export function saveCaveats(db: Db, id: string, caveats: Partial<Judgement>): void {
  db.run('UPDATE run SET caveats = ? WHERE id = ?', JSON.stringify(caveats), id)
}

/** Those that an earlier release made. The newest first. */
export const runsWithoutCaveats = (db: Db, limit: number): string[] =>
  db
    .all<{ id: string }>(
      'SELECT id FROM run WHERE caveats IS NULL AND deleted_at IS NULL ORDER BY number DESC LIMIT ?',
      limit,
    )
    .map(({ id }) => id)

export function annotateRun(db: Db, { id, name, tags, notes, notesBefore, isStarred }: Parsed<'annotateRun'>): void {
  const stored = readSummary(db, id).notes
  if (notesBefore !== undefined && stored !== notesBefore && stored !== notes) {
    throw new InputError('The notes have been changed elsewhere meanwhile.')
  }
  db.run(
    `UPDATE run SET name = coalesce(?, name), tags = coalesce(?, tags), notes = coalesce(?, notes),
       starred = coalesce(?, starred) WHERE id = ?`,
    ...[name ?? null, tags ? JSON.stringify([...new Set(tags)]) : null, notes ?? null],
    ...[isStarred === undefined ? null : Number(isStarred), id],
  )
}

/** Returns what it really changed, so that the opposite undoes it. Call inside a transaction. */
export function changeTags(db: Db, { id, add, remove }: TagChange): TagChange {
  const { name, tags: before } = readSummary(db, id)
  const tags = [...new Set([...before, ...add])].filter((tag) => !remove.includes(tag))
  if (tags.length > MOST_TAGS) {
    throw new InputError(
      `No tag was changed, since a run may have up to ${MOST_TAGS}, and ${name} (${id}) would have ${tags.length}.`,
    )
  }
  annotateRun(db, { id, tags })
  return { id, add: tags.filter((tag) => !before.includes(tag)), remove: before.filter((tag) => !tags.includes(tag)) }
}

/** Its place in the list of runs. */
export const numberOf = (db: Db, id: string): number =>
  db.all<{ number: number }>('SELECT number FROM run WHERE id = ?', id)[0].number

/** Unless another run has that place in the list. */
export function renumber(db: Db, id: string, number: number): void {
  db.run('UPDATE OR IGNORE run SET number = ? WHERE id = ?', number, id)
}

/** Leaves its files. */
export function deleteRows(db: Db, id: string): void {
  db.run('DELETE FROM run WHERE id = ?', id)
}

export type Past = Pick<RunSummary, 'status' | 'error' | 'startedAt' | 'endedAt' | 'seconds'> &
  Partial<Pick<RunSummary, 'createdAt'>>

/** For a run that has been run elsewhere. */
export function savePast(db: Db, id: string, { status, error, createdAt, startedAt, endedAt, seconds }: Past): void {
  db.run(
    `UPDATE run SET status = ?, error = ?, created_at = coalesce(?, created_at), started_at = ?, ended_at = ?, seconds = ?,
       progress = 1 WHERE id = ?`,
    ...[status, error, createdAt ?? null, startedAt, endedAt, seconds, id],
  )
}
