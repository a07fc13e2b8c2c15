// What a study says of each whole recording, and so could label it: of its subject, of its session, and in its name.
import { basename } from 'node:path'
import { isPersonal } from '../../attributes/privacy'
import { subjectKey } from '../../roles/subject-names'
import { meaningOf } from '../../roles/words'
import type { Entry } from '../files/entry'
import type { Sidecars } from './sidecars'
import type { SmallRow, SmallTable, StudyFiles } from './tables'

export interface Fact {
  name: string
  /** As in "the column group of participants.tsv". */
  from: string
  isColumn: boolean
  /** For each recording. */
  values: (string | undefined)[]
}

const TABLES = [
  { table: 'participants', entity: 'sub', meaning: 'subject' },
  { table: 'sessions', entity: 'ses', meaning: 'session' },
] as const
const ENTITIES = { task: 'task', ses: 'session', acq: 'acq' }

const keyOf = (name = ''): string => subjectKey(name.trim().replace(/^(sub|ses)-/i, ''))

function columnsIn(
  sidecars: readonly (Sidecars | undefined)[],
  kind: (typeof TABLES)[number],
  files: StudyFiles,
): Fact[] {
  const facts = new Map<string, Fact>()
  const indexed = new WeakMap<SmallTable, Map<string, SmallRow>>()
  sidecars.forEach((own, place) => {
    const path = own?.[kind.table]
    if (path === undefined) return
    const table = files.table(path)
    const ids = table.header.find((name) => meaningOf(name) === kind.meaning) ?? table.header[0]
    const rows = indexed.get(table) ?? new Map(table.rows.map((row) => [keyOf(row(ids)), row]))
    indexed.set(table, rows)
    const row = rows.get(keyOf(own?.name.entities.get(kind.entity)))
    for (const name of table.header.filter((column) => column !== ids && !isPersonal(column))) {
      const from = `the column ${name} of ${basename(path).split('_').at(-1)}`
      const fact = facts.get(name) ?? { name, from, isColumn: true, values: sidecars.map(() => undefined) }
      fact.values[place] = row?.(name)
      facts.set(name, fact)
    }
  })
  return [...facts.values()]
}

export function factsOf(entries: readonly Entry[], files: StudyFiles): Fact[] {
  const sidecars = entries.map(({ bids }) => bids)
  const inNames = Object.entries(ENTITIES).map(([entity, name]) => ({
    name,
    from: `the ${name} in its name`,
    isColumn: false,
    values: sidecars.map((own) => own?.name.entities.get(entity)),
  }))
  return [
    ...TABLES.flatMap((kind) => columnsIn(sidecars, kind, files)),
    ...inNames.filter(({ values }) => values.some(Boolean)),
  ]
}

export const valuesIn = ({ values }: Fact): string[] => [...new Set(values)].filter((value) => value !== undefined)
