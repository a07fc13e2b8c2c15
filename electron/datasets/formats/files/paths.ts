// Whether the folders and names of a dataset's files are its classes or its subjects.
import { basename, dirname, extname } from 'node:path'
import { groupBy } from '#shared/arrays'
import type { RoleEntry, RoleName } from '#shared/samples/roles'
import { numberIn, splitCells } from '../../labels/cells'
import { mayBeMeasured } from '../../labels/measured'
import { withoutBad } from '../../recordings/bad'
import { rolesOfPaths, type PathRoles } from '../../roles/paths'
import { subjectMarksIn } from '../../roles/subject-names'
import { hasExtension } from '../format'
import { Reread, type RawSample, type Source } from '../reader'
import { FROM_FOLDER } from '../tables/point-columns'
import type { Entry } from './entry'
import { FROM_TRIGGERS } from './labelling'
import { haveOwnLabels } from './sample-files'
import { hasColumns, surveyColumns } from './surveys'

export const hasRole = (roles: readonly RoleEntry[], role: RoleName): boolean =>
  roles.some((entry) => entry.role === role)

export const stemsOf = (entries: readonly Entry[]): string[] => entries.map(({ name }) => basename(name, extname(name)))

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
      source.literal === true ||
      !hasRole(ofColumns, 'label') ||
      !subjectMarksIn(entries.map((entry) => entry.folder ?? ''))
    )
  }
  if (annotations || hasRole(ofColumns, 'label')) return false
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

/** As g1 and 01000 are in PhysioNet's archives. */
const SHARD = /^((g|part|batch|shard)[-_]?\d+|\d{2,}000)$/i
/** A folder that is only numbered is a shard if it has this many records. */
const FULL_SHARD = 100
const SERIAL = /^([a-z]*\d+)(_[lh]r)?$/i

/** An archive that numbers its records through, and shares them out among folders, says nothing of persons in its paths. */
function areInShards(entries: readonly Entry[]): boolean {
  if (!entries.every(({ path }) => hasExtension(path, ['.hea']))) return false
  const serials = new Set(stemsOf(entries).flatMap((stem) => SERIAL.exec(stem)?.[1] ?? []))
  const byFolder = groupBy(entries, ({ name }) => dirname(name))
  const folders = [...byFolder.keys()]
  if (serials.size < entries.length || subjectMarksIn(folders)) return false
  const isAnyFull = [...byFolder.values()].some(({ length }) => length >= FULL_SHARD)
  return folders
    .map((folder) => basename(folder))
    .every((name) => SHARD.test(name) || (isAnyFull && /^\d+$/.test(name)))
}

export function readPaths(entries: readonly Entry[], source: Source): PathRoles & { needsLabels: boolean } {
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
        areInShards(entries) ||
        entries[0].format.namesSubject?.(entries[0].path) === true ||
        hasRole(byNames, 'subject') ||
        source.forModel !== undefined ||
        source.pathsNameClasses === true,
    },
  )
  return { ...roles, needsLabels }
}

export function* unlessGroupsAreClasses(samples: Iterable<RawSample>): Generator<RawSample> {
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
