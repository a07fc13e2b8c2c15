// Which checkpoints a fold keeps, and goes on from.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Parsed } from '#shared/api/contract'
import { CHECKPOINT_FILE, FOLD_FILES, pinMarkOf, type ResumePoint, type SavedCheckpoint } from '#shared/api/trainer'
import { checkpointName, pickCheckpoint, type Checkpoint } from '#shared/runs/checkpoints'
import { expiredCheckpoints, fateOnResume } from '#shared/runs/retention'
import { foldTitle } from '#shared/runs/run'
import { removeFile, sha256OfFile } from '../../files/disk'
import { entriesOf, finalNameOf } from '../../files/removal'
import { deleteCheckpoint, flagCheckpoint, readCheckpoints, saveCheckpoint } from '../../store/tables/checkpoints'
import { readFold, readSubmission, saveBestStep, type StoredFold } from '../../store/tables/folds'
import type { Workspace } from '../../store/workspace'
import { isFoldFile } from '../workspace/own-files'

const folderOf = (workspace: Workspace, run: string, fold: number): string =>
  join(workspace.foldFolder(run, fold), FOLD_FILES.checkpoints)

export function listCheckpoints(workspace: Workspace, run: string, onlyFold?: number): Checkpoint[] {
  const stored = readCheckpoints(workspace.db, run, onlyFold)
  const last = new Map(stored.filter(({ isAside }) => !isAside).map(({ fold, sha256 }) => [fold, sha256]))
  return stored.map(({ fold, step, file, sha256, bytes, createdAt, isBest, isPinned, isAside }) => ({
    fold,
    name: isAside ? `${checkpointName(step)}-${sha256.slice(0, 8)}` : checkpointName(step),
    step,
    path: join(folderOf(workspace, run, fold), file),
    sha256,
    bytes,
    createdAt,
    isBest,
    isLast: last.get(fold) === sha256,
    isPinned,
  }))
}

export function findCheckpoint(
  workspace: Workspace,
  run: string,
  fold: StoredFold,
  asked: string | number,
): Checkpoint {
  const title = foldTitle(fold.index)
  return pickCheckpoint(listCheckpoints(workspace, run, fold.index), asked, title)
}

export function setPin(workspace: Workspace, { id, fold, checkpoint, isPinned }: Parsed<'pinCheckpoint'>): Checkpoint {
  return workspace.db.write(() => {
    const found = findCheckpoint(workspace, id, readFold(workspace.db, id, fold), checkpoint)
    flagCheckpoint(workspace.db, id, found, 'pinned', isPinned)
    if (!isPinned) removeFile(pinMarkOf(found.path))
    else if (readSubmission(workspace.db, id, fold)) writeFileSync(pinMarkOf(found.path), '')
    return { ...found, isPinned }
  })
}

/** The chosen one or else the newest, then those before it in case it is damaged. */
export function checkpointsFrom(
  workspace: Workspace,
  run: string,
  fold: number,
  chosen?: Checkpoint,
): SavedCheckpoint[] {
  const all = readCheckpoints(workspace.db, run, fold).reverse()
  return [
    ...all.filter(({ sha256 }) => sha256 === chosen?.sha256),
    ...all.filter(({ isAside, step }) => !isAside && step < (chosen?.step ?? Infinity)),
  ]
}

/** Files go last, once the database no longer names them even after a power cut. */
function change(workspace: Workspace, run: string, fold: number, work: () => void): void {
  const { db } = workspace
  const filesNow = (): string[] => readCheckpoints(db, run, fold).map(({ file }) => file)
  const before = filesNow()
  db.writeDurably(work)
  const kept = new Set(filesNow())
  for (const file of before) if (!kept.has(file)) removeFile(join(folderOf(workspace, run, fold), file))
}

/** Also removes those that it makes expire. */
export function addCheckpoint(
  workspace: Workspace,
  run: string,
  fold: number,
  added: SavedCheckpoint,
  bestStep: number | null,
  keep: number,
): void {
  const { db } = workspace
  change(workspace, run, fold, () => {
    saveCheckpoint(db, run, fold, added)
    saveBestStep(db, run, fold, bestStep)
    for (const expired of expiredCheckpoints(readCheckpoints(db, run, fold), keep)) deleteCheckpoint(db, run, expired)
  })
}

/** For a finished blend, whose weights hold all that its checkpoints do. */
export function dropCheckpoints(workspace: Workspace, run: string, fold: number): void {
  const { db } = workspace
  const all = readCheckpoints(db, run, fold)
  if (all.length > 0) {
    change(workspace, run, fold, () => all.forEach((checkpoint) => deleteCheckpoint(db, run, checkpoint)))
  }
}

/**
 * Drops the damaged checkpoints and those beyond the trainer's resume point, of which pinned ones are set aside instead.
 * `alsoDo` is part of the same transaction, and learns whether the resume point had itself been set aside.
 */
export function goBackTo(
  workspace: Workspace,
  run: string,
  fold: number,
  resumePoint: ResumePoint,
  alsoDo: (wasAside: boolean) => void,
): void {
  const { db } = workspace
  change(workspace, run, fold, () => {
    const all = readCheckpoints(db, run, fold)
    for (const checkpoint of all) {
      const fate = fateOnResume(checkpoint, resumePoint)
      if (fate === 'dropped') deleteCheckpoint(db, run, checkpoint)
      else if (fate !== 'earlier') flagCheckpoint(db, run, checkpoint, 'aside', fate === 'set aside')
    }
    alsoDo(all.some(({ sha256, isAside }) => isAside && sha256 === resumePoint.sha256))
  })
}

/** What a killed process left half written, or whole but unrecorded. Call only while the fold has no trainer. */
export function removeStrayFiles(workspace: Workspace, run: string, fold: number): void {
  const recorded = new Set(readCheckpoints(workspace.db, run, fold).map(({ file }) => file))
  for (const within of ['', `${FOLD_FILES.checkpoints}/`, `${FOLD_FILES.next}/`]) {
    const folder = join(workspace.foldFolder(run, fold), within)
    for (const { name } of entriesOf(folder).filter(
      (entry) => entry.isFile() && isFoldFile(within + finalNameOf(entry.name)),
    )) {
      const path = join(folder, name)
      const hashStart = recorded.has(name) ? undefined : CHECKPOINT_FILE.exec(name)?.[2]
      const isUnrecorded = hashStart !== undefined && sha256OfFile(path).startsWith(hashStart)
      if (name.endsWith('.part') || name.endsWith(pinMarkOf('')) || isUnrecorded) removeFile(path)
    }
  }
}
