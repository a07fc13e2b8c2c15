// Makes runs of what the importer process has read.
import { basename, extname, join, resolve } from 'node:path'
import type { Parsed, Result } from '#shared/api/contract'
import { FOLD_FILES } from '#shared/api/trainer'
import type { CallContext } from '#shared/api/transport'
import { sum } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { plural } from '#shared/format'
import type { PredictionsRecord } from '#shared/runs/record'
import { isUnscored, type PlannedFold } from '#shared/runs/run'
import { LEAK_CODES } from '#shared/samples/leaks'
import { Role } from '#shared/samples/splits/roles'
import { taskReports } from '#shared/tasks/reports'
import { readLanes } from '../../exchange/bulk'
import type { Imported, ImportRequest } from '../../exchange/import'
import type { ImportedLog } from '../../exchange/log'
import { PACK_FILES } from '../../exchange/manifest'
import type { ImportedPredictions, Like } from '../../exchange/predictions'
import { expandHome, removeFile, removeTemporary, rename } from '../../files/disk'
import { writeNpy } from '../../files/npy'
import { ask } from '../../process/launcher'
import { insertFolds, readFolds, saveFoldState } from '../../store/tables/folds'
import { insertRun, readScoredRecord } from '../../store/tables/records'
import { readSummary, savePast, saveSparkline } from '../../store/tables/runs'
import { appendEncoded } from '../../store/tables/series'
import type { Workspace } from '../../store/workspace'
import type { Host } from '../host'
import { createRuns, type NewRun } from '../planning/create-run'
import { copyFolds, planOf } from '../planning/rerun'
import { sparklineOf } from '../results/curves'
import { describeAnyRun } from '../results/results'
import { refreshTotals } from '../results/totals'
import { unpacked } from './packing'

function likeOf(workspace: Workspace, id: string): Like {
  const { classes, test, settings } = readScoredRecord(workspace.db, readSummary(workspace.db, id).id)
  if (!taskReports[settings.task].csv.reader) {
    throw new InputError(`Run ${id} is of the task ${settings.task}, whose predictions cannot be imported.`)
  }
  if (isUnscored(describeAnyRun(workspace.db, id))) {
    throw new InputError(`Run ${id} is a refit on all the data, so it holds nothing out.`)
  }
  return {
    id,
    classes,
    task: settings.task,
    // Not the threshold, which only a fold's inner data could choose.
    score: settings.score && { positive: settings.score.positive, unit: settings.score.unit },
    labelling: workspace.labellingFolder(id, test ? 'test' : 'data'),
    part: test ? 'test' : 'heldOut',
    folds: readFolds(workspace.db, id).map(({ index, repeat, fold }) => ({
      repeat,
      fold,
      roles: join(workspace.foldFolder(id, index), FOLD_FILES.roles),
    })),
  }
}

/** Those that are about the folds, and so hold whichever program has used them. */
const FOLD_WARNINGS = [
  'subjects-unknown',
  'one-subject',
  'one-episode',
  'left-out-of-training',
  ...LEAK_CODES.filter((code) => !code.startsWith('warm-start')),
  'rare-class',
  'uneven-coverage',
]

function fromPredictions(
  workspace: Workspace,
  { path, folder }: ImportRequest,
  like: Like,
  read: ImportedPredictions,
  name: string,
): NewRun {
  const { db, owners } = workspace
  const { settings, data, test, classes, groupNames, warnings } = readScoredRecord(db, like.id)
  const { hasProbabilities, isOneModel, scores } = read
  const whole = { train: data.samples, validation: 0, heldOut: 0, test: test?.samples ?? 0 }
  const plans: PlannedFold[] = isOneModel
    ? [{ repeat: 0, fold: 0, sizes: whole, heldOutGroups: [], heldOutGroupCount: 0, totalSteps: 0 }]
    : readFolds(db, like.id).map((fold) => ({ ...planOf(fold), totalSteps: 0 }))
  const absent = scores.filter((own) => !own).length
  const record: PredictionsRecord = {
    settings: {
      name,
      task: settings.task,
      data: settings.data,
      split: { ...settings.split, ...(isOneModel && { folds: 1, repeats: 1 }) },
      score: like.score,
    },
    ...{ data, test, classes, groupNames, source: path, like: like.id, hasProbabilities },
    warnings: [
      ...warnings.filter(({ code }) => FOLD_WARNINGS.includes(code)),
      ...read.warnings,
      ...(absent > 0
        ? [
            {
              code: 'folds-absent',
              message: `The file has no rows for ${absent} of the ${plural(plans.length, 'fold')}.`,
            },
          ]
        : []),
    ],
  }
  return {
    writeFiles(id) {
      rename(folder, workspace.runFolder(id))
      copyFolds(workspace, like.id, id, plans.length, [FOLD_FILES.roles])
      // That code did not make these predictions, and a pack would pass it on.
      removeFile(workspace.codePath(id))
      if (isOneModel) {
        writeNpy(join(workspace.foldFolder(id, 0), FOLD_FILES.roles), new Uint8Array(data.samples).fill(Role.train))
      }
    },
    insertRows(id) {
      insertRun(db, id, owners.self, name, plans.length, { kind: 'predictions', record })
      insertFolds(db, id, plans)
      scores.forEach((own, index) =>
        saveFoldState(
          db,
          id,
          index,
          own ? { status: 'finished', result: { scores: { [like.part]: own } } } : { status: 'stopped' },
        ),
      )
      savePast(db, id, {
        status: absent > 0 ? 'stopped' : 'finished',
        error: null,
        startedAt: null,
        endedAt: null,
        seconds: 0,
      })
      refreshTotals(workspace, id)
    },
  }
}

function fromLogs(
  { db, owners }: Workspace,
  folder: string,
  logs: readonly ImportedLog[],
  given: string | undefined,
): NewRun[] {
  const sizes = logs.map(({ lanes }) => sum(lanes.map(({ count }) => count)))
  return logs.map(({ name, record, lanes, startedAt, seconds }, index) => ({
    writeFiles: () => undefined,
    insertRows(id) {
      const title = given !== undefined && logs.length > 1 ? `${given}: ${name}`.slice(0, 200) : (given ?? name)
      insertRun(db, id, owners.self, title, 0, { kind: 'logs', record })
      for (const { series, fold, bytes } of readLanes(
        join(folder, PACK_FILES.points),
        lanes,
        sum(sizes.slice(0, index)),
      )) {
        appendEncoded(db, { run: id, series, fold }, bytes)
      }
      const endedAt = startedAt && Math.round(startedAt + 1000 * seconds)
      savePast(db, id, { status: 'finished', error: null, startedAt, endedAt, seconds })
      saveSparkline(db, id, sparklineOf(db, id))
    },
  }))
}

export async function importRuns(
  host: Host,
  workspace: Workspace,
  asked: Parsed<'importRuns'>,
  { signal, report }: CallContext,
): Promise<Result<'importRuns'>> {
  const path = resolve(expandHome(asked.path))
  const like = asked.like === undefined ? null : likeOf(workspace, asked.like)
  const request: ImportRequest = {
    path,
    like,
    onlyPack: asked.onlyPack,
    folder: workspace.owners.temporaryFolder('import'),
  }
  try {
    report({ text: `Reading ${basename(path)}` })
    const read = await ask<Imported>(
      host.launcher,
      { kind: 'importer', title: 'Foldwise importer', env: host.env },
      request,
      signal,
    )
    const stem = basename(path, extname(path)).trim().slice(0, 200) || 'imported predictions'
    let runs: NewRun[] = []
    if (read.kind === 'logs') runs = fromLogs(workspace, request.folder, read.logs, asked.name)
    if (read.kind === 'pack') runs = [unpacked(workspace, request, read.manifest, asked.name)]
    if (read.kind === 'predictions' && like) {
      runs = [fromPredictions(workspace, request, like, read, asked.name ?? stem)]
    }
    report({ text: `Adding ${plural(runs.length, 'run')}` })
    const ids = await createRuns(workspace, runs, { alsoDo: () => signal.throwIfAborted() })
    return { runs: ids.map((id) => describeAnyRun(workspace.db, id)), notes: read.kind === 'logs' ? read.notes : [] }
  } finally {
    removeTemporary(request.folder)
  }
}
