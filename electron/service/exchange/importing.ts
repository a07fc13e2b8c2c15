// Makes runs of what the importer process has read.
import { basename, extname, join } from 'node:path'
import type { Parsed, Result } from '#shared/api/contract'
import { FOLD_FILES } from '#shared/api/trainer'
import type { CallContext } from '#shared/api/transport'
import { sum } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { parseExperiment } from '#shared/experiment/parse'
import { plural } from '#shared/format'
import type { PredictionsRecord } from '#shared/runs/record'
import type { PlannedFold } from '#shared/runs/run'
import { Role } from '#shared/samples/splits/roles'
import { readLanes } from '../../exchange/bulk'
import type { Imported, ImportRequest } from '../../exchange/import'
import type { ImportedLog } from '../../exchange/log'
import { PACK_FILES } from '../../exchange/manifest'
import type { ImportedPredictions } from '../../exchange/predictions'
import { absolutePath, removeTemporary, rename } from '../../files/disk'
import { writeNpy } from '../../files/npy'
import { ask } from '../../process/launcher'
import { insertFolds, saveFoldState } from '../../store/tables/folds'
import { insertRun } from '../../store/tables/records'
import { savePast, saveSparkline } from '../../store/tables/runs'
import { appendEncoded } from '../../store/tables/series'
import type { Workspace } from '../../store/workspace'
import type { ServiceContext } from '../context'
import { createRuns, type NewRun } from '../planning/create-run'
import { sparklineOf } from '../results/curves'
import { describeAnyRun } from '../results/results'
import { refreshTotals } from '../results/totals'
import { warningsOfFolds } from '../samples/fold-warnings'
import {
  copyImportFolds,
  foldsOfExperiment,
  foldsOfRun,
  importedScoring,
  likeOf,
  type ImportFolds,
} from './import-folds'
import { unpacked } from './packing'

const MAYBE_ALIGNED = {
  code: 'aligned-on-scored',
  message:
    "These folds' samples are aligned, each subject's by its own. If the other program used them so, it used the held-out samples too, without their labels.",
}

function fromPredictions(
  workspace: Workspace,
  { path, folder }: ImportRequest,
  folds: ImportFolds,
  read: ImportedPredictions,
  name: string,
): NewRun {
  const { db, owners } = workspace
  const { settings, data, test, classes, groupNames, warnings } = folds.record
  const { hasProbabilities, isOneModel, scores } = read
  const whole = { train: data.samples, validation: 0, heldOut: 0, test: test?.samples ?? 0 }
  const plans: PlannedFold[] = isOneModel
    ? [{ repeat: 0, fold: 0, sizes: whole, heldOutGroups: [], heldOutGroupCount: 0, totalSteps: 0 }]
    : folds.plans.map((fold) => ({ ...fold, totalSteps: 0 }))
  const absent = scores.filter((own) => !own).length
  const record: PredictionsRecord = {
    settings: {
      name,
      task: settings.task,
      data: settings.data,
      split: { ...settings.split, ...(isOneModel && { folds: 1, repeats: 1 }) },
      score: importedScoring(settings),
    },
    ...{ data, test, classes, groupNames, source: path, like: folds.id, hasProbabilities },
    warnings: [
      ...warningsOfFolds(warnings),
      ...(data.alignment ? [MAYBE_ALIGNED] : []),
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
      copyImportFolds(folds, workspace, id, plans.length)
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
          own
            ? { status: 'finished', result: { scores: { [test ? 'test' : 'heldOut']: own } } }
            : { status: 'stopped' },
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

async function importWith(
  { host, workspace }: ServiceContext,
  asked: Parsed<'importRuns'>,
  folds: ImportFolds | null,
  { signal, report }: CallContext,
): Promise<Result<'importRuns'>> {
  const path = absolutePath(asked.path)
  const request: ImportRequest = {
    path,
    like: folds && likeOf(folds),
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
    if (read.kind === 'predictions' && folds) {
      runs = [fromPredictions(workspace, request, folds, read, asked.name ?? stem)]
    }
    report({ text: `Adding ${plural(runs.length, 'run')}` })
    const ids = await createRuns(workspace, runs, { alsoDo: () => signal.throwIfAborted() })
    return { runs: ids.map((id) => describeAnyRun(workspace.db, id)), notes: read.kind === 'logs' ? read.notes : [] }
  } finally {
    removeTemporary(request.folder)
  }
}

export async function importFile(
  context: ServiceContext,
  asked: Parsed<'importRuns'>,
  call: CallContext,
): Promise<Result<'importRuns'>> {
  const { workspace } = context
  const { like, likeExperiment } = asked
  if (likeExperiment === undefined) {
    return importWith(context, asked, like === undefined ? null : foldsOfRun(workspace, like), call)
  }
  if (like !== undefined) throw new InputError("Predictions are made on a run's folds or on an experiment's, not both.")
  const experiment = parseExperiment(likeExperiment)
  const scratch = workspace.owners.temporaryFolder('import')
  try {
    return await importWith(context, asked, await foldsOfExperiment(context, experiment, scratch), call)
  } finally {
    removeTemporary(scratch)
  }
}
