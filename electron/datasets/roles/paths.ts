// What the folders and the names of a dataset's files stand for.
import { range } from '#shared/arrays'
import type { Conventions } from '#shared/samples/dataset'
import type { DataSource } from '#shared/experiment/schema'
import { IDLE_IN_PATH, type RoleEntry, type RoleName } from '#shared/samples/roles'
import type { Cell } from '../attributes/cell'
import { cellsInName } from '../attributes/columns'
import { subjectFinder } from '../formats/files/subjects'
import { isLabelPattern, labelsInNames } from './name-labels'
import { classShare, namesNoOne, partsOf, personAmong, varietyOf, type NamePart } from './name-parts'
import { Roles, type Verdict } from './roles'
import { sessionIn, subjectMarksIn } from './subject-names'
import { giveKnownRoles, giveSetRoles } from './table'

/** For each file, where the paths say. */
export interface PathRoles extends Partial<Record<'labels' | 'subjects' | 'sessions', (string | undefined)[]>> {
  entries: RoleEntry[]
  /** The folders that are neither the class nor the person, and what its name says of a file. */
  cellsOf(file: number): Cell[]
  subjectPart?: string
  /** The one subject that all the files are of. */
  onlySubject?: string
  /** No word such as patient or S marks the subjects, so they may yet turn out to be the classes. */
  isDoubtful: boolean
}

export interface PathContext extends Pick<DataSource, 'subject' | 'label' | 'roles' | 'literal' | 'unlabelled'> {
  /** Nothing else labels the files. */
  needsLabels: boolean
  /** Or none are to be looked for. */
  hasSubjects: boolean
  /** Those of the training data. */
  like?: Conventions
}

const FILE_NAME = 'file name'
const WHY_SUBJECT: Record<NamePart['kind'], string> = {
  mark: 'It names a subject.',
  folder: 'There is a folder for each person.',
  word: 'A part of it repeats, as a person would.',
}

function chooseLabelFolder(roles: Roles, folders: readonly string[][], isLiteral = false): void {
  const open = roles.named.rest().filter((level) => level < folders.length)
  const plausible = open.filter((level) => {
    const values = folders[level]
    const isMarked = subjectMarksIn(values)?.every(([mark], file) => mark === values[file]) ?? false
    // Alone, folders for each person are the classes of a study that identifies them.
    const isPerson = isMarked && (open.length > 1 || /^sub-/i.test(values[0]))
    return !isPerson && !namesNoOne(values)
  })
  const likeliest = plausible.find((level) => classShare(folders[level]) >= 0.5 && varietyOf(folders[level]) > 1)
  const level = isLiteral
    ? open.at(0)
    : (likeliest ?? plausible.find((own) => varietyOf(folders[own]) > 1) ?? plausible.at(0))
  roles.give(level, { role: 'label', why: 'Nothing else gives the classes.' })
}

/** `paths` start at the dataset's folder, and have forward slashes. `stems` are the files' names without extensions. */
export function rolesOfPaths(paths: readonly string[], stems: readonly string[], context: PathContext): PathRoles {
  const folders = paths.map((path) =>
    path
      .split('/')
      .slice(0, -1)
      .filter((part) => part !== '..'),
  )
  const depth = folders.reduce((least, { length }) => Math.min(least, length), Infinity)
  const levels = [...range(depth).map((level) => folders.map((own) => own[level])), [...stems]]
  const roles = new Roles([...range(depth).map((level) => `folder ${level + 1}`), FILE_NAME], levels.length, '')
  const valuesOf = (role: RoleName): string[] | undefined => levels[roles.first(role) ?? -1]
  giveSetRoles(roles, context)
  giveKnownRoles(roles, context.like?.roles.filter(({ role }) => role === 'label') ?? [])
  const setSubjects = valuesOf('subject')
  const named = isLabelPattern(context.label)
    ? labelsInNames(context.label, stems, Boolean(context.unlabelled ?? context.like))
    : undefined
  if (context.needsLabels && !named && !valuesOf('label')) {
    chooseLabelFolder(roles, levels.slice(0, -1), context.literal)
  }
  const labels = named?.map((label) => label ?? '') ?? valuesOf('label')

  const pattern = context.subject === undefined ? undefined : subjectFinder(context.subject)
  if (pattern) roles.give(depth, { role: 'subject', why: 'Set in data.subject.' })
  const mayGuess = !context.literal && !context.hasSubjects
  const given = pattern ? paths.map(pattern) : setSubjects
  const parts = !given && mayGuess ? partsOf(levels, roles.named.rest(), labels !== undefined) : []
  const guessed = personAmong(parts, labels, context.like?.subjectPart)
  const isKnown = guessed?.key === context.like?.subjectPart
  const isOneSubject = guessed !== undefined && !isKnown && varietyOf(guessed.values) === 1
  const person = isOneSubject ? undefined : guessed
  if (person) roles.give(person.level, { role: 'subject', why: WHY_SUBJECT[person.kind] })

  for (const level of roles.named.rest().filter((own) => own < depth)) {
    const verdict: Verdict = levels[level].every(sessionIn)
      ? { role: 'session', why: 'By its name.' }
      : { role: 'ignored', why: IDLE_IN_PATH }
    roles.give(level, verdict)
  }
  roles.give(depth, {
    role: 'recording',
    why: isOneSubject ? 'Each file is one, and all are of one subject.' : 'Each file is one.',
  })
  const others = roles.all('ignored', 'recording', 'time').filter((level) => level < depth)
  return {
    cellsOf: (file) => [
      ...others.map((level) => ({ name: roles.nameOf(level), text: levels[level][file] })),
      ...cellsInName(stems[file]),
    ],
    labels: named ?? labels,
    subjects: given ?? person?.values,
    subjectPart: person?.key,
    sessions: valuesOf('session') ?? stems.map(sessionIn),
    isDoubtful: person !== undefined && person.kind !== 'mark' && !isKnown,
    onlySubject: isOneSubject ? guessed.values[0] : undefined,
    entries: roles.entries(),
  }
}
