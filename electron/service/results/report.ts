import type { Parsed } from '#shared/api/contract'
import type { HandlersOf } from '#shared/api/transport'
import { keysOf } from '#shared/arrays'
import type { reportCalls } from '#shared/report/calls'
import { renderReport } from '#shared/report/formats'
import type { Markup } from '#shared/figures/markup'
import { titlerFor } from '#shared/report/tables/tables'
import { COMPARED_CURVES } from '#shared/runs/curves'
import { asScored, type AnyRun } from '#shared/runs/run'
import { MOST_COMPARED } from '#shared/scores/compare/comparison'
import { reportOf } from '#shared/tasks/reports'
import { findSweep } from '../../store/tables/sweeps'
import type { Workspace } from '../../store/workspace'
import type { ServiceContext } from '../context'
import { compareRuns } from './compare'
import { readCurves } from './curves'
import { openHeldOut, tableOf } from './predictions'
import { describeAnyRun } from './results'
import { describeSweep } from './sweeps'

const POINTS_ACROSS = 120
const MOST_RUNS_DRAWN = 3

function taskFiguresOf(workspace: Workspace, run: AnyRun, title: string): Markup[] {
  if (run.kind === 'logs' || !run.pooled) return []
  return reportOf(run.settings).figures?.(tableOf(openHeldOut(workspace, run.id)).rows, run.classes, title) ?? []
}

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
      taskFigures:
        format === 'html'
          ? runs
              .slice(0, MOST_RUNS_DRAWN)
              .flatMap((run) => taskFiguresOf(workspace, run, titlerFor(comparison)(run.id)))
          : [],
      leftOut: trials.flat().length + others.length - compared.length,
    }
    return renderReport(subject, format, table)
  })
}

export const reportHandlers = ({ workspace }: ServiceContext): HandlersOf<typeof reportCalls> => ({
  writeReport: (request) => writeReport(workspace, request),
})
