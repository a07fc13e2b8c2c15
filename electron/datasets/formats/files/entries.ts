// The files of a dataset that has many: from a manifest, from folders, or one recording alone.
import { existsSync, readdirSync, statSync } from 'node:fs'
import { basename, dirname, extname, join, relative, resolve, sep } from 'node:path'
import { InputError } from '#shared/errors'
import type { DataSource } from '#shared/experiment/schema'
import { formatCount } from '#shared/format'
import { LIMITS } from '#shared/limits'
import type { RoleEntry } from '#shared/samples/roles'
import { expandHome, reading, statOf } from '../../../files/disk'
import { columnsAsked, numberIn } from '../../labels/cells'
import { EMPTY_SET, separatorsOf } from '../../labels/sets'
import { compareNames } from '../../names'
import { isEdf } from '../../recordings/annotations'
import { hasOnlyAnnotations } from '../../recordings/edf'
import type { Roles } from '../../roles/roles'
import { assignRoles, BY_NAME } from '../../roles/table'
import { hasExtension, type FilteredSource, type Source } from '../reader'
import { LabelColumns, type LabelFindings } from '../tables/label-columns'
import { checkWidth, namesOf, openWithHeader, tableOf, type Sheet } from '../tables/sheet'

export interface Entry {
  path: string
  /** From the dataset's folder, with forward slashes. */
  name: string
  subject?: string
  session?: string
  /** From a manifest, which overrules the file's own annotations. */
  label?: string
  /** The folder that would be its class. */
  folder?: string
  annotations?: string
}

export interface Listing {
  entries: Entry[]
  manifest?: string
  /** Names of files that are not read. */
  others: string[]
  /** Of the manifest's columns. */
  roles?: RoleEntry[]
  inManifest?: Source['inManifest']
  labelFindings?: LabelFindings
}

const TABLES = ['.csv', '.tsv', '.txt']
const FILE_NAME = /^(file|path|filename|filepath|recording)$/
const ANNOTATIONS_NAME = /^(annotations?|hypnogram|events)(file|path)?$/
const BIDS_SIDECAR = /^(dataset_description\.json|participants\.(tsv|json)|sub-.*(_channels\.tsv|\.json))$/
const MANIFEST_NAME = /^manifest\.(csv|tsv)$/i
const MANIFEST_BYTES = 2 ** 27
const MANIFEST_COLUMNS = 30
const DEEPEST = 5

const isDataFile = (path: string): boolean => isEdf(path) || hasExtension(path, '.npy', ...TABLES)
const nameFrom = (folder: string, path: string): string => relative(folder, path).replaceAll(sep, '/')

/** Among sets, an empty cell is the empty set. Otherwise it leaves the label to the file. */
function separatorsIn(sheet: Sheet, labels: LabelColumns): string | undefined {
  if (labels.columns.length !== 1) return undefined
  const cells = new Set<string>()
  for (const row of sheet.rows()) checkCount(sheet.path, cells.add(labels.read(row) ?? '').size)
  return [...cells].every((cell) => cell === '' || Number.isFinite(numberIn(cell)))
    ? undefined
    : separatorsOf([...cells])
}

/** Undefined for a table that is not one. */
function readManifest(path: string, source: FilteredSource, isSure: boolean): Listing | undefined {
  const { layout, label: labelName, group, ignore, window } = source
  if (!isSure && (layout || ignore || statOf(path).size > MANIFEST_BYTES)) return undefined
  const sheet = openWithHeader(path)
  const named = namesOf(sheet)
  const file = named.takeFirst(FILE_NAME)
  if (
    !isSure &&
    (file === undefined ||
      named.names.length > MANIFEST_COLUMNS ||
      !isDataFile(sheet.below.at(0)?.cells.at(file) ?? ''))
  ) {
    return undefined
  }
  if (file === undefined) throw new InputError(`${sheet.at(sheet.first.line)}: a manifest needs a column named file.`)
  // The same options may name columns inside the listed files.
  const ifHere = (name: typeof group): string | undefined =>
    typeof name === 'string' && named.matching(name).length > 0 ? name : undefined
  const asked = columnsAsked(labelName, named.names)
  // One label column that is here speaks for the others, so that a misspelt one is reported.
  const labelsHere = asked.some(ifHere) ? asked : undefined
  const inManifest = (['label', 'group'] as const).filter((key) => (key === 'label' ? labelsHere : ifHere(group)))
  const beside = besideFinder()
  const annotationsColumn = named.takeFirst(ANNOTATIONS_NAME)
  function byFormat(own: Roles): void {
    own.give(file, { role: 'recording', why: BY_NAME })
    own.give(annotationsColumn, { role: 'ignored', why: "It names the file of a recording's labels." })
  }
  const roles = assignRoles(
    { ...tableOf(sheet, 'file'), byFormat, hasSubjects: source.subject !== undefined },
    {
      label: labelsHere,
      group: ifHere(group),
      roles: source.roles,
      literal: source.literal,
      ignore: ignore?.filter(ifHere),
    },
  )
  const columns = [file, annotationsColumn, roles.first('subject'), roles.first('session')]
  const labels = new LabelColumns(sheet, roles, source)
  const setSeparators = source.like?.setSeparators ?? separatorsIn(sheet, labels)
  const entries: Entry[] = []
  const lines: Map<string, number> = new Map<string, number>()
  for (const row of sheet.rows()) {
    checkWidth(sheet, row)
    const [own, annotations, subject, session] = columns.map((column) => sheet.nameIn(row, column) ?? undefined)
    const label = labels.read(row) || (setSeparators && labels.columns.length > 0 ? EMPTY_SET : undefined)
    const mayHaveOwn = window !== undefined && !label
    const find = (name = ''): string => {
      const found = resolve(dirname(path), expandHome(name.replaceAll('\\', '/')))
      if (isDataFile(found) && existsSync(found)) return found
      throw new InputError(
        `${sheet.at(row.line)}: ${found} ${existsSync(found) ? 'is not an EDF, .npy or text file' : 'does not exist'}.`,
      )
    }
    const found = find(own)
    if (lines.has(found)) {
      throw new InputError(`${sheet.at(row.line)}: ${own} is already listed in line ${lines.get(found)}.`)
    }
    if (subject === '') throw new InputError(`${sheet.at(row.line)}: the subject is missing.`)
    lines.set(found, row.line)
    entries.push({
      path: found,
      name: nameFrom(dirname(path), found),
      subject,
      session,
      label,
      annotations: annotations ? find(annotations) : (mayHaveOwn && beside(found)) || undefined,
    })
    checkCount(path, entries.length)
  }
  if (entries.length === 0) throw new InputError(`${path}: there is nothing below the header.`)
  return {
    entries,
    manifest: path,
    others: [],
    roles: roles.entries(),
    inManifest,
    labelFindings: labels.finish(),
  }
}

function checkCount(path: string, count: number): void {
  if (count > LIMITS.files) {
    throw new InputError(`${path}: a dataset may have up to ${formatCount(LIMITS.files)} files.`)
  }
}

function filesUnder(folder: string, depth: number, found: string[] = []): string[] {
  const names = reading(folder, () => readdirSync(folder)).filter((name) => !/^\.|^__MACOSX$|^Thumbs\.db$/.test(name))
  for (const path of names.sort(compareNames).map((name) => join(folder, name))) {
    // A folder that lies too deep is listed like a file, to be named as not read.
    if (depth > 0 && statSync(path, { throwIfNoEntry: false })?.isDirectory()) filesUnder(path, depth - 1, found)
    else checkCount(folder, found.push(path))
  }
  return found
}

const stemOf = (path: string): string => basename(path, extname(path)).toLowerCase()
const ANNOTATION_SUFFIX = /[-_. ](events|annotations?|hypnogram|labels)$/

const isAnnotationFile = (path: string): boolean =>
  isDataFile(path) && ANNOTATION_SUFFIX.test(stemOf(path)) && (!isEdf(path) || hasOnlyAnnotations(path))

/** From a recording to the first file that annotates it. */
type Finder = (path: string) => string | undefined

/** x_events.tsv goes with x.edf and x_eeg.edf, and Sleep-EDF's SC4001EC-Hypnogram.edf with SC4001E0-PSG.edf. */
function annotationFinder(candidates: readonly string[]): Finder {
  const keyOf = (path: string, kind: 'stem' | 'night', name: string): string =>
    JSON.stringify([dirname(path), kind, name])
  const places = new Map<string, number>()
  candidates.forEach((candidate, place) => {
    const own = stemOf(candidate).replace(ANNOTATION_SUFFIX, '')
    const keys = [keyOf(candidate, 'stem', own)]
    if (/^s[ct]\d{4}\w\w$/.test(own)) keys.push(keyOf(candidate, 'night', own.slice(0, -1)))
    for (const key of keys) if (!places.has(key)) places.set(key, place)
  })
  return (path) => {
    const stem = stemOf(path)
    const short = stem.replace(/[-_](psg|eeg|ieeg|emg|ecg|physio)$/, '')
    const keys = [keyOf(path, 'stem', stem), keyOf(path, 'stem', short), keyOf(path, 'night', short.slice(0, -1))]
    return candidates.at(Math.min(...keys.map((key) => places.get(key) ?? candidates.length)))
  }
}

/** Finds the annotations beside a recording, and lists each folder once. */
function besideFinder(): Finder {
  const known = new Map<string, Finder>()
  return (path) => {
    const folder = dirname(path)
    const find =
      known.get(folder) ??
      annotationFinder(
        readdirSync(folder).flatMap((name) =>
          ANNOTATION_SUFFIX.test(stemOf(name)) && isDataFile(name) ? join(folder, name) : [],
        ),
      )
    known.set(folder, find)
    return find(path)
  }
}

function listFolder(folder: string, source: DataSource): Listing | undefined {
  const manifest = readdirSync(folder).find((name) => MANIFEST_NAME.test(name))
  if (manifest) return readManifest(join(folder, manifest), source, true)
  const all = filesUnder(folder, DEEPEST)
  const companions = new Set(all.filter(isAnnotationFile))
  const hasEdf = all.some(isEdf)
  const data = all.filter((path) => (hasEdf ? isEdf(path) : isDataFile(path)) && !companions.has(path))
  const nested = data.filter((path) => dirname(path) !== folder)
  if (data.length === 0 || (nested.length === 0 && !hasEdf && source.window === undefined && !source.unlabelled)) {
    return undefined
  }
  const annotationsFor = annotationFinder([...companions])
  const entries = (nested.length > 0 ? nested : data).map((path): Entry => {
    const name = nameFrom(folder, path)
    return {
      path,
      name,
      folder: nested.length > 0 ? name.split('/')[0] : undefined,
      annotations: annotationsFor(path),
    }
  })
  const used = new Set(entries.flatMap(({ path, annotations }) => [path, annotations]))
  return {
    entries,
    others: all.flatMap((path) => (used.has(path) || BIDS_SIDECAR.test(basename(path)) ? [] : nameFrom(folder, path))),
  }
}

/** Undefined if the path is not such a dataset. */
export function listEntries(path: string, source: DataSource): Listing | undefined {
  const isTable = hasExtension(path, ...TABLES)
  const listing = statOf(path).isDirectory()
    ? listFolder(path, source)
    : isTable
      ? readManifest(path, source, source.layout ? source.layout === 'manifest' : MANIFEST_NAME.test(basename(path)))
      : undefined
  if (listing && source.annotations !== undefined) {
    throw new InputError('data.annotations is for one recording. For several, give each its own in a manifest.')
  }
  if (listing || !(isEdf(path) || (isTable && source.window !== undefined))) return listing
  const annotations = source.annotations === undefined ? besideFinder()(path) : resolve(expandHome(source.annotations))
  return { entries: [{ path, name: basename(path), annotations }], others: [] }
}
