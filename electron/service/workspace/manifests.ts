// A run's rows as a manifest, and back. Packs carry one, and each run's folder keeps one.
import { join } from 'node:path'
import { isActive, type Status } from '#shared/runs/run'
import { MOST_TEXT } from '#shared/runs/stored-fields'
import type { Warning } from '#shared/samples/dataset'
import { readHistogramFile, readLanes } from '../../exchange/bulk'
import { MOST_LOG_ENTRIES, PACK_FILES, PACK_FORMAT, type Manifest } from '../../exchange/manifest'
import { writeWhole } from '../../files/disk'
import type { Db } from '../../store/database'
import { flagCheckpoint, readCheckpoints, saveCheckpoint } from '../../store/tables/checkpoints'
import * as folds from '../../store/tables/folds'
import { histogramLines, saveHistograms } from '../../store/tables/histograms'
import { addLogEntry, readLog } from '../../store/tables/log'
import { insertRun, readAnyRecord } from '../../store/tables/records'
import { annotateRun, readWholeSummary, savePast, saveSparkline } from '../../store/tables/runs'
import { appendEncoded, listSeries, readEncoded } from '../../store/tables/series'
import type { Workspace } from '../../store/workspace'
import { planOf } from '../planning/rerun'
import { sparklineOf } from '../results/curves'
import { refreshTotals } from '../results/totals'

const atRest = (status: Status): Status => (isActive(status) ? 'interrupted' : status)
const clipped = (text: string | null): string | null => text && text.slice(0, MOST_TEXT)

/** Yet to be parsed, which drops what is only this workspace's business. */
export function draftManifest(
  db: Db,
  id: string,
  moreWarnings: readonly Warning[] = [],
): Record<keyof Manifest, unknown> {
  const run = readWholeSummary(db, id)
  const made = readAnyRecord(db, id)
  return {
    format: PACK_FORMAT,
    run: { ...run, status: atRest(run.status), error: clipped(run.error) },
    made: { ...made, record: { ...made.record, warnings: [...made.record.warnings, ...moreWarnings] } },
    folds: folds.readFolds(db, id).map((fold) => ({
      ...fold,
      // A result that is still waiting stays behind. A resume scores it again from the fold's last checkpoint.
      status: fold.pending ? 'stopped' : atRest(fold.status),
      error: clipped(fold.error),
      plan: planOf(fold),
      bar: folds.readPruningThreshold(db, id, fold.index),
    })),
    checkpoints: readCheckpoints(db, id),
    lanes: listSeries(db, id),
    log: readLog(db, id, MOST_LOG_ENTRIES).map((entry) => ({ ...entry, text: clipped(entry.text) })),
  }
}

/** The curves and histograms that go with a manifest, a fold at a time. */
export function writeBulk(db: Db, id: string, folder: string): void {
  function* points(): Generator<Buffer> {
    for (const lane of listSeries(db, id)) yield readEncoded(db, lane)
  }
  function* histograms(): Generator<string> {
    for (const { index } of folds.readFolds(db, id)) yield histogramLines(db, id, index).join('')
  }
  writeWhole(join(folder, PACK_FILES.points), points())
  writeWhole(join(folder, PACK_FILES.histograms), histograms())
}

function insertBulk(workspace: Workspace, id: string, { lanes }: Manifest): void {
  const { db } = workspace
  const folder = workspace.runFolder(id)
  for (const { series, fold, bytes } of readLanes(join(folder, PACK_FILES.points), lanes)) {
    appendEncoded(db, { run: id, series, fold }, bytes)
  }
  for (const { fold, weight, sample } of readHistogramFile(join(folder, PACK_FILES.histograms))) {
    saveHistograms(db, id, fold, { [weight]: sample })
  }
}

/** With `hasBulk`, the curves and histograms are read from the run's folder. */
export function insertManifest(workspace: Workspace, id: string, manifest: Manifest, hasBulk = true): void {
  const { db, owners } = workspace
  const { run, made, checkpoints, log } = manifest
  insertRun(db, id, owners.self, run.name, manifest.folds.length, made)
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
    folds.savePruningThreshold(db, id, index, bar)
  })
  for (const checkpoint of checkpoints) {
    saveCheckpoint(db, id, checkpoint.fold, checkpoint)
    flagCheckpoint(db, id, checkpoint, 'pinned', checkpoint.isPinned)
    flagCheckpoint(db, id, checkpoint, 'aside', checkpoint.isAside)
    if (checkpoint.isBest) folds.saveBestStep(db, id, checkpoint.fold, checkpoint.step)
  }
  if (hasBulk) insertBulk(workspace, id, manifest)
  for (const { at, fold, level, text } of log) {
    addLogEntry(db, id, fold !== null && fold < manifest.folds.length ? fold : null, level, text, at)
  }
  if (made.kind !== 'logs') refreshTotals(workspace, id)
  saveSparkline(db, id, sparklineOf(db, id))
}
