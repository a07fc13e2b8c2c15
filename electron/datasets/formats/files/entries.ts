// The files of a dataset that has many: from a manifest, from folders, or one recording alone.
import { readdirSync, statSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { InputError } from '#shared/errors'
import { expandHome, reading } from '../../../files/disk'
import { TABLE_EXTENSIONS } from '../../../files/table'
import { compareNames } from '../../names'
import { hasExtension, isAlwaysRecording, type Probe } from '../format'
import { isNamedManifest } from '../tables/sheet'
import { annotationFile, annotationFinder, besideFinder, isAnnotationFile } from './annotation-files'
import { checkCount, memberFormatOf, nameFrom, type Entry, type Listing } from './entry'
import { readManifest } from './manifest'

const BIDS_SIDECAR = /^(dataset_description\.json|participants\.(tsv|json)|sub-.*(_channels\.tsv|\.json))$/

const DEEPEST = 5

function filesUnder(folder: string, depth: number, found: string[] = []): string[] {
  const entries = reading(folder, () => readdirSync(folder, { withFileTypes: true }))
    .filter(({ name }) => !/^\.|^__MACOSX$|^Thumbs\.db$/.test(name))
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

function listFolder(probe: Probe): Listing | undefined {
  const { path: folder, source, formats } = probe
  const manifest = readdirSync(folder).find(isNamedManifest)
  if (manifest) return readManifest(join(folder, manifest), probe, true)
  const all = filesUnder(folder, DEEPEST)
  const companions = new Set(all.filter((path) => isAnnotationFile(formats, path)))
  const members = all.flatMap((path) => {
    const format = memberFormatOf(formats, path)
    return format ? { path, format } : []
  })
  // Beside recordings in a format of their own, tables are notes.
  const hasRecordings = members.some(({ format }) => isAlwaysRecording(format))
  const data = members.filter(
    ({ path, format }) => isAlwaysRecording(format) === hasRecordings && !companions.has(path),
  )
  const nested = data.filter(({ path }) => dirname(path) !== folder)
  const mayBeFlat = hasRecordings || source.window !== undefined || source.unlabelled
  if (data.length === 0 || (nested.length === 0 && !mayBeFlat)) return undefined
  const annotationsFor = annotationFinder([...companions])
  const entries = (nested.length > 0 ? nested : data).map(({ path, format }): Entry => {
    const name = nameFrom(folder, path)
    return {
      path,
      format,
      name,
      folder: nested.length > 0 ? name.split('/')[0] : undefined,
      annotations: annotationFile(formats, annotationsFor(path)),
    }
  })
  const used = new Set(entries.flatMap(({ path, annotations }) => [path, annotations?.path]))
  return {
    entries,
    others: all.flatMap((path) => (used.has(path) || BIDS_SIDECAR.test(basename(path)) ? [] : nameFrom(folder, path))),
  }
}

function listManifest(probe: Probe): Listing | undefined {
  const { path, source } = probe
  if (!hasExtension(path, TABLE_EXTENSIONS)) return undefined
  return readManifest(path, probe, source.layout ? source.layout === 'manifest' : isNamedManifest(path))
}

function listRecording({ path, source, formats }: Probe): Listing | undefined {
  const format = memberFormatOf(formats, path)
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
  return listing ?? (probe.isFolder ? undefined : listRecording(probe))
}
