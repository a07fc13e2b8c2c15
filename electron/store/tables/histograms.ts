import type { WeightNorms, WeightSample } from '#shared/runs/diagnostics'
import type { Db } from '../database'

const MOST_READ = 120

export function saveHistograms(
  db: Db,
  run: string,
  fold: number,
  weights: Readonly<Record<string, WeightSample>>,
): void {
  for (const [weight, sample] of Object.entries(weights)) {
    db.run(
      'INSERT OR REPLACE INTO histogram (run, fold, step, weight, sample) VALUES (?, ?, ?, ?, ?)',
      run,
      fold,
      sample.step,
      weight,
      JSON.stringify(sample),
    )
  }
}

export function cutHistograms(db: Db, run: string, fold: number, lastStep: number): void {
  db.run('DELETE FROM histogram WHERE run = ? AND fold = ? AND step > ?', run, fold, lastStep)
}

/** Thinned evenly if there are many, always with the newest. */
export function readHistograms(db: Db, run: string, fold: number, weight: string): WeightSample[] {
  const steps = db.all<{ step: number }>(
    'SELECT DISTINCT step FROM histogram WHERE run = ? AND fold = ? ORDER BY step',
    run,
    fold,
  )
  const stride = Math.ceil(steps.length / MOST_READ)
  return steps
    .filter((_, index) => (steps.length - 1 - index) % stride === 0)
    .flatMap(({ step }) =>
      db.all<{ sample: string }>(
        'SELECT sample FROM histogram WHERE run = ? AND fold = ? AND step = ? AND weight = ?',
        run,
        fold,
        step,
        weight,
      ),
    )
    .map(({ sample }) => JSON.parse(sample) as WeightSample)
}

export const readNorms = (db: Db, run: string, fold: number): WeightNorms[] =>
  db.all(
    `SELECT weight, step, sample ->> '$.values.norm' AS norm, sample ->> '$.gradient.norm' AS gradientNorm FROM histogram
     WHERE run = @run AND fold = @fold AND step = (SELECT max(step) FROM histogram WHERE run = @run AND fold = @fold) ORDER BY rowid`,
    { run, fold },
  )

/** One fold's, each as a line of JSON. */
export const histogramLines = (db: Db, run: string, fold: number): string[] =>
  db
    .all<{ line: string }>(
      `SELECT json_object('fold', fold, 'weight', weight, 'sample', json(sample)) AS line FROM histogram
       WHERE run = ? AND fold = ? ORDER BY rowid`,
      run,
      fold,
    )
    .map(({ line }) => `${line}\n`)
