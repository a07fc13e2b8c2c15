// The files of a dataset that has many: from a manifest, from folders, or one recording alone.
import { readdirSync, statSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { InputError } from '#shared/errors'
import { expandHome, reading, statOf } from '../../../files/disk'
import { TABLE_EXTENSIONS } from '../../../files/table'
import { compareNames } from '../../names'
import { isMetadata, isSubjectFolder, recordingName } from '../bids/names'
import { isStudyFolder, sidecarFinder } from '../bids/sidecars'
import { hasExtension, isAlwaysRecording, type Probe } from '../format'
import { withoutPartsAsClasses } from '../images/parts'
import { FROM_FOLDER } from '../tables/point-columns'
import { isNamedManifest } from '../tables/sheet'
import { whyUnread } from '../unread'
import { annotationFile, annotationFinder, besideFinder, isAnnotationFile } from './annotation-files'
import { checkCount, nameFrom, type Entry, type Listing } from './entry'
import { fileFilter } from './file-filter'
import { readManifest } from './manifest'
import { companionsOf, isPlainSample, memberOf, membersAmong, type Member } from './members'

/** What PhysioNet puts beside the records. */
const OF_ARCHIVE = /^(RECORDS.*|ANNOTATORS|(SHA\d+|MD5)SUMS(\.txt)?|DOI|index\.html|robots\.txt)$/

const DEEPEST = 5
const MOST_TABLES = 5

export function filesUnder(folder: string, depth = DEEPEST, found: string[] = []): string[] {
  const entries = reading(folder, () => readdirSync(folder, { withFileTypes: true }))
    .filter(({ name }) => !OF_ARCHIVE.test(name) && !/^\.|^~\$|^__MACOSX$|^Thumbs\.db$|^desktop\.ini$/.test(name))
    .sort((a, b) => compareNames(a.name, b.name))
  for (const entry of entries) {
    const path = join(folder, entry.name)
    const target = entry.isSymbolicLink() ? statSync(path, { throwIfNoEntry: false }) : entry
    // A folder that lies too deep is listed like a file, to be named as not read.
    if (depth > 0 && target?.isDirectory()) filesUnder(path, depth - 1, found)
    else checkCount(folder, found.push(path))
  }
  return found
}

const subjectFolders = (folder: string, names: readonly string[]): string[] =>
  names
    .filter(isSubjectFolder)
    .sort(compareNames)
    .map((name) => join(folder, name))
    .filter((path) => statOf(path).isDirectory())

const isInShard = ({ path }: Member): boolean =>
  /^(fold|part|batch|shard|records)?[-_ ]?\d+$|^(train|test|val)/i.test(basename(dirname(path)))

/** Pictures and clips that lie in no class folders are often labelled by a table of any name beside them. */
function tableListing(names: readonly string[], probe: Probe): Listing | undefined {
  const tables = names.filter((name) => hasExtension(name, ['.csv', '.tsv', '.xlsx']) && !/^[.~]/.test(name))
  if (tables.length > MOST_TABLES || probe.source.files !== undefined) return undefined
  const listings = tables.flatMap((name) => readManifest(join(probe.path, name), probe, false) ?? [])
  const labelled = listings.filter(({ entries }) => entries.some(({ label }) => label !== undefined))
  return labelled.length === 1 ? labelled[0] : undefined
}

function listFolder(probe: Probe): Listing | undefined {
  const { path: folder, source, formats } = probe
  const names = reading(folder, () => readdirSync(folder))
  const manifest = names.find(isNamedManifest)
  if (manifest) return readManifest(join(folder, manifest), probe, true)
  const roots = isStudyFolder(folder, names) ? subjectFolders(folder, names) : [folder]
  const all = roots.reduce<string[]>((found, root) => filesUnder(root, DEEPEST, found), [])
  const isChosen = fileFilter(folder, all, source.files)
  const annotating = new Set(all.filter((path) => isAnnotationFile(formats, path)))
  const data = membersAmong(
    all.filter((path) => !annotating.has(path) && !isMetadata(path) && isChosen(path)),
    probe,
  )
  if (data.length === 0) return undefined
  const others = all.filter((path) => !isMetadata(path) && isChosen(path))
  // The tables beside recordings that cannot be read are no dataset of their own.
  if (data.every(isPlainSample) && others.some((path) => recordingName(path) && whyUnread(path))) return undefined
  const nested = data.filter(({ path }) => dirname(path) !== folder)
  const flat = data.filter(({ path }) => dirname(path) === folder)
  const isPlain = isPlainSample(data[0])
  // An archive may keep a few older recordings in a folder below the others.
  const isFlat = isPlain ? nested.length === 0 : flat.length > nested.length
  if (isFlat && isPlain && source.window === undefined && !source.unlabelled) return undefined
  const listed =
    !isPlain && (isFlat || new Set(nested.map(({ path }) => dirname(path))).size === 1 || data.every(isInShard))
      ? tableListing(names, probe)
      : undefined
  if (listed) return listed
  const annotationsFor = annotationFinder([...annotating])
  const placed = (isFlat ? flat : nested).map(({ path, format }): Entry => {
    const name = nameFrom(folder, path)
    return {
      path,
      format,
      name,
      folder: isFlat ? undefined : name.split('/')[0],
      annotations: annotationFile(formats, annotationsFor(path)),
    }
  })
  const entries = data[0].format.family && !source.unlabelled ? withoutPartsAsClasses(placed) : placed
  const used = new Set(
    entries.flatMap(({ path, annotations }) => [path, annotations?.path, ...companionsOf(path, probe)]),
  )
  return {
    entries,
    others: others.flatMap((path) => (used.has(path) ? [] : nameFrom(folder, path))),
  }
}

function listManifest(probe: Probe): Listing | undefined {
  const { path, source } = probe
  if (!hasExtension(path, TABLE_EXTENSIONS)) return undefined
  return readManifest(path, probe, source.layout ? source.layout === 'manifest' : isNamedManifest(path))
}

function withOwnFormats(listing: Listing, probe: Probe): Listing {
  const entries = listing.entries.map((entry) => {
    const member = memberOf(entry.path, probe)
    if (member) return { ...entry, ...member }
    throw new InputError(`${listing.manifest}: it lists ${entry.name}, which holds no samples and no recording.`)
  })
  return { ...listing, entries }
}

/** In a study, a subject's folder is no class unless data.label says so. */
function withSidecars(listing: Listing, { formats, source }: Probe): Listing {
  const find = sidecarFinder()
  const entries = listing.entries.map((entry): Entry => {
    const bids = source.literal ? undefined : find(entry.path)
    if (!bids) return entry
    const isInStudy = /^(sub-[^_.]+|ses-[^_.]+|i?eeg|emg)$/i.test(entry.folder ?? '') && source.label !== FROM_FOLDER
    const events =
      entry.label === undefined && entry.format.openRecording ? annotationFile(formats, bids.events) : undefined
    return { ...entry, bids, folder: isInStudy ? undefined : entry.folder, annotations: entry.annotations ?? events }
  })
  return { ...listing, entries }
}

function listRecording(probe: Probe): Listing | undefined {
  const { path, source, formats } = probe
  const format = probe.isFolder ? undefined : memberOf(path, probe)?.format
  if (!format?.openRecording || (source.window === undefined && !isAlwaysRecording(format))) return undefined
  const annotations =
    source.annotations === undefined ? besideFinder(formats)(path) : resolve(expandHome(source.annotations))
  return {
    entries: [{ path, format, name: basename(path), annotations: annotationFile(formats, annotations) }],
    others: [],
  }
}

/** Undefined if the path is not such a dataset. */
export function listEntries(probe: Probe): Listing | undefined {
  const listing = probe.isFolder ? listFolder(probe) : listManifest(probe)
  if (listing && probe.source.annotations !== undefined) {
    throw new InputError('data.annotations is for one recording. For several, give each its own in a manifest.')
  }
  if (listing?.manifest && probe.source.files !== undefined) {
    throw new InputError(
      `${listing.manifest}: data.files chooses among a folder's files, and here a manifest lists them.`,
    )
  }
  const found = listing?.manifest ? withOwnFormats(listing, probe) : (listing ?? listRecording(probe))
  return found && withSidecars(found, probe)
}
