// Makes runs' rows again from the copies in their folders.
import { existsSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import type { Repair } from '#shared/api/system'
import { CHECKPOINT_FILE, FOLD_FILES } from '#shared/api/trainer'
import { InputError, messageOf } from '#shared/errors'
import type { Design } from '#shared/sweep/design'
import { checkBulk, checkFold } from '../../exchange/check-pack'
import { manifestSchema, PACK_FILES, PACK_FORMAT, type Manifest } from '../../exchange/manifest'
import { freeName, isDiskFull, rename, sha256OfFile } from '../../files/disk'
import { entriesOf } from '../../files/removal'
import { LANES_FILE, type Layout } from '../../store/layout'
import { enterConverted } from '../../store/tables/datasets'
import { listLeftovers } from '../../store/tables/leftovers'
import { addLogEntry, readLog } from '../../store/tables/log'
import { addWarning } from '../../store/tables/records'
import { annotateRun, deleteRows, renumber } from '../../store/tables/runs'
import { findSweep, insertSweep, joinSweep } from '../../store/tables/sweeps'
import { saveDeletion } from '../../store/tables/trash'
import { lastCopyAt, saveLastCopyAt } from '../../store/tables/uncopied'
import type { Workspace } from '../../store/workspace'
import { insertManifest } from './manifests'
import { runCopySchema, type RunCopy } from './run-copies'

const NO_CURVES = {
  code: 'curves-incomplete',
  message: 'This run was restored from its folder, which lacked the latest part of its curves.',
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
function readCopy(layout: Layout, id: string): RunCopy | string {
  const path = layout.runCopyPath(id)
  if (!existsSync(path)) return 'its folder has no copy of its record'
  let raw: { manifest?: { format?: number } } | undefined
  try {
    raw = JSON.parse(readFileSync(path, 'utf8')) as typeof raw
    return runCopySchema.parse(raw)
  } catch (cause) {
    if (Number(raw?.manifest?.format) > PACK_FORMAT) {
      throw new InputError(`${path} was written by a newer Foldwise. Update Foldwise to repair this workspace.`, {
        cause,
      })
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

/** The curves that the folder has, which are those of when the run was last at rest. */
function savedLanes(folder: string, manifest: Manifest): Manifest['lanes'] | undefined {
  try {
    const lanes = manifestSchema.shape.lanes.parse(JSON.parse(readFileSync(join(folder, LANES_FILE), 'utf8')))
    checkBulk(folder, { ...manifest, lanes })
    return lanes
  } catch {
    // The next copy would replace them.
    const files = [LANES_FILE, PACK_FILES.points, PACK_FILES.histograms].map((name) => join(folder, name))
    for (const path of files.filter(existsSync)) rename(path, freeName(`${path}.damaged`))
    return undefined
  }
}

function restore(workspace: Workspace, id: string, copy: RunCopy): void {
  const { db } = workspace
  const { manifest, sweep } = copy
  const lanes = savedLanes(workspace.runFolder(id), manifest)
  deleteRows(db, id)
  insertManifest(workspace, id, { ...asOnDisk(workspace, id, manifest), lanes: lanes ?? [] }, lanes !== undefined)
  renumber(db, id, copy.number)
  annotateRun(db, { id, isStarred: copy.isStarred })
  addLogEntry(db, id, null, 'info', 'Restored from its folder.')
  if (!(lanes && copy.isAtRest) && manifest.lanes.length > 0) addWarning(db, id, NO_CURVES)
  if (sweep && !findSweep(db, sweep.id)) insertSweep(db, { ...sweep, design: sweep.design as unknown as Design })
  if (sweep) joinSweep(db, sweep.id, [id])
  if (copy.isInTrash) saveDeletion(db, id, copy.deletion ?? { at: copy.copiedAt, isWithSweep: false })
  const { made } = manifest
  const target = made.kind === 'trained' ? made.record.target : undefined
  const datasets = made.kind === 'logs' ? [] : [made.record.data, made.record.test, target]
  for (const dataset of datasets) if (dataset) enterConverted(db, dataset.fingerprint)
}

/** Call inside a transaction. */
export function restoreRuns(
  workspace: Workspace,
  ids: Iterable<string>,
  isWanted: (id: string, copy: RunCopy) => boolean = () => true,
): Pick<Repair, 'restored' | 'notRestored'> {
  const { db } = workspace
  const restored: string[] = []
  const notRestored: Repair['notRestored'] = []
  const leaving = new Set(listLeftovers(db).map(({ name }) => name))
  const copies: { id: string; copy: RunCopy }[] = []
  for (const id of ids) {
    if (leaving.has(id)) continue
    const copy = readCopy(workspace, id)
    if (typeof copy === 'string') notRestored.push({ id, cause: copy })
    else if (isWanted(id, copy)) copies.push({ id, copy })
  }
  for (const { id, copy } of copies.sort((a, b) => a.copy.number - b.copy.number)) {
    try {
      db.write(() => restore(workspace, id, copy))
      restored.push(id)
    } catch (error) {
      if (isDiskFull(error)) throw error
      notRestored.push({ id, cause: messageOf(error) })
    }
  }
  return { restored, notRestored }
}

const lastCopyOnDisk = ({ lastCopyPath }: Layout): number =>
  (existsSync(lastCopyPath) && parseInt(readFileSync(lastCopyPath, 'utf8'))) || 0

/** A backup that is put in the database's place is older than the folders, and its rows must not replace theirs. */
export function catchUpWithFolders(workspace: Workspace): void {
  const { db } = workspace
  // In this order, since another process may be copying.
  const onDisk = lastCopyOnDisk(workspace)
  if (onDisk <= lastCopyAt(db)) return
  db.writeDurably(() => {
    const known = lastCopyAt(db)
    if (onDisk <= known) return
    // An earlier release, which writes no copies, may have gone on with the backup. Its log then says so.
    const isNewer = (id: string, { copiedAt }: RunCopy): boolean =>
      copiedAt > Math.max(known, ...readLog(db, id, 1).map(({ at }) => at))
    restoreRuns(workspace, workspace.runsOnDisk(), isNewer)
    saveLastCopyAt(db, onDisk)
  })
}
