// A run's rows and files as a pack, and back.
import { appendFileSync, existsSync, mkdtempSync, readdirSync, renameSync, writeFileSync } from 'node:fs'
import { join, sep } from 'node:path'
import type { Parsed } from '#shared/api'
import { InputError } from '#shared/errors'
import { isActive } from '#shared/run'
import { readHistogramFile, readLanes } from '../exchange/bulk'
import type { ImportRequest } from '../exchange/import'
import { isPackedName, manifestSchema, PACK_FILES, PACK_FORMAT, type Manifest } from '../exchange/manifest'
import { writePack } from '../exchange/pack'
import { remove } from '../files/disk'
import { newPathFor, publish } from '../files/output'
import { flagCheckpoint, readCheckpoints, saveCheckpoint } from '../store/checkpoints'
import * as folds from '../store/folds'
import { histogramLines, saveHistograms } from '../store/histograms'
import { addLogEntry, readLog } from '../store/log'
import { insertRun, readAnyRecord } from '../store/records'
import { annotateRun, readSummary, savePast, saveSparkline } from '../store/runs'
import { appendEncoded, listSeries, readEncoded } from '../store/series'
import { warningsAsTrial } from '../store/sweeps'
import type { Workspace } from '../store/workspace'
import type { NewRun } from './create-run'
import { sparklineOf } from './curves'
import { refreshTotals } from './recorder'
import { planOf } from './rerun'

/** Also writes the curves and histograms into `folder`. */
function manifestOf({ db }: Workspace, id: string, folder: string): Manifest {
  const run = readSummary(db, id)
  if (isActive(run.status)) {
    throw new InputError(`Run ${id} is ${run.status}. Let it end, or stop it, before you pack it.`)
  }
  const [made, stored, lanes] = [readAnyRecord(db, id), folds.readFolds(db, id), listSeries(db, id)]
  const [points, histograms] = [PACK_FILES.points, PACK_FILES.histograms].map((name) => join(folder, name))
  for (const path of [points, histograms]) writeFileSync(path, '')
  for (const lane of lanes) appendFileSync(points, readEncoded(db, lane))
  for (const { index } of stored) appendFileSync(histograms, histogramLines(db, id, index).join(''))
  // Parsing drops what is only this workspace's business, and proves that the pack can be read.
  return manifestSchema.parse({
    format: PACK_FORMAT,
    run,
    made: { ...made, record: { ...made.record, warnings: [...made.record.warnings, ...warningsAsTrial(db, id)] } },
    folds: stored.map((fold) => ({ ...fold, plan: planOf(fold), bar: folds.readBar(db, id, fold.index) })),
    checkpoints: readCheckpoints(db, id),
    lanes,
    log: readLog(db, id),
  })
}

export async function packRun(workspace: Workspace, { id, path: asked }: Parsed<'packRun'>): Promise<{ path: string }> {
  const folder = mkdtempSync(join(workspace.owners.scratch, 'pack-'))
  try {
    const manifest = workspace.db.read(() => manifestOf(workspace, id, folder))
    const path = newPathFor(asked, `${id}.foldwise`)
    const files = new Map<string, string>()
    for (const root of [folder, workspace.runFolder(id)].filter((candidate) => existsSync(candidate))) {
      for (const file of readdirSync(root, { recursive: true, encoding: 'utf8' })) {
        const name = file.replaceAll(sep, '/')
        if (isPackedName(name, manifest.folds.length)) files.set(name, join(root, file))
      }
    }
    await publish(path, (aside) => writePack(aside, manifest, files))
    return { path }
  } finally {
    remove(folder)
  }
}

export function unpacked(
  workspace: Workspace,
  { path, folder }: ImportRequest,
  manifest: Manifest,
  name?: string,
): NewRun {
  const { db, owners } = workspace
  const { run, made, checkpoints, lanes, log } = manifest
  return {
    id: run.id,
    writeFiles: (id) => renameSync(folder, workspace.runFolder(id)),
    insertRows(id) {
      insertRun(db, id, owners.self, name ?? run.name, manifest.folds.length, made)
      annotateRun(db, { id, tags: run.tags, notes: run.notes })
      savePast(db, id, run)
      folds.insertFolds(
        db,
        id,
        manifest.folds.map(({ plan }) => plan),
      )
      manifest.folds.forEach(({ status, error, result, steps, seconds, bar }, index) => {
        folds.saveFoldState(db, id, index, { status, error: error ?? undefined, result: result ?? undefined })
        folds.saveFoldProgress(db, id, { index, steps, seconds })
        folds.saveBar(db, id, index, bar)
      })
      for (const checkpoint of checkpoints) {
        saveCheckpoint(db, id, checkpoint.fold, checkpoint)
        flagCheckpoint(db, id, checkpoint, 'pinned', checkpoint.isPinned)
        flagCheckpoint(db, id, checkpoint, 'aside', checkpoint.isAside)
        if (checkpoint.isBest) folds.saveBestStep(db, id, checkpoint.fold, checkpoint.step)
      }

      const [points, histograms] = [PACK_FILES.points, PACK_FILES.histograms].map((file) =>
        join(workspace.runFolder(id), file),
      )
      for (const { series, fold, bytes } of readLanes(points, lanes)) {
        appendEncoded(db, { run: id, series, fold }, bytes)
      }
      for (const { fold, weight, sample } of readHistogramFile(histograms)) {
        saveHistograms(db, id, fold, { [weight]: sample })
      }
      for (const file of [points, histograms]) remove(file)

      for (const { at, fold, level, text } of log) {
        addLogEntry(db, id, fold !== null && fold < manifest.folds.length ? fold : null, level, text, at)
      }
      addLogEntry(db, id, null, 'info', `Unpacked from ${path}, where its id is ${run.id}.`)
      if (made.kind !== 'logs') refreshTotals(db, id)
      saveSparkline(db, id, sparklineOf(db, id))
    },
  }
}
