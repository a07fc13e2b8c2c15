import type { Parsed } from '#shared/api/contract'
import { keysOf } from '#shared/arrays'
import { MOST_COMPARED } from '#shared/scores/compare/comparison'
import { COMPARED_CURVES } from '#shared/runs/curves'
import { renderReport } from '#shared/report/formats'
import { asScored } from '#shared/runs/run'
import { findSweep } from '../../store/tables/sweeps'
import type { Workspace } from '../../store/workspace'
import { compareRuns } from './compare'
import { readCurves } from './curves'
import { describeAnyRun } from './results'
import { describeSweep } from './sweeps'

const POINTS_ACROSS = 120

/** A sweep's id stands for its trials, or for as many of the best as there is room for. */
export function writeReport(
  workspace: Workspace,
  { ids, metric, margin, format, table }: Parsed<'writeReport'>,
): string {
  const { db } = workspace
  return db.read(() => {
    const named = [...new Set(ids)]
    const asked = named.filter((id) => findSweep(db, id)).map((id) => describeSweep(db, id))
    const others = named.filter((id) => !findSweep(db, id))
    const room = Math.floor((MOST_COMPARED - others.length) / Math.max(1, asked.length))
    const trials = asked.map((sweep) => sweep.trials.map(({ id }) => id).filter((id) => !others.includes(id)))
    const compared = [...trials.flatMap((own) => own.slice(0, room)), ...others]
    const comparison = compareRuns(workspace, {
      ids: compared,
      metric: metric ?? asked.at(0)?.design.metric,
      margin,
    })
    const runs = comparison.runs.map(({ id }) => asScored(describeAnyRun(db, id)))
    // A trial that is reported without its sweep would hide how many others were tried.
    const sweeps = [...new Set([...asked.map(({ id }) => id), ...runs.flatMap(({ sweep }) => sweep ?? [])])]
    const subject = {
      comparison,
      runs,
      curves: runs.map(({ id }) => readCurves(db, { id, series: keysOf(COMPARED_CURVES), width: POINTS_ACROSS })),
      sweeps: sweeps.map((id) => describeSweep(db, id)),
      leftOut: trials.flat().length + others.length - compared.length,
    }
    return renderReport(subject, format, table)
  })
}
