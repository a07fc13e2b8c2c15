// The files of a dataset that has many: from a manifest, from folders, or one recording alone.
import { basename } from 'node:path'
import { InputError } from '#shared/errors'
import { absolutePath } from '../../../files/disk'
import { TABLE_EXTENSIONS } from '../../../files/table'
import { studyEvents } from '../bids/events'
import { sidecarFinder } from '../bids/sidecars'
import { hasExtension, isAlwaysRecording, type Probe } from '../format'
import { FROM_FOLDER } from '../tables/point-columns'
import { isNamedManifest } from '../tables/sheet'
import { annotationFile, besideFinder } from './annotation-files'
import type { Entry, Listing } from './entry'
import { listFolder } from './folder'
import { readManifest } from './manifest'
import { memberOf } from './members'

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
    const file = entry.annotations ?? events
    return { ...entry, bids, folder: isInStudy ? undefined : entry.folder, annotations: file && studyEvents(file) }
  })
  return { ...listing, entries }
}

function listRecording(probe: Probe): Listing | undefined {
  const { path, source, formats } = probe
  const format = probe.isFolder ? undefined : memberOf(path, probe)?.format
  if (!format?.openRecording) return undefined
  const areEpochsOfStudy =
    format.readTrials !== undefined && !source.literal && sidecarFinder()(path)?.channels !== undefined
  if (source.window === undefined && !isAlwaysRecording(format) && !areEpochsOfStudy) return undefined
  const annotations = source.annotations === undefined ? besideFinder(formats)(path) : absolutePath(source.annotations)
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
