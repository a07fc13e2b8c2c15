// A dataset of files, each one sample or one recording.
import { basename } from 'node:path'
import { listSome, plural, quote } from '#shared/format'
import type { ReadOption, Warning } from '#shared/samples/dataset'
import type { Cell } from '../../attributes/cell'
import { participantReader, participantsFile } from '../../attributes/participants'
import { refuseUnlabelledNames } from '../../roles/name-labels'
import type { PathRoles } from '../../roles/paths'
import { recordingName } from '../bids/names'
import { filesOf } from '../bids/sidecars'
import { readStudy } from '../bids/study'
import { formatByExtension, settingsOf, type Format, type Probe } from '../format'
import { FILE_FOR_EACH_SAMPLE, mayLackLabels, type Findings, type RawSample, type Source } from '../reader'
import { withUsualChannels } from '../recordings/wfdb/usual-channels'
import { whyUnreadAmong } from '../unread'
import { listEntries } from './entries'
import type { Entry, Listing } from './entry'
import { askingForLabel } from './label-question'
import { companionsOf } from './members'
import { hasRole, readPaths, stemsOf, unlessGroupsAreClasses } from './paths'
import { readRecordings } from './recording-files'
import { readSampleFiles } from './sample-files'
import { refuseIdleColumns, surveyColumns, surveyFiles } from './surveys'

/** Clips and pictures have no labels inside. */
const lacksLabel = ({ format, folder, label, annotations }: Entry): boolean =>
  (folder ?? label ?? annotations) === undefined &&
  !format.hasLabels &&
  format.family !== undefined &&
  format.readSample !== undefined

function noteFiles(
  entries: readonly Entry[],
  manifest: string | undefined,
  paths: PathRoles,
  { notes }: Findings,
): void {
  if (entries.length < 2) return
  notes.push(`${plural(entries.length, 'file')}${manifest ? `, as ${basename(manifest)} lists them` : ''}.`)
  if (paths.onlySubject) notes.push(`All are of the subject ${quote(paths.onlySubject)}.`)
  if (!paths.subjects) return
  const subjects = [...new Set(paths.subjects)].map((subject) => quote(subject ?? ''))
  const each =
    subjects.length === entries.length ? 'Each file has a subject of its own' : 'Their paths name the subjects'
  notes.push(`${each}: ${listSome(subjects, 3)}.`)
}

/** Converting a study's scans or its physiology would not get them read. */
function unreadWarning(names: readonly string[], isStudy: boolean): Warning {
  const why = whyUnreadAmong(isStudy ? names.filter(recordingName) : names)
  return { code: 'unread-files', message: `Not read: ${listSome(names)}.${why ? ` Among them is ${why}.` : ''}` }
}

/** What a manifest or a path says of a file overrules what the file says, and that what is said of its subject. */
function* withCells(
  samples: Iterable<RawSample>,
  entries: readonly Entry[],
  ofSubject: (subject: string) => Cell[],
): Generator<RawSample> {
  const ofFile = new Map(entries.map(({ name, cells }) => [name, cells]))
  for (const sample of samples) {
    const { origin, cells = [], group } = sample
    yield { ...sample, cells: [...(ofFile.get(origin?.[0] ?? '') ?? []), ...cells, ...ofSubject(group ?? '')] }
  }
}

function* readFiles(
  listing: Listing,
  participants: string | undefined,
  asked: Source,
  findings: Findings,
): Generator<RawSample> {
  const { manifest, others, roles = [], inManifest, labelFindings } = listing
  const study = readStudy(listing.entries, manifest !== undefined, asked, findings)
  const listed = withUsualChannels(study.entries, asked, findings)
  const given = { ...asked, inManifest, ...(study.hasLabels && { label: undefined }) }
  refuseIdleColumns(listed, given, manifest ?? given.path)
  const paths = readPaths(listed, given)
  const isOneFolder = !paths.needsLabels && !given.forModel && listed.every(({ folder }) => folder === listed[0].folder)
  const entries = listed.map((entry, index) => ({
    ...entry,
    folder: paths.labels?.[index] ?? (hasRole(paths.entries, 'subject') || isOneFolder ? undefined : entry.folder),
    subject: entry.subject ?? paths.subjects?.[index],
    session: entry.session ?? paths.sessions?.[index],
    cells: [...(entry.cells ?? []), ...paths.cellsOf(index)],
  }))
  if (!manifest && given.window === undefined && !mayLackLabels(given) && entries.every(lacksLabel)) {
    refuseUnlabelledNames(given.path, stemsOf(entries))
  }
  noteFiles(entries, manifest, paths, findings)
  if (others.length > 0) findings.warnings.push(unreadWarning(others, entries[0].bids !== undefined))

  // The columns get their roles once, and each file is then read like that.
  const hasSubjects = entries.every(({ subject }) => subject !== undefined)
  const surveyed = surveyColumns(entries, given, hasSubjects)
  const ofColumns = surveyed ?? given.like?.roles ?? []
  const source = {
    ...given,
    ...surveyFiles(entries, given, findings),
    like: { ...given.like, roles: [...(given.dropped ?? []), ...ofColumns] },
  }
  const { window } = source
  findings.format = window === undefined ? FILE_FOR_EACH_SAMPLE : 'recordings'
  findings.roles.push(...roles, ...paths.entries)
  Object.assign(findings, labelFindings)
  findings.subjectPart = paths.subjectPart
  if (window === undefined && surveyed) findings.roles.push(...ofColumns)
  const samples =
    window === undefined
      ? readSampleFiles(entries, source, findings)
      : readRecordings(entries, { ...source, window }, findings, !given.like && !given.literal)
  const described = withCells(
    askingForLabel(samples, listing, source),
    entries,
    participantReader(participants, findings),
  )
  yield* paths.isDoubtful ? unlessGroupsAreClasses(described) : described
  findings.notes.push(...study.notes())
}

function settingsFor({ entries, manifest }: Listing, { formats, source, isFolder }: Probe): ReadOption[] {
  const ofMembers = [...new Set(entries.map(({ format }) => format))].flatMap((format) => settingsOf(format, source))
  const ofManifest = (manifest && formatByExtension(formats, manifest)?.settings) || []
  const settings = new Set<ReadOption>(['label', 'subject', 'pick', ...ofMembers, ...ofManifest])
  if (!manifest) settings.add(isFolder ? 'files' : 'annotations')
  // It is for a table with a sample in each row.
  settings.delete('channels')
  return [...settings]
}

export const filesFormat: Format = {
  name: 'recordings and folders of files',
  extensions: [],
  description: 'a folder with a manifest.csv, or with a folder for each class',
  options: ['window', 'annotations', 'files', 'subject'],
  recognise(probe) {
    const listing = listEntries(probe)
    if (!listing) return undefined
    const participants =
      listing.entries.length > 1
        ? (participantsFile(probe.path, probe.isFolder) ?? listing.entries[0].bids?.participants)
        : undefined
    const files = [
      listing.manifest,
      participants,
      ...listing.entries.flatMap(({ path, annotations, bids }) => [
        path,
        annotations?.path,
        ...companionsOf(path, probe),
        ...(bids ? filesOf(bids) : []),
      ]),
    ]
    return {
      files: [...new Set(files)].filter((file) => file !== undefined),
      settings: settingsFor(listing, probe),
      read: (source, findings) => readFiles(listing, participants, source, findings),
    }
  },
}
