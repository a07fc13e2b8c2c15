// Makes and checks the workspace's converted copies of datasets, once for all the calls that want them.
import { existsSync, mkdirSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { asCancelled, type CallContext, type Progress } from '#shared/api/transport'
import type { DatasetEntry, DatasetInfo, Origins } from '#shared/samples/dataset'
import type { AlignRequest } from '../../datasets/alignment/align'
import { CHECKSUMS_FILE, hasChecksums, matchesChecksums, removeCopy, stateOfCopy } from '../../datasets/checksums'
import type { ConvertRequest } from '../../datasets/convert'
import type { FilteredSource } from '../../datasets/formats/reader'
import type { RelateRequest } from '../../datasets/main'
import { ORIGIN_FILES, readOrigins } from '../../datasets/origins'
import { flushFolder, removeTemporary, rename } from '../../files/disk'
import { ask, launcherForCall } from '../../process/launcher'
import * as datasets from '../../store/tables/datasets'
import { isTaken } from '../../store/tables/runs'
import type { Workspace } from '../../store/workspace'
import type { Host } from '../host'

/** A copy that is made from another, not from the files. */
interface Aligning extends Pick<AlignRequest, 'alignment' | 'batches'> {
  /** The other's entry. */
  from: number
  fingerprint: string
}

export interface Conversion {
  source: FilteredSource | Aligning
  /** What the dataset is stored under, and the state of its files. */
  key: string
  stamp: string
}

export interface CopyCheck {
  fingerprint: string
  /** For a glance, as at each keystroke in the form, any earlier check of the copy will do. */
  isGlance?: boolean
}

interface UnderWay {
  entry: Promise<DatasetEntry>
  controller: AbortController
  callers: Set<CallContext>
  progress: Progress
  abandonTimer?: NodeJS.Timeout
}

/** Long enough for the trials of a sweep to share one check. */
const CHECK_LASTS_MS = 60_000
/** A keystroke in the form cancels one plan, and the next wants the same dataset. */
const ABANDON_AFTER_MS = 1000

export function askReader<Answer>(
  host: Host,
  request: ConvertRequest | RelateRequest | AlignRequest,
  call: CallContext,
): Promise<Answer> {
  const launch = { kind: 'reader', title: 'Foldwise reader', env: host.env } as const
  return ask<Answer>(launcherForCall(host.launcher, call), launch, request, call.signal)
}

/** Under the write lock, so that it cannot cross with another process putting a conversion in place. */
export function removeUnusedCopies(workspace: Workspace): void {
  const { db } = workspace
  if (datasets.staleDatasets(db).length === 0 && datasets.unusedCopies(db).length === 0) return
  workspace.mustWrite(() => {
    for (const id of datasets.staleDatasets(db)) datasets.deleteDataset(db, id)
    for (const fingerprint of datasets.unusedCopies(db)) {
      removeCopy(workspace.datasetFolder(fingerprint))
      datasets.dropConverted(db, fingerprint)
    }
  })
}

export class Converter {
  /** By fingerprint: the state of each copy's files when they last matched their checksums. */
  private readonly checked = new Map<string, { state: string; at: number }>()
  private readonly underWay = new Map<UnderWay, string>()

  constructor(
    private readonly workspace: Workspace,
    private readonly host: Host,
  ) {}

  /** The reading stops when every call that waits for it has been cancelled. */
  async convert(conversion: Conversion, call: CallContext): Promise<DatasetEntry> {
    const { signal } = call
    signal.throwIfAborted()
    const [shared = this.start(conversion)] =
      [...this.underWay].find(([{ controller }, key]) => key === conversion.key && !controller.signal.aborted) ?? []
    clearTimeout(shared.abandonTimer)
    shared.callers.add(call)
    call.report(shared.progress)
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        shared.callers.delete(call)
        if (shared.callers.size === 0) {
          shared.abandonTimer = setTimeout(() => shared.controller.abort(), ABANDON_AFTER_MS).unref()
        }
        reject(asCancelled(signal))
      }
      signal.addEventListener('abort', leave)
      void shared.entry.then(resolve, reject).finally(() => signal.removeEventListener('abort', leave))
    })
  }

  async isWhole({ fingerprint, isGlance = false }: CopyCheck, signal: AbortSignal): Promise<boolean> {
    const folder = this.workspace.datasetFolder(fingerprint)
    const state = stateOfCopy(folder)
    const last = this.checked.get(fingerprint)
    if (last?.state === state && (isGlance || Date.now() - last.at < CHECK_LASTS_MS)) return true
    this.checked.delete(fingerprint)
    if (!(await matchesChecksums(folder, signal))) return false
    this.checked.set(fingerprint, { state, at: Date.now() })
    return true
  }

  async close(): Promise<void> {
    const all = [...this.underWay.keys()]
    for (const { controller } of all) controller.abort()
    await Promise.allSettled(all.map(({ entry }) => entry))
  }

  private start(conversion: Conversion): UnderWay {
    const controller = new AbortController()
    const report = (progress: Progress): void => {
      shared.progress = progress
      for (const caller of shared.callers) caller.report(progress)
    }
    const entry = this.makeCopy(conversion, { signal: controller.signal, report }).finally(() =>
      this.underWay.delete(shared),
    )
    const shared: UnderWay = { entry, controller, callers: new Set(), progress: { text: 'Reading the dataset' } }
    this.underWay.set(shared, conversion.key)
    return shared
  }

  /** A run that the database has lost may come back with a backup, and need its copy. */
  private mayBeOfLostRun(fingerprint: string): boolean {
    const { workspace } = this
    return (
      existsSync(workspace.datasetFolder(fingerprint)) &&
      !datasets.isEntered(workspace.db, fingerprint) &&
      workspace.runsOnDisk().some((id) => !isTaken(workspace.db, id))
    )
  }

  /** File by file, since the folder may hold something of the user's. The list comes last, and says that it is whole. */
  private putInPlace(converted: string, fingerprint: string): void {
    const folder = this.workspace.datasetFolder(fingerprint)
    mkdirSync(folder, { recursive: true })
    const names = readdirSync(converted).filter(
      (name) => ![CHECKSUMS_FILE, ...Object.values(ORIGIN_FILES)].includes(name),
    )
    for (const name of [...names, CHECKSUMS_FILE]) rename(join(converted, name), join(folder, name))
    flushFolder(folder)
    this.checked.set(fingerprint, { state: stateOfCopy(folder), at: Date.now() })
  }

  /** Fills `folder`, which is empty. */
  private async read(
    source: Conversion['source'],
    folder: string,
    call: CallContext,
  ): Promise<{ info: DatasetInfo; origins: Origins }> {
    const { workspace, host } = this
    if (!('alignment' in source)) {
      const info = await askReader<DatasetInfo>(host, { source, folder }, call)
      return { info, origins: readOrigins(folder) }
    }
    const { alignment, batches, fingerprint } = source
    const { id, ...info } = datasets.readDataset(workspace.db, source.from)
    const origins = datasets.readStoredOrigins(workspace.db, id)
    const from = workspace.datasetFolder(info.fingerprint)
    await askReader(host, { alignment, batches, from, folder, threads: host.cores }, call)
    return { info: { ...info, fingerprint }, origins }
  }

  private async makeCopy({ source, key, stamp }: Conversion, call: CallContext): Promise<DatasetEntry> {
    const { db, owners } = this.workspace
    const folder = owners.temporaryFolder('dataset')
    try {
      const { info, origins } = await this.read(source, folder, call)
      const { fingerprint } = info
      const isThere = await this.isWhole({ fingerprint }, call.signal)
      const mayRemove = !this.mayBeOfLostRun(fingerprint)
      // Entered by itself first, so that a kill while the files move leaves nothing unaccounted for.
      if (mayRemove) datasets.enterConverted(db, fingerprint)
      const entry = db.write(() => {
        if (mayRemove) datasets.enterConverted(db, fingerprint)
        if (!isThere || !hasChecksums(this.workspace.datasetFolder(fingerprint))) {
          this.putInPlace(folder, fingerprint)
        }
        return datasets.saveDataset(db, key, stamp, info, origins)
      })
      removeUnusedCopies(this.workspace)
      return entry
    } finally {
      removeTemporary(folder)
    }
  }
}
