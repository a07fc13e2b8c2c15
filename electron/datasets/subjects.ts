// Settles who is who once every sample has been read, for any kind of data.
import type { DataSource } from '#shared/experiment/schema'
import { listSome, quote } from '#shared/format'
import { summariseAttribute, type Attribute, type AttributeSummary } from '#shared/samples/attributes'
import type { Relations, Timeline } from '#shared/samples/dataset'
import type { FilteredSource } from './formats/reader'
import { mergeSubjects, mergeTwins } from './merging'
import { canonicalName, NameColumn, type Named } from './names'
import type { OriginTable } from './origins'
import { describeRelations, findRelations } from './relations/find'
import { personInIds } from './roles/name-parts'
import { sessionIn } from './roles/subject-names'
import { meaningOf } from './roles/words'

export interface Gathered {
  /** Has the converted values, and gets the table of origins. */
  folder: string
  groups: NameColumn
  areGroupsFiles?: boolean
  origins: OriginTable
  hashes: Float64Array
  /** Two users may well say the same, so that makes them no twins. */
  isText?: boolean
  /** Of signals and images. For measurements, bands of them. */
  labels?: Int32Array
  /** Whatever goes one to one with classes is no person, but what does so with ages may be. */
  areClasses?: boolean
  /** Each sample's measured label, where the file is in its order. */
  sortedBy?: Float32Array
  /** The order of the files, where they were found to follow each other. */
  sequence?: Timeline
}

export interface Subjects {
  /** Null if there are none. */
  groups: Named | null
  relations: Relations
  /** Undefined if there are none. */
  attributes?: AttributeSummary[]
  subjectPart?: string
  notes: string[]
}

export const keepsNames = ({ exactNames, literal }: DataSource): boolean => Boolean(exactNames ?? literal)

/** A column of ids such as S03_run2 has them, where no other does. */
function subjectsFromIds(
  { origins, labels, areClasses }: Gathered,
  known: string | undefined,
  notes: string[],
): [Named, string] | [] {
  const classes = labels && areClasses && new Set(labels).size > 1 ? Array.from(labels, String) : undefined
  const ids = [origins.namesOf('recording'), origins.namesOf('id')]
  const part = ids.map((own) => own && personInIds(own, classes, known)).find(Boolean)
  if (!part) return []
  const column = new NameColumn()
  for (const subject of part.values) column.push(canonicalName(subject), subject)
  const named = column.finish()
  notes.push(
    `The samples' ids name their subjects: ${listSome(
      named.tallies.map(({ name }) => quote(name)),
      3,
    )}.`,
  )
  return [named, part.key]
}

/** A column `group` that goes one to one with the label is the label again, as in BIDS's participants.tsv. */
function isArmOfStudy({ name, values, codes }: Attribute, labels: Int32Array | undefined): boolean {
  if (!labels || meaningOf(name) !== 'group') return false
  const pairs = new Set(Array.from(codes, (code, sample) => `${code} ${labels[sample]}`))
  return pairs.size === values.length && pairs.size === new Set(labels).size
}

function describeAttributes(attributes: readonly Attribute[]): string[] {
  const names = attributes.flatMap(({ name, role }) => (role ? [] : quote(name)))
  return names.length > 0
    ? [`Kept beside the samples, to score by or to leave out in turn: ${listSome(names, 8)}.`]
    : []
}

export function settleSubjects(source: FilteredSource, gathered: Gathered, mayUseIds = false): Subjects {
  const { folder, origins, hashes, labels, sortedBy } = gathered
  const notes: string[] = []
  const mayMerge = !keepsNames(source)
  const isNamed = gathered.groups.distinct > 0
  const [inIds, subjectPart] =
    !isNamed && mayMerge && mayUseIds ? subjectsFromIds(gathered, source.like?.subjectPart, notes) : []
  let groups = isNamed ? gathered.groups.finish() : (inIds ?? null)
  if (groups && mayMerge && !gathered.areGroupsFiles) {
    const { tallies, codes } = groups
    const sessions = tallies.map(({ name }) => sessionIn(name))
    if (sessions.some(Boolean)) {
      origins.replace(
        'session',
        Array.from(codes, (code) => sessions[code]),
      )
    }
    const merged = mergeSubjects(groups)
    notes.push(...merged.notes)
    groups = merged
  }

  const stated = gathered.sequence ?? origins.timeline(groups?.codes ?? null)
  const isOne = (groups?.tallies.length ?? 0) < 2
  const relations = findRelations([folder], { hashes, stated, labels: isOne ? labels : undefined, sortedBy })
  notes.push(...describeRelations(relations, stated))
  if (groups && mayMerge && !gathered.isText && (relations.copies ?? relations.found)) {
    const merged = mergeTwins(groups, relations)
    notes.push(...merged.notes)
    groups = merged
  }
  const attributes = origins.attributes(groups?.codes ?? null).filter((own) => !isArmOfStudy(own, labels))
  notes.push(...describeAttributes(attributes))
  origins.write(folder, relations, attributes)
  return {
    groups,
    relations,
    attributes: attributes.length > 0 ? attributes.map(summariseAttribute) : undefined,
    subjectPart,
    notes,
  }
}
