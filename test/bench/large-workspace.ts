// A synthetic workspace of 10,000 runs and 10 million points, written through the store.
import { planOf } from '#electron/service/planning/rerun'
import { insertFolds, readFolds, saveFoldProgress, saveFoldState } from '#electron/store/tables/folds'
import { insertRun, readRecord } from '#electron/store/tables/records'
import { annotateRun, savePast, saveSparkline, saveSummary } from '#electron/store/tables/runs'
import { appendPoints } from '#electron/store/tables/series'
import { Workspace } from '#electron/store/workspace'
import { mapValues, range } from '#shared/arrays'
import { METRICS } from '#shared/scores/metrics'
import { randomFor } from '#shared/random'
import { commandLine } from '../support/cli'
import { quick } from '../support/runs'

export const RUNS = 10_000
export const LONG_CURVE = 1_000_000
export const SPIKE_STEP = 700_001
const SHORT_CURVE = 901
const random = randomFor('large workspace')

export const pointsFrom = (first, count) =>
  range(count).map((index) => {
    const step = first + index
    return {
      step,
      seconds: step / 1000,
      value: step === SPIKE_STEP ? 20 : 1 / (1 + step / 5000) + 0.2 * random.uniform(),
    }
  })

/** A finished run of one fold, in the likeness of a real one. */
export function addRun(db, like, id, steps) {
  const { runtime, ...record } = readRecord(db, like)
  const [fold] = readFolds(db, like)
  const train = {
    ...record.settings.train,
    lr: 10 ** (-5 * random.uniform()),
    batch: 2 ** Math.floor(3 + 5 * random.uniform()),
  }
  insertRun(db, id, '', `run ${id}`, 1, {
    kind: 'trained',
    runtime,
    record: { ...record, settings: { ...record.settings, train } },
  })
  insertFolds(db, id, [{ ...planOf(fold), totalSteps: steps, sizes: { ...fold.sizes, train: steps * train.batch } }])
  saveFoldState(db, id, 0, fold)
  saveFoldProgress(db, id, { index: 0, steps, seconds: steps / 1000 })
  savePast(db, id, {
    status: 'finished',
    error: null,
    startedAt: Date.now(),
    endedAt: Date.now(),
    seconds: steps / 1000,
  })
  saveSummary(
    db,
    id,
    1,
    mapValues(METRICS, () => ({ mean: random.uniform(), sd: random.uniform() / 10 })),
  )
  saveSparkline(
    db,
    id,
    range(24).map((at) => Number((1 / (1 + at) + random.uniform() / 10).toPrecision(3))),
  )
  annotateRun(db, {
    id,
    tags: [`batch-${train.batch}`],
    notes: 'Synthetic, for the benchmark.',
    isStarred: random.uniform() < 0.1,
  })
}

export async function largeWorkspace() {
  const cli = commandLine()
  const { id: like } = await cli.train(quick(undefined, { split: { folds: 1 } }))
  const workspace = new Workspace(cli.home)
  const { db } = workspace
  for (const [id, steps] of [['long', LONG_CURVE], ...range(RUNS - 2).map((index) => [`r${index}`, SHORT_CURVE])]) {
    db.write(() => {
      addRun(db, like, id, steps)
      appendPoints(db, { run: id, series: 'step/loss', fold: 0 }, pointsFrom(1, steps))
    })
  }
  // These have no folders to be copied into.
  db.run('DELETE FROM uncopied')
  const [{ points }] = db.all('SELECT sum(count) AS points FROM series_chunk')
  workspace.close()
  return { home: cli.home, like, points }
}
