// What a study says of each whole recording, and so could label it: of its subject, of its session, and in its name.
import { basename } from 'node:path'
import { isPersonal } from '../../attributes/privacy'
import { numberIn } from '../../labels/cells'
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

const FEWEST_IDS = 5

/** A column whose every text is one row's own, such as a code or a name, could be no label, and is not to be shown. */
function identifies({ rows }: SmallTable, column: string): boolean {
  const cells = rows.flatMap((row) => row(column) ?? [])
  return (
    cells.length >= FEWEST_IDS &&
    new Set(cells).size === cells.length &&
    cells.every((cell) => !Number.isFinite(numberIn(cell)))
  )
}

interface Indexed {
  rows: Map<string, SmallRow>
  /** Those that could be a label. */
  columns: string[]
}

function indexOf(table: SmallTable, kind: (typeof TABLES)[number]): Indexed {
  const ids = table.header.find((name) => meaningOf(name) === kind.meaning) ?? table.header[0]
  const isOfPerson = (column: string): boolean => kind.entity === 'sub' && identifies(table, column)
  return {
    rows: new Map(table.rows.map((row) => [keyOf(row(ids)), row])),
    columns: table.header.filter((column) => column !== ids && !isPersonal(column) && !isOfPerson(column)),
  }
}

function columnsIn(
  sidecars: readonly (Sidecars | undefined)[],
  kind: (typeof TABLES)[number],
  files: StudyFiles,
): Fact[] {
  const facts = new Map<string, Fact>()
  const indexed = new WeakMap<SmallTable, Indexed>()
  sidecars.forEach((own, place) => {
    const path = own?.[kind.table]
    if (path === undefined) return
    const table = files.table(path)
    const { rows, columns } = indexed.get(table) ?? indexOf(table, kind)
    indexed.set(table, { rows, columns })
    const row = rows.get(keyOf(own?.name.entities.get(kind.entity)))
    for (const name of columns) {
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
