// Which of the columns that repeat is the person.
import { InputError } from '#shared/errors'
import { listSome } from '#shared/format'
import { comesInRuns, countsUp, determines } from './evidence'
import type { Roles } from './roles'
import type { Surveyed } from './survey'
import type { Meaning } from './words'

export interface Grouping {
  column: number
  meaning: Meaning | undefined
  values: Surveyed
  isText: boolean
}

/** With fewer values, a column is likelier a site, a side or an arm of the study. */
const FEW = 5
const FEWEST = 3

const isNestedWith = (a: Grouping, b: Grouping): boolean =>
  determines(a.values, b.values) || determines(b.values, a.values)

/** Folds by it also keep whole whatever lies inside it. */
const coarsestOf = (all: readonly Grouping[]): Grouping | undefined =>
  all
    .toSorted((a, b) => a.values.distinct - b.values.distinct)
    .find((one) => all.every((other) => isNestedWith(one, other)))

function ask({ place, named }: Roles, rivals: readonly Grouping[]): never {
  throw new InputError(
    `${place}: columns ${listSome(rivals.map(({ column }) => named.title(column)))} could each name the subject, and folds by the wrong one would give too good a score. Set data.group to the one that does.`,
  )
}

function amongUnnamed(roles: Roles, all: readonly Grouping[], label: Surveyed | undefined): Grouping | undefined {
  const repeating = all.filter(({ values }) => values.distinct >= FEWEST && values.distinct < values.codes.length)
  const unknown = repeating.filter(({ meaning }) => meaning === undefined || meaning === 'unit' || meaning === 'key')
  // An age that is the same in several rows may be all that tells the persons apart. A job is not.
  const standsForPerson = ({ meaning, isText, values }: Grouping): boolean =>
    meaning === 'fact' &&
    values.distinct >= FEW &&
    values.distinct <= values.codes.length / 2 &&
    (!isText || comesInRuns(values, label) || (label !== undefined && determines(values, label)))
  const preferred = [unknown.filter(({ values }) => values.distinct >= FEW), all.filter(standsForPerson), unknown].find(
    ({ length }) => length > 0,
  )
  if (!preferred) return undefined
  // A person who has one label is whom a model could recognise.
  const withOneLabel = preferred.filter(({ values }) => label && determines(values, label))
  const rivals = withOneLabel.length > 0 ? withOneLabel : preferred
  const chosen = coarsestOf(rivals)
  const worded = rivals.filter(({ isText, values }) => isText && values.distinct >= FEW)
  if (!chosen && worded.length > 1) ask(roles, worded)
  return chosen ?? rivals.reduce((a, b) => (b.values.distinct > a.values.distinct ? b : a))
}

/** An id that goes up row by row, and starts again in each group, may count trials and not persons. */
function countsTrials(roles: Roles, id: Grouping, group: Grouping, label: Surveyed | undefined): boolean {
  if (!countsUp(id.values)) return false
  const hasOneLabel = ({ values }: Grouping): boolean => label !== undefined && determines(values, label)
  if (group.values.distinct < FEW) return hasOneLabel(group)
  return hasOneLabel(id) ? ask(roles, [id, group]) : true
}

export function chooseSubject(
  roles: Roles,
  all: readonly Grouping[],
  label: Surveyed | undefined,
): { column: number; why: string } | undefined {
  const named = all.filter(({ meaning }) => meaning === 'subject')
  const varying = named.filter(({ values }) => values.distinct > 1)
  if (named.length > 0) {
    return {
      column: (varying.length > 0 ? (coarsestOf(varying) ?? ask(roles, varying)) : named[0]).column,
      why: 'By its name.',
    }
  }

  const group = all.find(({ meaning }) => meaning === 'group')
  // Beside a group, an id that comes twice here and there is still that of the sample.
  const id = all.find(
    ({ meaning, values }) => meaning === 'id' && values.distinct < (group ? 0.75 : 1) * values.codes.length,
  )
  if (id && !(group && countsTrials(roles, id, group, label))) {
    return { column: id.column, why: 'An id that repeats is taken for the person.' }
  }
  const unnamed = group && group.values.distinct >= FEW ? undefined : amongUnnamed(roles, all, label)
  const outdoesGroup = (own: Grouping): boolean =>
    !group || group.values.distinct < 2 || (own.values.distinct >= FEW && !determines(own.values, group.values))
  if (unnamed && outdoesGroup(unnamed)) {
    return { column: unnamed.column, why: 'Its values repeat as those of a person do, so folds keep them whole.' }
  }
  return group && { column: group.column, why: 'By its name.' }
}
