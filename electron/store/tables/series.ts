// Series are kept as binary chunks, since a row a point is slow and SQLite would turn NaN into NULL.
import type { Point } from '#shared/runs/curves'
import { decodePoints, encodePoints, extremesOf, POINT_BYTES, PointView } from '../../files/points'
import type { Db } from '../database'

export interface SeriesKey {
  run: string
  series: string
  fold: number
}

const CHUNK_POINTS = 256
export const OF_SERIES = 'run = @run AND series = @series AND fold = @fold'

/** The points' steps must not fall, and must start above those already stored. */
export function appendPoints(db: Db, key: SeriesKey, added: readonly Point[]): void {
  const last = db
    .all<{ count: number; points: Buffer }>(
      `SELECT count, points FROM series_chunk WHERE ${OF_SERIES} ORDER BY first_step DESC LIMIT 1`,
      key,
    )
    .at(0)
  const points = last && last.count < CHUNK_POINTS ? [...decodePoints(last.points), ...added] : added
  for (let start = 0, end; start < points.length; start = end) {
    // An imported log may repeat a step, and chunks are told apart by their first.
    for (end = start + CHUNK_POINTS; points[end]?.step === points[end - 1]?.step && end < points.length;) end++
    const chunk = points.slice(start, end)
    db.run(
      `INSERT OR REPLACE INTO series_chunk (run, series, fold, first_step, last_step, count, extremes, points)
       VALUES (@run, @series, @fold, ?, ?, ?, ?, ?)`,
      ...[key, chunk[0].step, chunk[chunk.length - 1].step, chunk.length],
      ...[encodePoints(extremesOf(chunk, true)), encodePoints(chunk)],
    )
  }
}

/** Drops the points after `lastStep`. */
export function cutSeries(db: Db, key: SeriesKey, lastStep: number): void {
  const beyond = db.all<{ first: number; points: Buffer }>(
    `DELETE FROM series_chunk WHERE ${OF_SERIES} AND last_step > ? RETURNING first_step AS first, points`,
    key,
    lastStep,
  )
  const straddling = beyond.find(({ first }) => first <= lastStep)
  if (straddling) {
    appendPoints(
      db,
      key,
      decodePoints(straddling.points).filter(({ step }) => step <= lastStep),
    )
  }
}

/** The encoded points of the chunks that start from step `first` to step `last`. */
export function readEncoded(db: Db, key: SeriesKey, first = 0, last = Infinity): Buffer {
  const sql = `SELECT points FROM series_chunk WHERE ${OF_SERIES} AND first_step BETWEEN ? AND ? ORDER BY first_step`
  return Buffer.concat(db.all<{ points: Buffer }>(sql, key, first, last).map(({ points }) => points))
}

export const readPoints = (db: Db, key: SeriesKey): Point[] => decodePoints(readEncoded(db, key))

export const listSeries = (db: Db, run: string): (SeriesKey & { count: number })[] =>
  db.all(
    'SELECT run, series, fold, sum(count) AS count FROM series_chunk WHERE run = ? GROUP BY series, fold ORDER BY series, fold',
    run,
  )

/** As `appendPoints`, a piece at a time, so that a long series is never held as objects. */
export function appendEncoded(db: Db, key: SeriesKey, bytes: Buffer): void {
  const view = new PointView(bytes)
  for (let start = 0, end; start < view.length; start = end) {
    end = Math.min(view.length, start + 256 * CHUNK_POINTS)
    while (end < view.length && view.step(end) === view.step(end - 1)) end++
    appendPoints(db, key, decodePoints(bytes.subarray(start * POINT_BYTES, end * POINT_BYTES)))
  }
}
