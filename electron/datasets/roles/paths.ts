// What the folders and the names of a dataset's files stand for.
import { range } from '#shared/arrays'
import type { DataSource } from '#shared/experiment/schema'
import type { RoleEntry, RoleName } from '#shared/roles'
import { subjectFinder } from '../readers/subjects'
import { Roles, type Verdict } from './roles'
import { sessionIn, subjectKey, subjectMarksIn, withoutOccasions } from './subject-names'
import { giveKnownRoles, giveSetRoles } from './table'
import { soundsLikeClass } from './words'

/** For each file, where the paths say. */
export interface PathRoles extends Partial<Record<'labels' | 'subjects' | 'sessions', (string | undefined)[]>> {
  entries: RoleEntry[]
  /** The one subject that all the files are of. */
  onlySubject?: string
  /** No word such as patient or S marks the subjects, so they may yet turn out to be the classes. */
  isDoubtful: boolean
}

export interface PathContext extends Pick<DataSource, 'subject' | 'roles' | 'literal'> {
  /** Nothing else labels the files. */
  needsLabels: boolean
  /** Or none are to be looked for. */
  hasSubjects: boolean
  known?: readonly RoleEntry[]
}

const FILE_NAME = 'file name'
const PART_NAME = /^(train(ing)?|test(ing)?|val(id(ation)?)?|dev|raw|data|eeg|ieeg|meg|emg|ecg|anat|func)$/i
/** With fewer, a part of the names is likelier a side or a condition. */
const FEWEST_IN_NAMES = 3

const varietyOf = (values: readonly string[]): number => new Set(values.map(subjectKey)).size
const namesOccasions = (values: readonly string[]): boolean => values.every((value) => withoutOccasions(value) === '')
const classShare = (values: readonly string[]): number => values.filter(soundsLikeClass).length / values.length
const isClassesAgain = (values: readonly string[], labels: readonly string[] | undefined): boolean =>
  classShare(values) > 0.5 ||
  (labels !== undefined && varietyOf(labels.map((label, file) => `${label}/${values[file]}`)) === varietyOf(labels))

/** The first part of the names that repeats and is not the class, as anna does in walk_anna_2. A last number counts files. */
function repeatedPartOf(stems: readonly string[], labels: readonly string[] | undefined): string[] | undefined {
  const bare = stems.map(withoutOccasions)
  const repeats = (values: readonly string[], fewest: number): boolean =>
    !values.includes('') &&
    varietyOf(values) >= fewest &&
    varietyOf(values) < stems.length &&
    !isClassesAgain(values, labels)
  const parts = bare.map((stem) => stem.split(/[-_ .]+/))
  const shortest = parts.reduce((least, { length }) => Math.min(least, length), Infinity)
  for (const place of range(shortest)) {
    const values = parts.map((own) => own[place])
    const isLast = parts.every(({ length }, file) => length === place + 1 && bare[file] === stems[file])
    const countsFiles = isLast && values.every((value) => /\d$/.test(value))
    // In PD_01_run2 the person is PD_01.
    const upToHere = parts.map((own) => own.slice(0, place + 1).join('_'))
    if (countsFiles || !repeats(values, bare.some((stem, file) => stem !== stems[file]) ? 2 : FEWEST_IN_NAMES)) continue
    return /^\d+$/.test(values[0]) && !labels && repeats(upToHere, 2) ? upToHere : values
  }
  return undefined
}

function chooseLabelFolder(roles: Roles, folders: readonly string[][], isLiteral = false): void {
  const open = roles.named.rest().filter((level) => level < folders.length)
  const plausible = open.filter((level) => {
    const values = folders[level]
    const isMarked = subjectMarksIn(values)?.every(([mark], file) => mark === values[file]) ?? false
    // Alone, folders for each person are the classes of a study that identifies them.
    const isPerson = isMarked && (open.length > 1 || /^sub-/i.test(values[0]))
    return !isPerson && !namesOccasions(values) && !values.every((value) => PART_NAME.test(value))
  })
  const likeliest = plausible.find((level) => classShare(folders[level]) >= 0.5 && varietyOf(folders[level]) > 1)
  const level = isLiteral
    ? open.at(0)
    : (likeliest ?? plausible.find((own) => varietyOf(folders[own]) > 1) ?? plausible.at(0))
  roles.give(level, { role: 'label', why: 'Nothing else gives the classes.' })
}

/** Gives the part of the paths that has them its role. */
function guessSubjects(roles: Roles, levels: readonly string[][], labels: string[] | undefined): string[] | undefined {
  const open = roles.named.rest()
  const found = (level: number, subjects: string[], why: string): string[] => {
    if (varietyOf(subjects) > 1) roles.give(level, { role: 'subject', why })
    return subjects
  }
  const marked = open.flatMap((level) => {
    const marks = subjectMarksIn(levels[level])?.map(([mark]) => mark)
    return marks ? [{ level, marks }] : []
  })
  const surest = marked.find(({ marks }) => varietyOf(marks) > 1 && /^\p{L}{2}/u.test(marks[0]))
  if (surest) return found(surest.level, surest.marks, 'It names a subject.')

  const folder = open.find((level) => {
    const values = levels[level]
    const isOther =
      namesOccasions(values) || values.every((value) => PART_NAME.test(value)) || isClassesAgain(values, labels)
    return level < levels.length - 1 && varietyOf(values) > 1 && !isOther
  })
  const mark = marked.find(({ marks }) => varietyOf(marks) > 1) ?? marked.at(0)
  if (folder !== undefined && (!mark || folder < mark.level)) {
    return found(
      folder,
      levels[folder].map((name) => withoutOccasions(name) || name),
      'There is a folder for each person.',
    )
  }
  if (mark) return found(mark.level, mark.marks, 'It names a subject.')
  const repeated = open.includes(levels.length - 1) ? repeatedPartOf(levels[levels.length - 1], labels) : undefined
  return repeated && found(levels.length - 1, repeated, 'A part of it repeats, as a person would.')
}

/** `paths` start at the dataset's folder, and have forward slashes. `stems` are the files' names without extensions. */
export function rolesOfPaths(paths: readonly string[], stems: readonly string[], context: PathContext): PathRoles {
  const parts = paths.map((path) =>
    path
      .split('/')
      .slice(0, -1)
      .filter((part) => part !== '..'),
  )
  const depth = parts.reduce((least, { length }) => Math.min(least, length), Infinity)
  const levels = [...range(depth).map((level) => parts.map((own) => own[level])), [...stems]]
  const roles = new Roles([...range(depth).map((level) => `folder ${level + 1}`), FILE_NAME], levels.length, '')
  const valuesOf = (role: RoleName): string[] | undefined => levels[roles.first(role) ?? -1]
  giveSetRoles(roles, context)
  giveKnownRoles(roles, context.known?.filter(({ role }) => role === 'label') ?? [])
  const setSubjects = valuesOf('subject')
  if (context.needsLabels && !valuesOf('label')) chooseLabelFolder(roles, levels.slice(0, -1), context.literal)
  const labels = valuesOf('label')

  const pattern = context.subject === undefined ? undefined : subjectFinder(context.subject)
  if (pattern) roles.give(depth, { role: 'subject', why: 'Set in data.subject.' })
  const mayGuess = !context.literal && !context.hasSubjects
  const given = pattern ? paths.map(pattern) : setSubjects
  const guessed = !given && mayGuess ? guessSubjects(roles, levels, labels) : undefined
  const isOneSubject = guessed !== undefined && varietyOf(guessed) === 1

  for (const level of roles.named.rest().filter((own) => own < depth)) {
    const verdict: Verdict = levels[level].every(sessionIn)
      ? { role: 'session', why: 'By its name.' }
      : { role: 'ignored', why: 'It is neither the class nor the person.' }
    roles.give(level, verdict)
  }
  roles.give(depth, {
    role: 'recording',
    why: isOneSubject ? 'Each file is one, and all are of one subject.' : 'Each file is one.',
  })
  return {
    labels,
    subjects: given ?? (isOneSubject ? undefined : guessed),
    sessions: valuesOf('session') ?? stems.map(sessionIn),
    isDoubtful: guessed !== undefined && !subjectMarksIn(guessed),
    onlySubject: isOneSubject ? guessed[0] : undefined,
    entries: roles.entries(),
  }
}

/** For a column that names each row's file or trial, as S03_run2.csv does. */
export function subjectsInIds(ids: readonly string[]): string[] | undefined {
  const marks = subjectMarksIn(ids)?.map(([mark]) => mark)
  const stems = ids.map((id) => id.replace(/^.*[/\\]|\.[a-z]\w*$/gi, ''))
  const subjects =
    marks ?? (stems.every((stem) => withoutOccasions(stem) !== stem) ? repeatedPartOf(stems, undefined) : undefined)
  return subjects && varietyOf(subjects) > 1 && varietyOf(subjects) < varietyOf(ids) ? subjects : undefined
}
