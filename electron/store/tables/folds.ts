import { InputError } from '#shared/errors'
import type { PlannedFold, Status } from '#shared/runs/run'
import type { PruningThreshold, FoldResult } from '#shared/api/trainer'
import type { BlendSoFar } from '#shared/members/results'
import type { Db } from '../database'
import { parseStored } from '../refusals'
import { IS_ACTIVE, readSummary } from './runs'

/** Of imported predictions, only the scores are known. */
export type StoredResult = Pick<FoldResult, 'scores'> &
  Partial<FoldResult> & {
    /** What it took, once its fold has gone on from there. */
    seconds?: number
  }

export interface StoredFold extends PlannedFold {
  index: number
  status: Status
  steps: number
  seconds: number
  error: string | null
  result: StoredResult | null
  /** A newer result, which waits until it can take the place of `result`. */
  pending: StoredResult | null
  /** Of a blend that has not finished. */
  soFar: BlendSoFar | null
}

type FoldRow = Pick<StoredFold, 'index' | 'status' | 'steps' | 'seconds' | 'error'> & {
  plan: string
  result: string | null
  pending: string | null
  soFar: string | null
}

export function insertFolds(db: Db, run: string, plans: readonly PlannedFold[]): void {
  plans.forEach((plan, index) => {
    db.run(
      `INSERT INTO fold (run, position, status, plan) VALUES (?, ?, 'queued', ?)`,
      run,
      index,
      JSON.stringify(plan),
    )
  })
}

const SELECT =
  'SELECT position AS "index", status, steps, seconds, error, plan, result, pending, so_far AS soFar FROM fold WHERE run = ?'

const toFold = (run: string, { index, plan, result, pending, soFar, ...state }: FoldRow): StoredFold => ({
  index,
  ...parseStored<PlannedFold>(run, plan, 'sizes'),
  ...state,
  result: parseStored(run, result ?? 'null', 'scores'),
  pending: parseStored(run, pending ?? 'null', 'scores'),
  soFar: parseStored(run, soFar ?? 'null', 'members'),
})

export const readFolds = (db: Db, run: string): StoredFold[] =>
  db.all<FoldRow>(`${SELECT} ORDER BY position`, run).map((row) => toFold(run, row))

export function readFold(db: Db, run: string, index: number): StoredFold {
  const { foldCount } = readSummary(db, run)
  if (index >= foldCount) {
    throw new InputError(`Run ${run} has no fold ${index}. Its folds are numbered from 0 to ${foldCount - 1}.`)
  }
  return toFold(run, db.all<FoldRow>(`${SELECT} AND position = ?`, run, index)[0])
}

export interface FoldState {
  status: Status
  error?: string
  result?: StoredResult
}

/** A result that the fold has stays, unless another is given. One that was waiting is dropped. */
export function saveFoldState(db: Db, run: string, index: number, { status, error, result }: FoldState): void {
  const which = 'WHERE run = ? AND position = ?'
  db.run(`UPDATE fold SET status = ?, error = ?, pending = NULL ${which}`, status, error ?? null, run, index)
  if (result) db.run(`UPDATE fold SET result = ? ${which}`, JSON.stringify(result), run, index)
}

export function finishFold(db: Db, run: string, index: number, pending: StoredResult): void {
  const sql = `UPDATE fold SET status = 'finished', error = NULL, so_far = NULL, pending = ? WHERE run = ? AND position = ?`
  db.run(sql, JSON.stringify(pending), run, index)
}

export function promotePending(db: Db, run: string): void {
  db.run('UPDATE fold SET result = pending, pending = NULL WHERE run = ? AND pending IS NOT NULL', run)
}

export function saveFoldProgress(
  db: Db,
  run: string,
  { index, steps, seconds }: Pick<StoredFold, 'index' | 'steps' | 'seconds'>,
): void {
  db.run('UPDATE fold SET steps = ?, seconds = ? WHERE run = ? AND position = ?', steps, seconds, run, index)
}

export function saveSoFar(db: Db, run: string, index: number, soFar: BlendSoFar | null): void {
  db.run('UPDATE fold SET so_far = ? WHERE run = ? AND position = ?', soFar && JSON.stringify(soFar), run, index)
}

export function endActiveFolds(db: Db, run: string, status: Status): void {
  db.run(`UPDATE fold SET status = ? WHERE run = ? AND ${IS_ACTIVE}`, status, run)
}

export function saveBestStep(db: Db, run: string, index: number, step: number | null): void {
  db.run('UPDATE fold SET best_step = ? WHERE run = ? AND position = ?', step, run, index)
}

export function requeueFold(db: Db, run: string, index: number, totalSteps: number): void {
  db.run(
    `UPDATE fold SET result = json_insert(result, '$.seconds', seconds) WHERE run = ? AND position = ? AND result IS NOT NULL`,
    run,
    index,
  )
  saveFoldState(db, run, index, { status: 'queued' })
  // One is left if the service died just as the fold ended.
  saveSubmission(db, run, index, null)
  db.run(
    `UPDATE fold SET plan = json_set(plan, '$.totalSteps', CAST(? AS INTEGER)) WHERE run = ? AND position = ?`,
    totalSteps,
    run,
    index,
  )
}

export function readPruningThreshold(db: Db, run: string, index: number): PruningThreshold | null {
  const [{ bar }] = db.all<{ bar: string | null }>('SELECT bar FROM fold WHERE run = ? AND position = ?', run, index)
  return parseStored(run, bar ?? 'null', 'marks')
}

export function savePruningThreshold(db: Db, run: string, index: number, threshold: PruningThreshold | null): void {
  db.run('UPDATE fold SET bar = ? WHERE run = ? AND position = ?', JSON.stringify(threshold), run, index)
}

/** While Slurm has a fold: the job's name, and how far its reports have been recorded. */
export interface Submission {
  name: string
  cursor: { attempt: number; offset: number }
  /** When the last of them was made. */
  at?: number
  /** It has got further than the checkpoint that it was submitted with. */
  hasSaved?: boolean
  /** Slurm has answered that it took the job. */
  isTaken?: boolean
  /** The trainer's last start was ended from outside, and not by pre-emption. */
  wasDismissed?: boolean
  /** When Slurm first had it as over. Stored, since no short command lives for as long as a network disk may lag. */
  overSince?: number
  /** When it was told to stop. */
  stopAskedAt?: number
  /** Why Slurm has it waiting, as last logged. */
  reason?: string
}

export function readSubmission(db: Db, run: string, index: number): Submission | null {
  const sql = 'SELECT submission FROM fold WHERE run = ? AND position = ?'
  return parseStored(run, db.all<{ submission: string | null }>(sql, run, index)[0].submission ?? 'null', 'name')
}

export function saveSubmission(db: Db, run: string, index: number, submission: Submission | null): void {
  db.run('UPDATE fold SET submission = ? WHERE run = ? AND position = ?', JSON.stringify(submission), run, index)
}
