// The same run once more: its settings, its very folds and starting weights, and its threads.
import { copyFileSync, existsSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import type { Parsed } from '#shared/api/contract'
import { FOLD_FILES } from '#shared/api/trainer'
import { movedBy } from '#shared/experiment/machine'
import type { PlannedFold } from '#shared/runs/run'
import type { Warning } from '#shared/samples/dataset'
import { labelsPath, readLabelling, writeLabelling } from '../../datasets/cache'
import { readFolds, readPruningThreshold, savePruningThreshold, type StoredFold } from '../../store/tables/folds'
import { addLogEntry } from '../../store/tables/log'
import { readRecord } from '../../store/tables/records'
import { readSummary } from '../../store/tables/runs'
import { warningsAsTrial } from '../../store/tables/sweeps'
import type { Workspace } from '../../store/workspace'
import type { ServiceContext } from '../context'
import { findDataAgain } from '../data/find-data'
import { modelOf } from '../results/diagnostics'
import { checkRunFiles } from '../running/check-run'
import { differences } from '../running/resume'
import { withSettings } from './choices'
import { insertQueued, type NewRun } from './create-run'
import { largestPartOf } from './folds'
import { codeOfRun, refuseUntrusted } from './own-code'
import { placeAgain, withThreadsOf } from './backend'
import { planRuntime } from './resources'

/** Those that tell of what happened to the original, not of its settings. */
const PAST_WARNINGS = [
  'resumed-differently',
  'damaged-checkpoint',
  'curves-incomplete',
  'schedule-stretched',
  'rerun-timed',
  'copy-damaged',
  'data-changed',
]

export const lastingWarnings = ({ warnings }: { warnings: Warning[] }): Warning[] =>
  warnings.filter(({ code }) => !PAST_WARNINGS.includes(code))

const TIMED: Warning = {
  code: 'rerun-timed',
  message: 'A time limit ended folds of the original, so this rerun will not end at the very same steps.',
}

export const planOf = ({
  index,
  status,
  steps,
  seconds,
  error,
  result,
  pending,
  soFar,
  ...plan
}: StoredFold): PlannedFold => plan

/** Copies a run's labels, groups and code, and the named files of each of its first `folds` folds. */
export function copyFolds(
  workspace: Workspace,
  from: string,
  to: string,
  folds: number,
  names: readonly string[],
): void {
  for (const part of ['data', 'test'] as const) {
    const source = workspace.labellingFolder(from, part)
    if (!existsSync(labelsPath(source))) continue
    mkdirSync(workspace.labellingFolder(to, part), { recursive: true })
    writeLabelling(workspace.labellingFolder(to, part), readLabelling(source))
  }
  if (existsSync(workspace.codePath(from))) copyFileSync(workspace.codePath(from), workspace.codePath(to))
  for (let index = 0; index < folds; index++) {
    const [source, target] = [from, to].map((id) => workspace.foldFolder(id, index))
    mkdirSync(target, { recursive: true })
    for (const name of names) if (existsSync(join(source, name))) copyFileSync(join(source, name), join(target, name))
  }
}

export async function prepareRerun(context: ServiceContext, request: Parsed<'rerunRun'>): Promise<NewRun> {
  const { workspace, devices, cores } = context
  const { db } = workspace
  const { id: original, name } = readSummary(db, request.id)
  const { runtime: before, memberOf, scoredLimits, pooled, ...earlier } = readRecord(db, original)
  const folds = readFolds(db, original)
  refuseUntrusted(codeOfRun(workspace, original, earlier))
  const { found, notes, warnings: ofData } = await findDataAgain(context, earlier, request)
  checkRunFiles(workspace, original)
  const settings = { ...movedBy(earlier.settings, request), name, ...found }
  const runtime = planRuntime(
    {
      settings: withThreadsOf(before, settings),
      cost: modelOf(earlier),
      folds: folds.length,
      largestPart: largestPartOf(folds),
    },
    cores,
    await placeAgain(context, settings, before, request),
    devices.native,
  )
  const warnings = [
    ...lastingWarnings(earlier),
    ...ofData,
    ...warningsAsTrial(db, original),
    ...differences(before, runtime, 'Run again', "the original's"),
    ...(folds.some(({ result }) => result?.endedBy === 'time limit') ? [TIMED] : []),
  ]
  return {
    writeFiles: (id) => copyFolds(workspace, original, id, folds.length, [FOLD_FILES.roles, FOLD_FILES.start]),
    insertRows(id) {
      insertQueued(
        workspace,
        id,
        name,
        { ...withSettings(earlier, settings), warnings, rerunOf: original },
        runtime,
        folds.map(planOf),
      )
      for (const { index } of folds) savePruningThreshold(db, id, index, readPruningThreshold(db, original, index))
      for (const note of notes) addLogEntry(db, id, null, 'warning', note)
    },
  }
}
