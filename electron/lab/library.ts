// The datasets of a workspace: converted once, and again only when their files change.
import { existsSync, mkdirSync, readdirSync } from 'node:fs'
import { join, resolve } from 'node:path'
import type { Result } from '#shared/api'
import { range } from '#shared/arrays'
import type { DatasetEntry, DatasetInfo, SamplePlot } from '#shared/dataset'
import { READ_OPTION_NAMES } from '#shared/experiment/schema'
import { isConverted, readLabelling } from '../datasets/cache'
import {
  agreesWithItself,
  CHECKSUMS_FILE,
  hasChecksums,
  matchesChecksums,
  removeCopy,
  stateOfCopy,
  writeChecksums,
} from '../datasets/checksums'
import type { ConvertRequest } from '../datasets/convert'
import { withPlotter } from '../datasets/plots'
import { locateDataset } from '../datasets/readers'
import type { FilteredSource } from '../datasets/readers/reader'
import { readCases } from '../datasets/volumes/cases'
import { expandHome, flushFolder, removeTemporary, rename, sha256Of, statOf } from '../files/disk'
import { ask } from '../process/launcher'
import { VERSION } from '../runtime/version'
import * as datasets from '../store/datasets'
import { isTaken } from '../store/runs'
import type { Workspace } from '../store/workspace'
import type { Host } from './host'

function stampOf(files: readonly string[]): string {
  const states = files.map((file) => ({ file, stats: statOf(file) }))
  return sha256Of([
    JSON.stringify([VERSION, ...states.map(({ file, stats }) => [file, stats.size, stats.mtimeMs, stats.ctimeMs])]),
  ])
}

/** Long enough for the trials of a sweep to share one check. */
const CHECK_LASTS_MS = 60_000

const COPY_DAMAGED = {
  code: 'copy-damaged',
  message: "The workspace's converted copy of the data was damaged, so it has been made again. Check the disk.",
}

export class Library {
  /** By fingerprint: the state of each copy's files when they last matched their checksums. */
  private readonly checked = new Map<string, { state: string; at: number }>()
  private readonly converting = new Map<string, Promise<DatasetEntry>>()
  private readonly closing = new AbortController()

  constructor(
    private readonly workspace: Workspace,
    private readonly host: Host,
  ) {}

  /** For a glance, as at each keystroke in the form, any earlier check of the copy will do. */
  async open({ filter, ...given }: FilteredSource, isGlance = false): Promise<DatasetEntry> {
    const asked = { ...given, annotations: given.annotations && resolve(expandHome(given.annotations)) }
    const { path, files, testSibling } = locateDataset(asked)
    const options = READ_OPTION_NAMES.filter((name) => asked[name] !== undefined).map(
      (name) => [name, asked[name]] as const,
    )
    const source: FilteredSource = { path, ...Object.fromEntries(options), ...(filter && { filter }) }
    const [key, stamp] = [JSON.stringify(source), stampOf(files)]
    const known = datasets.findDataset(this.workspace.db, key, stamp)
    const folder = known && this.workspace.datasetFolder(known.fingerprint)
    if (known && (await this.isWhole(known.fingerprint, isGlance))) return { ...known, testSibling }

    const isDamaged = folder !== undefined && hasChecksums(folder)
    const conversion =
      this.converting.get(key) ?? this.convert(source, key, stamp).finally(() => this.converting.delete(key))
    this.converting.set(key, conversion)
    const entry = await conversion
    return isDamaged ? { ...entry, warnings: [...entry.warnings, COPY_DAMAGED] } : entry
  }

  /** For a copy whose source is not at hand. */
  async checkCopy(fingerprint: string): Promise<'whole' | 'damaged' | 'absent'> {
    const folder = this.workspace.datasetFolder(fingerprint)
    if (!hasChecksums(folder)) {
      if (!isConverted(folder)) return 'absent'
      if (agreesWithItself(folder)) writeChecksums(folder)
    }
    return (await this.isWhole(fingerprint)) ? 'whole' : 'damaged'
  }

  plots(id: number, page: number, limit: number): SamplePlot[] {
    const { fingerprint, classes, groups, volumes, conversations } = datasets.readDataset(this.workspace.db, id)
    if (volumes ?? conversations) return []
    const folder = this.workspace.datasetFolder(fingerprint)
    const labelling = readLabelling(folder)
    const members = classes.map((): number[] => [])
    labelling.labels.forEach((label, sample) => members[label].push(sample))
    // Classes take turns, so a page shows as many of them as it can, and the pages together every class.
    const samples = range(limit).map((slot) => {
      const turn = page * limit + slot
      const own = members[turn % classes.length]
      return own[Math.floor(turn / classes.length) % own.length]
    })
    const names = { classes: classes.map(({ name }) => name), groups: groups.map(({ name }) => name) }
    return withPlotter(folder, labelling, names, (plot) => [...new Set(samples)].map(plot))
  }

  volumes(id: number): Result<'listVolumes'> {
    const { fingerprint, volumes } = datasets.readDataset(this.workspace.db, id)
    const cases = volumes ? readCases(this.workspace.datasetFolder(fingerprint)) : []
    return cases.map(({ name, size, spacing }) => ({ name, size, spacing }))
  }

  forget(id: number): void {
    datasets.readDataset(this.workspace.db, id)
    datasets.deleteDataset(this.workspace.db, id)
    this.tidy()
  }

  /** Also drops the filtered recordings of runs that are gone. */
  tidy(): void {
    datasets.deleteUnusedFiltered(this.workspace.db)
    this.removeUnused()
  }

  /** Under the write lock, so that it cannot cross with another process putting a conversion in place. */
  removeUnused(): void {
    const { db } = this.workspace
    if (datasets.unusedCopies(db).length === 0) return
    this.workspace.mustWrite(() => {
      for (const fingerprint of datasets.unusedCopies(db)) {
        removeCopy(this.workspace.datasetFolder(fingerprint))
        datasets.dropConverted(db, fingerprint)
      }
    })
  }

  async close(): Promise<void> {
    this.closing.abort()
    await Promise.allSettled(this.converting.values())
  }

  private async isWhole(fingerprint: string, isGlance = false): Promise<boolean> {
    const folder = this.workspace.datasetFolder(fingerprint)
    const state = stateOfCopy(folder)
    const last = this.checked.get(fingerprint)
    if (last?.state === state && (isGlance || Date.now() - last.at < CHECK_LASTS_MS)) return true
    this.checked.delete(fingerprint)
    if (!(await matchesChecksums(folder, this.closing.signal))) return false
    this.checked.set(fingerprint, { state, at: Date.now() })
    return true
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
    const names = readdirSync(converted).filter((name) => name !== CHECKSUMS_FILE)
    for (const name of [...names, CHECKSUMS_FILE]) rename(join(converted, name), join(folder, name))
    flushFolder(folder)
    this.checked.set(fingerprint, { state: stateOfCopy(folder), at: Date.now() })
  }

  private async convert(source: FilteredSource, key: string, stamp: string): Promise<DatasetEntry> {
    const { db, owners } = this.workspace
    const request: ConvertRequest = { source, folder: owners.temporaryFolder('dataset') }
    try {
      const launch = { kind: 'reader', title: 'Foldwise reader', env: this.host.env } as const
      const info = await ask<DatasetInfo>(this.host.launcher, launch, request, this.closing.signal)
      const { fingerprint } = info
      const isThere = await this.isWhole(fingerprint)
      const mayRemove = !this.mayBeOfLostRun(fingerprint)
      // Entered by itself first, so that a kill while the files move leaves nothing unaccounted for.
      if (mayRemove) datasets.enterConverted(db, fingerprint)
      const entry = db.write(() => {
        if (mayRemove) datasets.enterConverted(db, fingerprint)
        if (!isThere || !hasChecksums(this.workspace.datasetFolder(fingerprint))) {
          this.putInPlace(request.folder, fingerprint)
        }
        return datasets.saveDataset(db, key, stamp, info)
      })
      this.removeUnused()
      return entry
    } finally {
      removeTemporary(request.folder)
    }
  }
}
