// The datasets of a workspace: converted once, and again only when their files change.
import { basename, join } from 'node:path'
import type { Alignment } from '#shared/alignment/alignment'
import type { CallContext } from '#shared/api/transport'
import { range } from '#shared/arrays'
import { READ_OPTION_NAMES } from '#shared/experiment/schema'
import type { Attribute } from '#shared/samples/attributes'
import {
  datasetKindOf,
  type DatasetEntry,
  type Relations,
  type SamplePlot,
  type Warning,
} from '#shared/samples/dataset'
import { DATASET_KINDS } from '#shared/samples/kinds'
import { isConverted, readLabelling, type Labelling } from '../../datasets/cache'
import { agreesWithItself, hasChecksums, writeChecksums } from '../../datasets/checksums'
import { locateDataset } from '../../datasets/formats'
import type { FilteredSource } from '../../datasets/formats/reader'
import type { RelateRequest } from '../../datasets/main'
import { attributesIn, ORIGIN_FILES, originLines } from '../../datasets/origins'
import { decodeRelations } from '../../datasets/relations/stored'
import { plotPage } from '../../datasets/signals/plots'
import { absolutePath, removeTemporary, sha256Of, statOf } from '../../files/disk'
import { readNpy } from '../../files/npy'
import { VERSION } from '../../runtime/version'
import * as datasets from '../../store/tables/datasets'
import type { Workspace } from '../../store/workspace'
import type { Central } from '../central'
import type { Host } from '../host'
import { withLibraries } from '../../files/on-demand'
import { askReader, removeUnusedCopies, type Conversion } from './converter'

/** Rises when reading learns something that the entries stored earlier lack. */
const READING_VERSION = 4

/** Rises when aligning gives other values, since an aligned copy's fingerprint is that of its recipe. */
const ALIGNING_VERSION = 1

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

/** The warning for a folder that stands for its training file. */
export const ONLY_TRAINING_FILE = 'only-training-file'

/** As one call sees them: what it waits for reports to it, and is cancelled with it. */
export class Library {
  constructor(
    private readonly workspace: Workspace,
    private readonly host: Host,
    private readonly central: Central,
    private readonly call: CallContext,
  ) {}

  /** Lists nothing. For a glance, as at each keystroke in the form, any earlier check of the copy will do. */
  async open({ filter, like, patientsOf, ...given }: FilteredSource, isGlance = false): Promise<DatasetEntry> {
    const asked = { ...given, annotations: given.annotations && absolutePath(given.annotations) }
    const { path, files, testSibling, passedOver } = await withLibraries(() => locateDataset(asked))
    const options = READ_OPTION_NAMES.filter((name) => asked[name] !== undefined).map(
      (name) => [name, asked[name]] as const,
    )
    const source: FilteredSource = {
      path,
      ...Object.fromEntries(options),
      ...(filter && { filter }),
      ...(like && { like }),
      ...(patientsOf && { patientsOf }),
    }
    const ofTraining = patientsOf ? await withLibraries(() => locateDataset(patientsOf).files) : []
    const conversion = { source, key: JSON.stringify(source), stamp: stampOf([...files, ...ofTraining]) }
    const { entry, warnings } = await this.findOrMake(conversion, isGlance)
    const unread = (passedOver ?? []).map((name) => ({
      code: ONLY_TRAINING_FILE,
      message: `Only ${basename(path)} is trained on, and not ${name}. To score on that, give it as data.test.`,
    }))
    return { ...entry, testSibling, warnings: [...entry.warnings, ...warnings, ...unread] }
  }

  async add(source: FilteredSource): Promise<DatasetEntry> {
    const entry = await this.open(source, true)
    datasets.addToList(this.workspace.db, entry.id)
    return entry
  }

  /** The same entry, with the fingerprint of a copy in which each of the batches is aligned. */
  async align(entry: DatasetEntry, alignment: Alignment, batches: number[][]): Promise<DatasetEntry> {
    const unaligned = entry.fingerprint
    const fingerprint = sha256Of([JSON.stringify([ALIGNING_VERSION, unaligned, alignment, batches])])
    const { warnings } = await this.findOrMake({
      source: { from: entry.id, alignment, batches, fingerprint },
      key: JSON.stringify({ aligned: fingerprint, unaligned }),
      stamp: fingerprint,
    })
    return { ...entry, fingerprint, warnings: [...entry.warnings, ...warnings] }
  }

  /** Aligns the signals in a temporary folder together. */
  async alignLoose(folder: string, samples: number, alignment: Alignment): Promise<void> {
    await askReader(this.host, { alignment, batches: [range(samples)], folder, threads: 1 }, this.call)
  }

  attributesOf({ id }: DatasetEntry): Attribute[] {
    return attributesIn(datasets.readOriginNames(this.workspace.db, id))
  }

  relationsOf({ id }: DatasetEntry): Relations {
    return decodeRelations(datasets.readRelations(this.workspace.db, id))
  }

  async originsCsv(source: FilteredSource): Promise<Iterable<string>> {
    const entry = await this.open(source, true)
    return this.originLinesOf(entry, readLabelling(this.workspace.datasetFolder(entry.fingerprint)))
  }

  originLinesOf(entry: DatasetEntry, labelling: Labelling): Iterable<string> {
    return originLines(entry, labelling, datasets.readStoredOrigins(this.workspace.db, entry.id))
  }

  /** Of the first copy's samples followed by the second's. */
  async relate(...fingerprints: [string, string]): Promise<Relations> {
    const known = related.get(fingerprints.join())
    if (known) return known
    const folder = this.workspace.owners.temporaryFolder('dataset')
    try {
      const folders = fingerprints.map((fingerprint) => this.unalignedFolder(fingerprint))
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

  /** Also drops the filtered and aligned copies of runs that are gone. */
  tidy(): void {
    datasets.deleteUnusedFiltered(this.workspace.db)
    removeUnusedCopies(this.workspace)
  }

  private async findOrMake(
    conversion: Conversion,
    isGlance = false,
  ): Promise<{ entry: DatasetEntry; warnings: Warning[] }> {
    const { db } = this.workspace
    const neededMs = isGlance ? datasets.NEEDED_MS.glance : datasets.NEEDED_MS.work
    const known = datasets.findDataset(db, conversion.key, conversion.stamp)
    if (known) datasets.keepDataset(db, known.id, neededMs)
    if (known && (await this.central.isCopyWhole({ fingerprint: known.fingerprint, isGlance }, this.call))) {
      return { entry: known, warnings: [] }
    }
    const isDamaged = known !== undefined && hasChecksums(this.workspace.datasetFolder(known.fingerprint))
    const entry = await this.central.convert(conversion, this.call)
    datasets.keepDataset(db, entry.id, neededMs)
    return { entry, warnings: isDamaged ? [COPY_DAMAGED] : [] }
  }

  /** Two batches are aligned differently, which would hide the points that they share. */
  private unalignedFolder(fingerprint: string): string {
    const { workspace } = this
    const folder = workspace.datasetFolder(datasets.findUnaligned(workspace.db, fingerprint) ?? fingerprint)
    return isConverted(folder) ? folder : workspace.datasetFolder(fingerprint)
  }
}
