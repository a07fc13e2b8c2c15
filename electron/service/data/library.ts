// The datasets of a workspace: converted once, and again only when their files change.
import { existsSync, mkdirSync, readdirSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { range } from '#shared/arrays'
import { READ_OPTION_NAMES } from '#shared/experiment/schema'
import {
  datasetKindOf,
  type DatasetEntry,
  type DatasetInfo,
  type Relations,
  type SamplePlot,
} from '#shared/samples/dataset'
import { DATASET_KINDS } from '#shared/samples/kinds'
import { isConverted, readLabelling } from '../../datasets/cache'
import {
  agreesWithItself,
  CHECKSUMS_FILE,
  hasChecksums,
  matchesChecksums,
  removeCopy,
  stateOfCopy,
  writeChecksums,
} from '../../datasets/checksums'
import type { ConvertRequest } from '../../datasets/convert'
import { locateDataset } from '../../datasets/formats'
import type { FilteredSource } from '../../datasets/formats/reader'
import type { RelateRequest } from '../../datasets/main'
import { ORIGIN_FILES, originsCsv, readOrigins } from '../../datasets/origins'
import { decodeRelations } from '../../datasets/relations/stored'
import { withPlotter } from '../../datasets/signals/plots'
import { expandHome, flushFolder, removeTemporary, rename, sha256Of, statOf } from '../../files/disk'
import { readNpy } from '../../files/npy'
import { ask } from '../../process/launcher'
import { VERSION } from '../../runtime/version'
import * as datasets from '../../store/tables/datasets'
import { isTaken } from '../../store/tables/runs'
import type { Workspace } from '../../store/workspace'
import type { Host } from '../host'

function stampOf(files: readonly string[]): string {
  const states = files.map((file) => ({ file, stats: statOf(file) }))
  return sha256Of([
    JSON.stringify([VERSION, ...states.map(({ file, stats }) => [file, stats.size, stats.mtimeMs, stats.ctimeMs])]),
  ])
}

/** Long enough for the trials of a sweep to share one check. */
const CHECK_LASTS_MS = 60_000

const MOST_RELATED = 4

const COPY_DAMAGED = {
  code: 'copy-damaged',
  message: "The workspace's converted copy of the data was damaged, so it has been made again. Check the disk.",
}

export class Library {
  /** By fingerprint: the state of each copy's files when they last matched their checksums. */
  private readonly checked = new Map<string, { state: string; at: number }>()
  private readonly converting = new Map<string, Promise<DatasetEntry>>()
  /** By the two fingerprints. A plan asks for the same pair again and again. */
  private readonly related = new Map<string, Relations>()
  private readonly closing = new AbortController()

  constructor(
    private readonly workspace: Workspace,
    private readonly host: Host,
  ) {}

  /** For a glance, as at each keystroke in the form, any earlier check of the copy will do. */
  async open({ filter, like, ...given }: FilteredSource, isGlance = false): Promise<DatasetEntry> {
    const asked = { ...given, annotations: given.annotations && resolve(expandHome(given.annotations)) }
    const { path, files, testSibling } = locateDataset(asked)
    const options = READ_OPTION_NAMES.filter((name) => asked[name] !== undefined).map(
      (name) => [name, asked[name]] as const,
    )
    const source: FilteredSource = {
      path,
      ...Object.fromEntries(options),
      ...(filter && { filter }),
      ...(like && { like }),
    }
    const key = JSON.stringify(source)
    const stamp = stampOf(files)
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

  relationsOf({ id }: DatasetEntry): Relations {
    return decodeRelations(datasets.readRelations(this.workspace.db, id))
  }

  async originsCsv(source: FilteredSource): Promise<string> {
    const entry = await this.open(source, true)
    const { db } = this.workspace
    const origins = { names: datasets.readOriginNames(db, entry.id), relations: datasets.readRelations(db, entry.id) }
    return originsCsv(entry, readLabelling(this.workspace.datasetFolder(entry.fingerprint)), origins)
  }

  /** Of the first copy's samples followed by the second's. */
  async relate(...fingerprints: [string, string]): Promise<Relations> {
    const known = this.related.get(fingerprints.join())
    if (known) return known
    const folder = this.workspace.owners.temporaryFolder('dataset')
    try {
      const folders = fingerprints.map((fingerprint) => this.workspace.datasetFolder(fingerprint))
      const request: RelateRequest = { folders, into: join(folder, ORIGIN_FILES.relations) }
      await this.askReader(request)
      const relations = decodeRelations(readNpy(request.into, '<f8'))
      for (const oldest of [...this.related.keys()].slice(0, -MOST_RELATED)) this.related.delete(oldest)
      this.related.set(fingerprints.join(), relations)
      return relations
    } finally {
      removeTemporary(folder)
    }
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
    const entry = datasets.readDataset(this.workspace.db, id)
    if (!DATASET_KINDS[datasetKindOf(entry)].hasPlots) return []
    const { fingerprint, classes, groups, targets } = entry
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
    const names = { classes: classes.map(({ name }) => name), groups: groups.map(({ name }) => name), targets }
    return withPlotter(folder, labelling, names, (plot) => [...new Set(samples)].map(plot))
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
    const names = readdirSync(converted).filter(
      (name) => ![CHECKSUMS_FILE, ...Object.values(ORIGIN_FILES)].includes(name),
    )
    for (const name of [...names, CHECKSUMS_FILE]) rename(join(converted, name), join(folder, name))
    flushFolder(folder)
    this.checked.set(fingerprint, { state: stateOfCopy(folder), at: Date.now() })
  }

  private askReader<Answer>(request: ConvertRequest | RelateRequest): Promise<Answer> {
    const launch = { kind: 'reader', title: 'Foldwise reader', env: this.host.env } as const
    return ask<Answer>(this.host.launcher, launch, request, this.closing.signal)
  }

  private async convert(source: FilteredSource, key: string, stamp: string): Promise<DatasetEntry> {
    const { db, owners } = this.workspace
    const request: ConvertRequest = { source, folder: owners.temporaryFolder('dataset') }
    try {
      const info = await this.askReader<DatasetInfo>(request)
      const origins = readOrigins(request.folder)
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
        return datasets.saveDataset(db, key, stamp, info, origins)
      })
      this.removeUnused()
      return entry
    } finally {
      removeTemporary(request.folder)
    }
  }
}
