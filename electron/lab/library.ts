// The datasets of a workspace: converted once, and again only when their files change.
import { mkdtempSync, readdirSync, renameSync } from 'node:fs'
import { join, resolve } from 'node:path'
import type { Result } from '#shared/api'
import { range } from '#shared/arrays'
import type { DatasetEntry, DatasetInfo, SamplePlot } from '#shared/dataset'
import { READ_OPTION_NAMES } from '#shared/experiment/schema'
import { isConverted, readLabelling } from '../datasets/cache'
import type { ConvertRequest } from '../datasets/convert'
import { withPlotter } from '../datasets/plots'
import { locateDataset } from '../datasets/readers'
import type { FilteredSource } from '../datasets/readers/reader'
import { readCases } from '../datasets/volumes/cases'
import { expandHome, remove, sha256Of, statOf } from '../files/disk'
import { ask } from '../process/launcher'
import { VERSION } from '../runtime/version'
import * as datasets from '../store/datasets'
import type { Workspace } from '../store/workspace'
import type { Host } from './host'

function stampOf(files: readonly string[]): string {
  const states = files.map((file) => ({ file, stats: statOf(file) }))
  return sha256Of([
    JSON.stringify([VERSION, ...states.map(({ file, stats }) => [file, stats.size, stats.mtimeMs, stats.ctimeMs])]),
  ])
}

export class Library {
  private readonly converting = new Map<string, Promise<DatasetEntry>>()
  private readonly closing = new AbortController()

  constructor(
    private readonly workspace: Workspace,
    private readonly host: Host,
  ) {}

  async open({ filter, ...given }: FilteredSource): Promise<DatasetEntry> {
    const asked = { ...given, annotations: given.annotations && resolve(expandHome(given.annotations)) }
    const { path, files, testSibling } = locateDataset(asked)
    const options = READ_OPTION_NAMES.filter((name) => asked[name] !== undefined).map(
      (name) => [name, asked[name]] as const,
    )
    const source: FilteredSource = { path, ...Object.fromEntries(options), ...(filter && { filter }) }
    const [key, stamp] = [JSON.stringify(source), stampOf(files)]
    const known = datasets.findDataset(this.workspace.db, key, stamp)
    if (known && isConverted(this.workspace.datasetFolder(known.fingerprint))) {
      return { ...known, testSibling }
    }

    const conversion =
      this.converting.get(key) ?? this.convert(source, key, stamp).finally(() => this.converting.delete(key))
    this.converting.set(key, conversion)
    return conversion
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
  private removeUnused(): void {
    const { db, datasetsFolder } = this.workspace
    db.write(() => {
      const used = datasets.fingerprintsInUse(db)
      for (const name of readdirSync(datasetsFolder)) if (!used.has(name)) remove(join(datasetsFolder, name))
    })
  }

  async close(): Promise<void> {
    this.closing.abort()
    await Promise.allSettled(this.converting.values())
  }

  private async convert(source: FilteredSource, key: string, stamp: string): Promise<DatasetEntry> {
    const { db, owners } = this.workspace
    const request: ConvertRequest = { source, folder: mkdtempSync(join(owners.scratch, 'dataset-')) }
    try {
      const launch = { kind: 'reader', title: 'Foldwise reader', env: this.host.env } as const
      const info = await ask<DatasetInfo>(this.host.launcher, launch, request, this.closing.signal)
      const entry = db.write(() => {
        const folder = this.workspace.datasetFolder(info.fingerprint)
        if (!isConverted(folder)) {
          remove(folder)
          renameSync(request.folder, folder)
        }
        return datasets.saveDataset(db, key, stamp, info)
      })
      this.removeUnused()
      return entry
    } finally {
      remove(request.folder)
    }
  }
}
