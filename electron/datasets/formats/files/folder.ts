// The files of a dataset that is a folder, each with the folder that would be its class.
import { readdirSync } from 'node:fs'
import { basename, dirname, join, sep } from 'node:path'
import { reading, statOf } from '../../../files/disk'
import { compareNames } from '../../names'
import { isMetadata, isSubjectFolder, recordingName } from '../bids/names'
import { isStudyFolder } from '../bids/sidecars'
import { hasExtension, type Probe } from '../format'
import { withoutPartsAsClasses } from '../images/parts'
import { isNamedManifest } from '../tables/sheet'
import { whyUnread } from '../unread'
import { annotationFile, annotationFinder, isAnnotationFile } from './annotation-files'
import { memberFormatOf, nameFrom, type Entry, type Listing } from './entry'
import { fileFilter } from './file-filter'
import { readManifest } from './manifest'
import { companionsOf, isPlainSample, membersAmong, type Member } from './members'
import { filesUnder } from './walk'

const MOST_TABLES = 5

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

/** Beside a study's recordings may lie copies under other names, and sound or motion that was recorded with them. */
function withoutStrays(paths: string[], { formats }: Probe): string[] {
  const named = paths.filter(recordingName)
  const ownersOf = (some: readonly string[]): number =>
    new Set(some.flatMap((path) => (memberFormatOf(formats, path) ? path.split(sep).findLast(isSubjectFolder) : [])))
      .size
  // Where most subjects have no such name, the folder only looks like a study.
  return 2 * ownersOf(named) > ownersOf(paths) ? named : paths
}

export function listFolder(probe: Probe): Listing | undefined {
  const { path: folder, source, formats } = probe
  const names = reading(folder, () => readdirSync(folder))
  const manifest = names.find(isNamedManifest)
  if (manifest) return readManifest(join(folder, manifest), probe, true)
  const isStudy = isStudyFolder(folder, names)
  const roots = isStudy ? subjectFolders(folder, names) : [folder]
  const all = roots.reduce<string[]>((found, root) => filesUnder(root, found), [])
  const isChosen = fileFilter(folder, all, source.files)
  const annotating = new Set(all.filter((path) => isAnnotationFile(formats, path)))
  const others = all.filter((path) => !isMetadata(path) && isChosen(path))
  const candidates = others.filter((path) => !annotating.has(path))
  const isOfStudy = isStudy || isSubjectFolder(basename(folder))
  const data = membersAmong(isOfStudy ? withoutStrays(candidates, probe) : candidates, probe)
  if (data.length === 0) return undefined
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
