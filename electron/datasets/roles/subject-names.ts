// Finds the person in a name such as P01_ses1, sub-03_task-rest or anna_run2.
import { foldedName } from '../names'
import { COUNTER_WORDS, plainName, RECORDING_WORDS, SESSION_WORDS, SUBJECT_WORDS } from './words'

/** A word that no letter comes before, and its number. */
const withNumber = (words: string, gap = '[-_ .]?'): RegExp => new RegExp(`(?<!\\p{L})(${words})${gap}\\d+`, 'iu')

/** The surest first. */
const SUBJECT_MARKS = [
  /(?<![\p{L}\d])sub-[\p{L}\d]+/iu,
  withNumber(`(${SUBJECT_WORDS})([-_ ]?(id|no|nr))?|pid`),
  // Sleep-EDF: the study, the subject and the night.
  /(?<![\p{L}\d])S[CT]\d{3}(?=\d[A-Z])/u,
  withNumber('p|id', '[-_]?'),
  withNumber('s', '[-_]?'),
]

const OCCASIONS = [
  /(?<![\p{L}\d])(ses|run|task|acq)-[\p{L}\d]+/giu,
  new RegExp(withNumber(`${SESSION_WORDS}|${RECORDING_WORDS}|${COUNTER_WORDS}|part|tp`), 'giu'),
  /(?<!\d)(19|20)\d\d[-_.]?[01]\d[-_.]?[0-3]\d(?!\d)/gu,
  /(?<!\d)[0-3]\d[-_.][0-3]\d[-_.](19|20)\d\d(?!\d)/gu,
  /(?<=[-_ .])([vtrsd]\d{1,2}|[tr]\d{3}|pre|post|before|after|baseline|follow[-_ ]?up\d*|retest)(?![\p{L}\d])/giu,
]
const SESSION_MARK = new RegExp(`(?<![\\p{L}\\d])ses-[\\p{L}\\d]+|${withNumber(SESSION_WORDS).source}`, 'iu')

export const sessionIn = (name: string): string | undefined => SESSION_MARK.exec(name)?.[0]

/** S1, s01 and S-01 are one person, but 1-12 and 11-2 are not. */
export const subjectKey = (name: string): string =>
  foldedName(name).replace(/(?<=\p{L})[-_ ]+|(?<![\d.])0+(?=\d)/gu, '')

const variety = (names: readonly string[]): number => new Set(names.map(subjectKey)).size

/** The first kind of mark that every name has, as it stands in each. */
export function subjectMarksIn(names: readonly string[]): RegExpExecArray[] | undefined {
  const mark = SUBJECT_MARKS.find((own) => names.every((name) => own.test(name)))
  return mark && names.map((name) => mark.exec(name)).filter((found) => found !== null)
}

/** Without sessions, runs and dates. Empty if nothing else is there. */
export function withoutOccasions(name: string): string {
  const rest = OCCASIONS.reduce((left, occasion) => left.replace(occasion, ''), name)
  return rest === name ? name : rest.replace(/([-_ .])[-_ .]+/g, '$1').replace(/^[-_ .]+|[-_ .]+$/g, '')
}

const FEWEST_WITH_SUFFIXES = 5

/** As in 101_2 and HC07b. The first part is the person only if it has the more values. */
function withoutSuffixes(names: readonly string[]): string[] {
  const suffixes = names.map((name) => /(?<=[\p{L}\d])[-_]\d{1,2}$|(?<=\d)[-_]?\p{L}$/u.exec(name)?.[0] ?? '')
  const persons = names.map((name, index) => name.slice(0, name.length - suffixes[index].length))
  return variety(persons) >= Math.max(FEWEST_WITH_SUFFIXES, variety(suffixes) + 1) ? persons : [...names]
}

/** For the different values of a column of subjects: the person in each. Those that hold nothing more stay as they are. */
export function personsIn(names: readonly string[]): string[] {
  const marks = subjectMarksIn(names)
  // What comes before the mark may be a site, where the numbers start again.
  const bare = names.map((name, index) =>
    withoutOccasions(marks ? name.slice(0, marks[index].index + marks[index][0].length) : name),
  )
  const isUseful = (persons: readonly string[]): boolean =>
    persons.every((person) => plainName(person) !== '') && variety(persons) > 1 && variety(persons) < variety(names)
  return [bare, withoutSuffixes(names)].find(isUseful) ?? [...names]
}
