// The datasets of a workspace: converted once, and again only when their files change.
import { join, resolve } from 'node:path'
import type { CallContext } from '#shared/api/transport'
import { READ_OPTION_NAMES } from '#shared/experiment/schema'
import { datasetKindOf, type DatasetEntry, type Relations, type SamplePlot } from '#shared/samples/dataset'
import { DATASET_KINDS } from '#shared/samples/kinds'
import { isConverted, readLabelling } from '../../datasets/cache'
import { agreesWithItself, hasChecksums, writeChecksums } from '../../datasets/checksums'
import { locateDataset } from '../../datasets/formats'
import type { FilteredSource } from '../../datasets/formats/reader'
import type { RelateRequest } from '../../datasets/main'
import { ORIGIN_FILES, originLines } from '../../datasets/origins'
import { decodeRelations } from '../../datasets/relations/stored'
import { plotPage } from '../../datasets/signals/plots'
import { expandHome, removeTemporary, sha256Of, statOf } from '../../files/disk'
import { readNpy } from '../../files/npy'
import { VERSION } from '../../runtime/version'
import * as datasets from '../../store/tables/datasets'
import type { Workspace } from '../../store/workspace'
import type { Central } from '../central'
import type { Host } from '../host'
import { askReader, removeUnusedCopies } from './converter'

/** Rises when reading learns something that the entries stored earlier lack. */
const READING_VERSION = 2

function stampOf(files: readonly string[]): string {
  const states = files.map((file) => ({ file, stats: statOf(file) }))
  return sha256Of([
    JSON.stringify([
      VERSION,
      READING_VERSION,
      ...states.map(({ file, stats }) => [file, stats.size, stats.mtimeMs, stats.ctimeMs]),
    ]),
  ])
}

const MOST_RELATED = 4

const COPY_DAMAGED = {
  code: 'copy-damaged',
  message: "The workspace's converted copy of the data was damaged, so it has been made again. Check the disk.",
}

/** By the two fingerprints. A plan asks for the same pair again and again. */
const related = new Map<string, Relations>()

/** As one call sees them: what it waits for reports to it, and is cancelled with it. */
export class Library {
  constructor(
    private readonly workspace: Workspace,
    private readonly host: Host,
    private readonly central: Central,
    private readonly call: CallContext,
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
    if (known && (await this.central.isCopyWhole({ fingerprint: known.fingerprint, isGlance }, this.call))) {
      return { ...known, testSibling }
    }

    const isDamaged = folder !== undefined && hasChecksums(folder)
    const entry = await this.central.convert({ source, key, stamp }, this.call)
    return isDamaged ? { ...entry, warnings: [...entry.warnings, COPY_DAMAGED] } : entry
  }

  relationsOf({ id }: DatasetEntry): Relations {
    return decodeRelations(datasets.readRelations(this.workspace.db, id))
  }

  async originsCsv(source: FilteredSource): Promise<Iterable<string>> {
    const entry = await this.open(source, true)
    const { db } = this.workspace
    const origins = { names: datasets.readOriginNames(db, entry.id), relations: datasets.readRelations(db, entry.id) }
    return originLines(entry, readLabelling(this.workspace.datasetFolder(entry.fingerprint)), origins)
  }

  /** Of the first copy's samples followed by the second's. */
  async relate(...fingerprints: [string, string]): Promise<Relations> {
    const known = related.get(fingerprints.join())
    if (known) return known
    const folder = this.workspace.owners.temporaryFolder('dataset')
    try {
      const folders = fingerprints.map((fingerprint) => this.workspace.datasetFolder(fingerprint))
      const request: RelateRequest = { folders, into: join(folder, ORIGIN_FILES.relations) }
      await askReader(this.host, request, this.call)
      const relations = decodeRelations(readNpy(request.into, '<f8'))
      for (const oldest of [...related.keys()].slice(0, -MOST_RELATED)) related.delete(oldest)
      related.set(fingerprints.join(), relations)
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
    return (await this.central.isCopyWhole({ fingerprint }, this.call)) ? 'whole' : 'damaged'
  }

  plots(id: number, page: number, limit: number): SamplePlot[] {
    const entry = datasets.readDataset(this.workspace.db, id)
    if (!DATASET_KINDS[datasetKindOf(entry)].hasPlots) return []
    return plotPage(this.workspace.datasetFolder(entry.fingerprint), entry, page, limit)
  }

  forget(id: number): void {
    datasets.readDataset(this.workspace.db, id)
    datasets.deleteDataset(this.workspace.db, id)
    this.tidy()
  }

  /** Also drops the filtered recordings of runs that are gone. */
  tidy(): void {
    datasets.deleteUnusedFiltered(this.workspace.db)
    removeUnusedCopies(this.workspace)
  }
}
