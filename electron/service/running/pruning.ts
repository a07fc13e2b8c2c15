// What a trial of a sweep must reach to go on.
import { isNetwork } from '#shared/experiment/network'
import { marksFor } from '#shared/sweep/ranking'
import type { Db } from '../../store/database'
import { readPruningThreshold, readFold, savePruningThreshold, type StoredFold } from '../../store/tables/folds'
import { readRecord } from '../../store/tables/records'
import { readPoints } from '../../store/tables/series'
import { sweepOf, trialsOf } from '../../store/tables/sweeps'

/** Set when the fold first starts and never changed, so that a resumed fold ends where an unbroken one would. */
export function setPruningThreshold(db: Db, run: string, { index, totalSteps }: StoredFold): void {
  const sweep = sweepOf(db, run)
  if (!sweep || readPruningThreshold(db, run, index)) return
  const { metric, stopPoor } = sweep.design
  const rivals = (stopPoor && isNetwork(readRecord(db, run).settings) ? trialsOf(db, sweep.id) : [])
    .filter(({ finishedFolds }) => finishedFolds > 0)
    .map(({ id }) => ({ id, ...readFold(db, id, index) }))
    .filter(({ result }) => result)
    .map((rival) => ({
      ...rival,
      points: readPoints(db, { run: rival.id, series: `validation/${metric}`, fold: index }),
    }))
  savePruningThreshold(db, run, index, { metric, marks: marksFor(metric, totalSteps, rivals) })
}
