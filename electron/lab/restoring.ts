// Makes a run's rows again from the copy in its folder.
import { existsSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { InputError } from '#shared/errors'
import type { Design } from '#shared/sweep/design'
import { CHECKPOINT_FILE, FOLD_FILES } from '#shared/trainer'
import { checkBulk, checkFold } from '../exchange/check-pack'
import { PACK_FORMAT, type Manifest } from '../exchange/manifest'
import { freeName, rename, sha256OfFile } from '../files/disk'
import { entriesOf } from '../files/removal'
import { enterConverted } from '../store/datasets'
import type { Layout } from '../store/layout'
import { addLogEntry } from '../store/log'
import { addWarning } from '../store/records'
import { annotateRun, deleteRows, moveToTrash } from '../store/runs'
import { findSweep, insertSweep, joinSweep } from '../store/sweeps'
import type { Workspace } from '../store/workspace'
import { insertManifest } from './manifests'
import { runCopySchema, type RunCopy } from './run-copies'

const NO_CURVES = {
  code: 'curves-incomplete',
  message: 'This run was restored from its folder, which lacked its curves up to then.',
}

function succeeds(check: () => void): boolean {
  try {
    check()
    return true
  } catch {
    return false
  }
}

/** Gives why not, if there is no copy to read. */
export function readCopy(layout: Layout, id: string): RunCopy | string {
  const path = layout.runCopyPath(id)
  if (!existsSync(path)) return 'its folder has no copy of its record'
  let raw: { manifest?: { format?: number } } | undefined
  try {
    raw = JSON.parse(readFileSync(path, 'utf8')) as typeof raw
    return runCopySchema.parse(raw)
  } catch {
    if (Number(raw?.manifest?.format) > PACK_FORMAT) {
      throw new InputError(`${path} was written by a newer Foldwise. Update Foldwise to repair this workspace.`)
    }
    // Under its own name, it would keep asking for a repair.
    const kept = freeName(`${path}.damaged`)
    rename(path, kept)
    return `the copy of its record is damaged, and is now ${kept}`
  }
}

/** Trainers save more often than the copy is written. A checkpoint's name has its step and the start of its hash. */
function checkpointsOnDisk(foldFolder: string, fold: number, known: Manifest['checkpoints']): Manifest['checkpoints'] {
  const folder = join(foldFolder, FOLD_FILES.checkpoints)
  return entriesOf(folder).flatMap((entry) => {
    const [file, step, start] = (entry.isFile() && CHECKPOINT_FILE.exec(entry.name)) || []
    if (!file) return []
    const listed = known.find((own) => own.fold === fold && own.file === file)
    if (listed) return listed
    const path = join(folder, file)
    const sha256 = sha256OfFile(path)
    const flags = { isBest: false, isPinned: false, isAside: false }
    return sha256.startsWith(start)
      ? { fold, step: Number(step), file, sha256, bytes: statSync(path).size, ...flags }
      : []
  })
}

/** A fold whose files no longer bear its result out is left to be scored again. */
function asOnDisk(layout: Layout, id: string, manifest: Manifest): Manifest {
  const { made, run } = manifest
  if (made.kind === 'logs') return manifest
  const checkpoints: Manifest['checkpoints'] = []
  const folds = manifest.folds.map((fold, index): Manifest['folds'][number] => {
    const folder = layout.foldFolder(id, index)
    const saved = checkpointsOnDisk(folder, index, manifest.checkpoints)
    checkpoints.push(...saved)
    const isBorneOut = !fold.result || succeeds(() => checkFold(folder, made, fold))
    if (isBorneOut && fold.status !== 'interrupted') return fold
    const steps = Math.max(0, ...saved.map(({ step, isAside }) => (isAside ? 0 : step)))
    return { ...fold, status: 'interrupted', steps, result: isBorneOut ? fold.result : null }
  })
  const isCutShort = run.status === 'finished' && folds.some(({ status }) => status === 'interrupted')
  return { ...manifest, run: isCutShort ? { ...run, status: 'interrupted' } : run, folds, checkpoints }
}

export function restore(
  workspace: Workspace,
  id: string,
  { manifest, hasBulk, isStarred, isInTrash, sweep }: RunCopy,
): void {
  const { db } = workspace
  const hasCurves = hasBulk && succeeds(() => checkBulk(workspace.runFolder(id), manifest))
  deleteRows(db, id)
  insertManifest(workspace, id, asOnDisk(workspace, id, manifest), hasCurves)
  annotateRun(db, { id, isStarred })
  addLogEntry(db, id, null, 'info', 'Restored from its folder.')
  if (!hasCurves && manifest.lanes.length > 0) addWarning(db, id, NO_CURVES)
  if (sweep && !findSweep(db, sweep.id)) insertSweep(db, { ...sweep, design: sweep.design as unknown as Design })
  if (sweep) joinSweep(db, sweep.id, [id])
  if (isInTrash) moveToTrash(db, id)
  const { made } = manifest
  const datasets = made.kind === 'logs' ? [] : [made.record.data, made.record.test]
  for (const dataset of datasets) if (dataset) enterConverted(db, dataset.fingerprint)
}
