// Writes a prepared run into the workspace.
import { existsSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { setImmediate as letOthersIn } from 'node:timers/promises'
import { FOLD_FILES } from '#shared/api/trainer'
import { lookUp } from '#shared/errors'
import { isOnSlurm } from '#shared/experiment/machine'
import type { Settings } from '#shared/experiment/schema'
import { describeRuntime } from '#shared/runs/describe'
import { dataRecordOf, type DataRecord, type RunRecord, type Runtime } from '#shared/runs/record'
import type { PlannedFold } from '#shared/runs/run'
import { newRunId } from '#shared/runs/run-id'
import { innerUnitsFor } from '#shared/samples/designs/inner'
import { independentUnits } from '#shared/samples/splits/layout'
import { kindFactsOf, specOf } from '#shared/tasks/index'
import { checksumOfTargets } from '../../datasets/answers'
import { writeLabelling, type Labelling } from '../../datasets/cache'
import { writeWhole } from '../../files/disk'
import { writeNpy } from '../../files/npy'
import type { Layout } from '../../store/layout'
import { insertFolds } from '../../store/tables/folds'
import { dropLeftover, enterLeftover, ownerOfLeftover } from '../../store/tables/leftovers'
import { addLogEntry } from '../../store/tables/log'
import { joinQueue } from '../../store/tables/queue'
import { insertRun } from '../../store/tables/records'
import { isTaken } from '../../store/tables/runs'
import type { Workspace } from '../../store/workspace'
import { listDatasetsOf, type OpenDataset } from '../data/open-data'
import { clearRunFolder } from '../workspace/leftovers'
import type { Prepared } from './planner'
import { copyStartingWeights } from './warm-start'

const isFree = (workspace: Workspace, id: string): boolean =>
  !existsSync(workspace.runFolder(id)) &&
  !isTaken(workspace.db, id) &&
  ownerOfLeftover(workspace.db, { kind: 'run', name: id }) === undefined

export function newId(workspace: Workspace): string {
  const id = newRunId()
  return isFree(workspace, id) ? id : newId(workspace)
}

/** Classes are numbered by those of the whole run. A sample that has none of them gets 0. */
function labellingOf(
  { index: { labels, groups, targets }, classes }: OpenDataset,
  settings: Settings,
  names: readonly string[],
): Labelling {
  if (specOf(settings).learns === 'targets') return { labels: new Int32Array(labels.length), groups, targets }
  const numbers = new Map(names.map((name, code) => [name, code]))
  const codes = kindFactsOf(settings).hasLabels ? classes.map(({ name }) => lookUp(numbers, name)) : [0]
  return { labels: labels.map((label) => codes[label]), groups }
}

export function writeRunFiles(layout: Layout, id: string, { splits, classes, warmStart, ...prepared }: Prepared): void {
  for (const part of ['data', 'test'] as const) {
    const dataset = prepared[part]
    if (!dataset) continue
    mkdirSync(layout.labellingFolder(id, part), { recursive: true })
    writeLabelling(layout.labellingFolder(id, part), {
      ...labellingOf(dataset, prepared.plan.settings, classes),
      units: independentUnits(part === 'data' ? prepared.divided : dataset.index),
      inner: part === 'data' ? innerUnitsFor(prepared.plan.settings.split, prepared.divided) : undefined,
      attributes: dataset.index.attributes,
    })
  }
  if (prepared.code) writeWhole(layout.codePath(id), [prepared.code.text])
  splits.forEach(({ roles }, index) => {
    mkdirSync(layout.foldFolder(id, index), { recursive: true })
    writeNpy(join(layout.foldFolder(id, index), FOLD_FILES.roles), roles)
    if (warmStart) copyStartingWeights(warmStart.sources[index], warmStart.report, layout.foldFolder(id, index))
  })
}

/** A run that is about to be made. */
export interface NewRun {
  /** Kept if no run here has it. */
  id?: string
  writeFiles(id: string): void
  insertRows(id: string): void
}

export function insertQueued(
  { db, owners }: Workspace,
  id: string,
  name: string,
  record: RunRecord,
  runtime: Runtime,
  folds: readonly PlannedFold[],
): void {
  insertRun(db, id, owners.self, name, folds.length, { kind: 'trained', record, runtime })
  insertFolds(db, id, folds)
  if (!isOnSlurm(record.settings)) joinQueue(db, id)
  addLogEntry(db, id, null, 'info', `Queued: ${describeRuntime(runtime)}.`)
  for (const text of [...record.warnings.map(({ message }) => message), ...(runtime.notice ? [runtime.notice] : [])]) {
    addLogEntry(db, id, null, 'warning', text)
  }
}

export function recordOf(prepared: Prepared): RunRecord {
  const { plan, data, test, target, code, classes } = prepared
  const { settings, parameters, warnings } = plan
  const namesOf = (dataset: OpenDataset | null): string[] => dataset?.groups.map(({ name }) => name) ?? []
  const scoredRecordOf = (dataset: OpenDataset): DataRecord => ({
    ...dataRecordOf(dataset),
    ...(specOf(settings).learns === 'targets' && { targetsSha256: checksumOfTargets(dataset.index) }),
  })
  return {
    settings,
    chosen: prepared.chosen,
    data: scoredRecordOf(data),
    test: test && scoredRecordOf(test),
    classes,
    words: prepared.words,
    chance: prepared.chance,
    parameters,
    warnings,
    warmStart: plan.warmStart,
    origins: prepared.warmStart?.sources.map(({ origins }) => origins) ?? [],
    groupNames: { data: namesOf(data), test: namesOf(test) },
    ...(target && { target: { ...dataRecordOf(target), groupNames: namesOf(target) } }),
    ...(code && { code: { name: code.name, sha256: code.sha256, defines: code.defines, model: code.model } }),
  }
}

export function runFrom(workspace: Workspace, prepared: Prepared): NewRun {
  const { settings, runtime, folds, notes } = prepared.plan
  const record = recordOf(prepared)
  return {
    writeFiles: (id) => writeRunFiles(workspace, id, prepared),
    insertRows(id) {
      insertQueued(workspace, id, settings.name, record, runtime, folds)
      listDatasetsOf(workspace, prepared)
      if (notes.length > 0) addLogEntry(workspace.db, id, null, 'info', notes.join(' '))
    },
  }
}

/**
 * All or none. The files come first, so a run that is in the database is whole. `alsoDo` is part of the transaction, and
 * `afterwards` follows it at once, before anything can take the new runs for orphans.
 */
export async function createRuns(
  workspace: Workspace,
  runs: readonly NewRun[],
  { alsoDo, afterwards }: Partial<Record<'alsoDo' | 'afterwards', (ids: string[]) => void>> = {},
): Promise<string[]> {
  const { db, owners } = workspace
  const ids = db.write(() =>
    runs.map(({ id: wanted }) => {
      const id = wanted !== undefined && isFree(workspace, wanted) ? wanted : newId(workspace)
      enterLeftover(db, { kind: 'run', name: id }, owners.self)
      return id
    }),
  )
  try {
    for (const [index, run] of runs.entries()) {
      if (index > 0) await letOthersIn()
      run.writeFiles(ids[index])
    }
    db.write(() => {
      runs.forEach((run, index) => run.insertRows(ids[index]))
      for (const id of ids) dropLeftover(db, { kind: 'run', name: id })
      alsoDo?.(ids)
    })
  } catch (error) {
    for (const id of ids) clearRunFolder(workspace, id)
    throw error
  }
  afterwards?.(ids)
  return ids
}
