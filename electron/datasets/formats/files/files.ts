// A dataset of files, each one sample or one recording.
import { basename, dirname, extname } from 'node:path'
import { InputError } from '#shared/errors'
import { listSome, plural, quote } from '#shared/format'
import type { Warning } from '#shared/samples/dataset'
import type { RoleEntry, RoleName } from '#shared/samples/roles'
import type { Cell } from '../../attributes/cell'
import { participantReader, participantsFile } from '../../attributes/participants'
import { numberIn, splitCells } from '../../labels/cells'
import { mayBeMeasured } from '../../labels/measured'
import { withoutBad } from '../../recordings/bad'
import { isLabelPattern, refuseUnlabelledNames } from '../../roles/name-labels'
import { rolesOfPaths, type PathRoles } from '../../roles/paths'
import { subjectMarksIn } from '../../roles/subject-names'
import { filesOf } from '../bids/sidecars'
import { readStudy } from '../bids/study'
import type { Format } from '../format'
import { FILE_FOR_EACH_SAMPLE, mayLackLabels, Reread, type Findings, type RawSample, type Source } from '../reader'
import { withUsualChannels } from '../recordings/wfdb/usual-channels'
import { FROM_FOLDER } from '../tables/point-columns'
import { whyUnreadAmong } from '../unread'
import { listEntries } from './entries'
import type { Entry, Listing } from './entry'
import { FROM_TRIGGERS } from './labelling'
import { companionsOf } from './members'
import { readRecordings } from './recording-files'
import { haveOwnLabels, readSampleFiles } from './sample-files'

const has = (roles: readonly RoleEntry[], role: RoleName): boolean => roles.some((entry) => entry.role === role)

const hasColumns = (file?: { format: Format }): boolean => file?.format.surveyColumns !== undefined

/** Where the files have no columns, an option that names one would do nothing. */
function refuseIdleColumns(entries: readonly Entry[], source: Source, place: string): void {
  if (source.forModel || entries.some((entry) => hasColumns(entry) || entry.format.narrow || entry.format.readTrials))
    return
  const hasLabels =
    source.label === FROM_FOLDER ||
    source.label === FROM_TRIGGERS ||
    isLabelPattern(source.label) ||
    entries.some(({ annotations }) => hasColumns(annotations))
  const key = (['label', 'group'] as const).find(
    (one) => source[one] !== undefined && !source.inManifest?.includes(one) && !(one === 'label' && hasLabels),
  )
  if (key) {
    throw new InputError(`${place}: there is no column named ${quote(String(source[key]))} (data.${key}).`)
  }
}

/** By the first file, whose columns have the roles `ofColumns`. */
function areFoldersClasses(entries: readonly Entry[], source: Source, ofColumns: readonly RoleEntry[]): boolean {
  const [first] = entries
  const { path, format, folder, annotations } = first
  if (folder === undefined) return false
  if (source.label === FROM_FOLDER) return true
  if (source.window === undefined) {
    if (format.hasLabels) return false
    if (format.readTrials) return !haveOwnLabels(entries, source)
    return (
      source.literal === true || !has(ofColumns, 'label') || !subjectMarksIn(entries.map((entry) => entry.folder ?? ''))
    )
  }
  if (annotations || has(ofColumns, 'label')) return false
  if (hasColumns(first)) return true
  const recording = format.openRecording?.(path, source)
  if (!recording) return true
  const isAnnotated =
    withoutBad(recording.annotations, source).length > 0 || recording.stretches.some((own) => own.annotations)
  if (isAnnotated || recording.label !== undefined || source.label === FROM_TRIGGERS) return false
  // Triggers rank below folders, unless those are named for persons or all alike.
  const folders = entries.map((entry) => entry.folder ?? '')
  const namesNoClass =
    subjectMarksIn(folders) !== undefined || new Set(entries.map(({ name }) => dirname(name))).size === 1
  return !namesNoClass || !recording.spareEvents?.read().length
}

/** Undefined if no file has columns. */
function surveyColumns(entries: readonly Entry[], source: Source, hasSubjects: boolean): RoleEntry[] | undefined {
  const survey = entries.find(hasColumns)?.format.surveyColumns
  const paths = entries.flatMap(({ path, format }) => (format.surveyColumns === survey ? path : []))
  return survey?.(paths, source, hasSubjects)
}

function surveyFiles(entries: readonly Entry[], source: Source, findings: Findings): Partial<Source> | undefined {
  const survey = entries.find(({ format }) => format.survey)?.format.survey
  const paths = entries.flatMap(({ path, format }) => (format.survey === survey ? path : []))
  return survey?.(paths, source, findings)
}

const stemsOf = (entries: readonly Entry[]): string[] => entries.map(({ name }) => basename(name, extname(name)))

/** Clips and pictures have no labels inside. */
const lacksLabel = ({ format, folder, label, annotations }: Entry): boolean =>
  (folder ?? label ?? annotations) === undefined &&
  !format.hasLabels &&
  format.family !== undefined &&
  format.readSample !== undefined

function readPaths(entries: readonly Entry[], source: Source): PathRoles & { needsLabels: boolean } {
  const byNames = surveyColumns(entries, { ...source, like: source.like ?? { roles: [] } }, true) ?? []
  const isListed = entries.every(({ subject }) => subject !== undefined)
  const needsLabels = areFoldersClasses(entries, source, byNames)
  const roles = rolesOfPaths(
    entries.map(({ name }) => name),
    stemsOf(entries),
    {
      ...source,
      subject: isListed ? undefined : source.subject,
      needsLabels,
      hasSubjects:
        isListed ||
        entries[0].format.namesSubject?.(entries[0].path) === true ||
        has(byNames, 'subject') ||
        source.forModel !== undefined ||
        source.pathsNameClasses === true,
    },
  )
  return { ...roles, needsLabels }
}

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

function unreadWarning(names: readonly string[]): Warning {
  const why = whyUnreadAmong(names)
  return { code: 'unread-files', message: `Not read: ${listSome(names)}.${why ? ` Among them is ${why}.` : ''}` }
}

function* unlessGroupsAreClasses(samples: Iterable<RawSample>): Generator<RawSample> {
  const labels = new Map<string | null, number>()
  const groups = new Set<string | null>()
  const pairs = new Set<string>()
  for (const sample of samples) {
    labels.set(sample.label, (labels.get(sample.label) ?? 0) + 1)
    groups.add(sample.group)
    pairs.add(JSON.stringify([sample.label, sample.group]))
    yield sample
  }
  if (labels.size !== pairs.size || groups.size !== pairs.size) return
  // No two persons need have the same age.
  const areMeasured =
    [...labels.keys()].some((label) => splitCells(label ?? '').length > 1) ||
    mayBeMeasured([...labels].map(([label, count]) => ({ value: numberIn(label ?? ''), samples: count })))
  if (!areMeasured) throw new Reread({ pathsNameClasses: true })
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
    folder: paths.labels?.[index] ?? (has(paths.entries, 'subject') || isOneFolder ? undefined : entry.folder),
    subject: entry.subject ?? paths.subjects?.[index],
    session: entry.session ?? paths.sessions?.[index],
    cells: [...(entry.cells ?? []), ...paths.cellsOf(index)],
  }))
  if (!manifest && given.window === undefined && !mayLackLabels(given) && entries.every(lacksLabel)) {
    refuseUnlabelledNames(given.path, stemsOf(entries))
  }
  noteFiles(entries, manifest, paths, findings)
  if (others.length > 0) findings.warnings.push(unreadWarning(others))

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
  const described = withCells(samples, entries, participantReader(participants, findings))
  yield* paths.isDoubtful ? unlessGroupsAreClasses(described) : described
  findings.notes.push(...study.notes())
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
      read: (source, findings) => readFiles(listing, participants, source, findings),
    }
  },
}
