// Gathers all that a report says from the workspace.
import { keysOf } from '#shared/arrays'
import { lookUp } from '#shared/errors'
import type { ReportRequest } from '#shared/report/calls'
import { censusOf, type Census } from '#shared/report/census'
import { MOST_DETAILED, titlerFor, type Contents, type Details } from '#shared/report/contents'
import { COMPARED_CURVES } from '#shared/runs/curves'
import { asScored, samplesKeyOf, type AnyRun } from '#shared/runs/run'
import { MOST_COMPARED } from '#shared/scores/compare/comparison'
import { mergeClasses, type Merge } from '#shared/tasks/classify/analysis'
import { hasClasses } from '#shared/tasks/index'
import { reportOf } from '#shared/tasks/reports'
import { VERSION } from '../../runtime/version'
import { readScoredRecord } from '../../store/tables/records'
import { findSweep } from '../../store/tables/sweeps'
import type { Workspace } from '../../store/workspace'
import { readExplanation } from '../explain/kept'
import { compareRuns } from '../results/compare'
import { readCurves } from '../results/curves'
import { analyse } from '../results/handlers'
import { samplesOfRun, tableOf } from '../results/predictions'
import { describeRescored, isRescored, openRescored } from '../results/rescoring'
import { describeAnyRun } from '../results/results'
import { describeSweep } from '../results/sweeps'
import { readLearningCurve, readPermutation } from '../retraining/findings'

const POINTS_ACROSS = 120

function describe(workspace: Workspace, id: string, request: ReportRequest): AnyRun {
  const run = asScored(describeAnyRun(workspace.db, id))
  if (run.kind === 'logs' || !run.pooled || !isRescored(request)) return run
  return describeRescored(run, openRescored(workspace, run.id, request))
}

/** Runs of the same samples and outputs get the very same census. */
function censusTaker(workspace: Workspace, merge: Merge): (run: AnyRun) => Details['census'] {
  const taken = new Map<string, Census>()
  function take(id: string, part: 'data' | 'test'): Census {
    const record = readScoredRecord(workspace.db, id)
    const { settings, classes } = record
    const dataset = record[part] ?? record.data
    const key = JSON.stringify([part, samplesKeyOf(dataset), dataset.targetsSha256, classes])
    if (!taken.has(key)) {
      const { labelling, groupNames } = samplesOfRun(workspace, id, record, part)
      const merged = hasClasses(settings) && Object.keys(merge).length > 0 ? mergeClasses(classes, merge) : undefined
      const labels = merged ? labelling.labels.map((label) => merged.codes[label]) : labelling.labels
      const names = { outputs: merged?.names ?? classes, subjects: groupNames }
      taken.set(
        key,
        censusOf({ ...labelling, labels, areGroupsFiles: dataset.areGroupsFiles }, names, reportOf(settings).count),
      )
    }
    return lookUp(taken, key)
  }
  return (run) =>
    run.kind === 'logs' ? {} : { data: take(run.id, 'data'), ...(run.test && { test: take(run.id, 'test') }) }
}

function detailsOf(
  workspace: Workspace,
  run: AnyRun,
  request: ReportRequest,
  title: string,
): Pick<Details, 'analysis' | 'taskFigures'> | undefined {
  if (run.kind === 'logs' || !run.pooled) return undefined
  const heldOut = openRescored(workspace, run.id, request)
  return {
    analysis: analyse(workspace, run.id, heldOut),
    taskFigures: reportOf(run.settings).figures?.(tableOf(heldOut).rows, run.classes, `“${title}”`) ?? [],
  }
}

/** A sweep's id stands for its trials, or for as many of the best as there is room for. */
function gather(workspace: Workspace, request: ReportRequest): Contents {
  const { db } = workspace
  const { merge, positive, margin } = request
  const named = [...new Set(request.ids)]
  const asked = named.filter((id) => findSweep(db, id)).map((id) => describeSweep(db, id))
  const others = named.filter((id) => !findSweep(db, id))
  const room = Math.floor((MOST_COMPARED - others.length) / Math.max(1, asked.length))
  const trials = asked.map((sweep) => sweep.trials.map(({ id }) => id).filter((id) => !others.includes(id)))
  const ids = [...trials.flatMap((own) => own.slice(0, room)), ...others]
  const described = ids.map((id) => describe(workspace, id, request))

  // A sweep's own score is by fold, so its trials' are too.
  const ofRuns = described.every(({ bySubject }) => bySubject?.leads) ? 'subject' : undefined
  const by = request.by ?? (asked.length > 0 ? 'fold' : ofRuns)
  const leading = new Set(described.map(({ bySubject }) => (by === 'subject' ? bySubject?.metric : undefined)))
  const metric = request.metric ?? asked.at(0)?.design.metric ?? (leading.size === 1 ? [...leading][0] : undefined)
  const comparison = compareRuns(workspace, { ids, metric, margin, by, merge, positive })
  const byId = new Map(described.map((run) => [run.id, run]))
  const takeCensus = censusTaker(workspace, merge)
  const runs = comparison.runs.map(({ id }, place) => {
    const run = lookUp(byId, id)
    const detailed =
      place < MOST_DETAILED ? detailsOf(workspace, run, request, titlerFor({ comparison })(id)) : undefined
    return {
      ...run,
      ...(detailed ?? { analysis: null, taskFigures: [] }),
      curves: readCurves(db, { id, series: keysOf(COMPARED_CURVES), width: POINTS_ACROSS }),
      census: takeCensus(run),
      permutation: readPermutation(workspace, id),
      learningCurve: readLearningCurve(workspace, id),
      explanation: readExplanation(workspace, id),
    }
  })
  // A trial that is reported without its sweep would hide how many others were tried.
  const sweeps = [...new Set([...asked.map(({ id }) => id), ...runs.flatMap(({ sweep }) => sweep ?? [])])]
  return {
    comparison,
    runs,
    sweeps: sweeps.map((id) => describeSweep(db, id)),
    leftOut: trials.flat().length + others.length - ids.length,
    merge,
    positive,
    version: VERSION,
  }
}

export const gatherContents = (workspace: Workspace, request: ReportRequest): Contents =>
  workspace.db.read(() => gather(workspace, request))
