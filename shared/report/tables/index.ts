// A report's tables, in their order.
import { keysOf } from '../../arrays'
import type { Contents } from '../contents'
import type { Cell, Table } from './cells'
import { characteristics, columns } from './columns'
import { curve, drops, permutation } from './findings'
import { classes, folds, groups, leaderboard, metrics, metricsToRead, pairs, settings, sweep, trials } from './runs'
import { scores, scoresToRead } from './scores'
import { areOfOneDataset, cohort, subjects } from './subjects'

interface Entry {
  /** For choosing it. */
  title: string
  of: (contents: Contents) => Table
  /** Where a page wants another shape than a program does. */
  toRead?: (contents: Contents) => Table
}

export const TABLES = {
  cohort: { title: 'Subjects and classes', of: cohort },
  characteristics: { title: 'Subjects by site, sex and other columns', of: characteristics },
  leaderboard: { title: 'The leaderboard', of: leaderboard },
  scores: { title: 'Every metric, with its interval', of: scores, toRead: scoresToRead },
  pairs: { title: 'Paired differences', of: pairs },
  sweep: { title: "A sweep's choice on each fold", of: sweep },
  trials: { title: "A sweep's trials", of: trials },
  classes: { title: 'Scores by class, target or label', of: classes },
  columns: { title: 'Scores by site, sex and other columns', of: columns },
  permutation: { title: 'The permutation test', of: permutation },
  curve: { title: 'The learning curve', of: curve },
  drops: { title: 'What the model has learnt', of: drops },
  metrics: { title: 'Every metric, as the mean over folds', of: metrics, toRead: metricsToRead },
  folds: { title: 'Scores by fold', of: folds },
  subjects: { title: "Each subject's counts and score", of: subjects },
  groups: { title: 'Scores by group', of: groups },
  settings: { title: 'Settings that differ', of: settings },
} satisfies Record<string, Entry>
export type TableName = keyof typeof TABLES

export interface NamedTable extends Table {
  name: TableName
}

function withoutEmptyColumns(table: Table): Table {
  const isEmpty = (cell: Cell): boolean => typeof cell !== 'string' && cell.value === null
  const kept = table.header.map((_, column) => !table.rows.every((row) => isEmpty(row[column])))
  const narrowed = <Own>(row: readonly Own[]): Own[] => row.filter((_, column) => kept[column])
  return { ...table, header: narrowed(table.header), rows: table.rows.map(narrowed) }
}

export const filledTables = (contents: Contents, reader: 'person' | 'program'): NamedTable[] =>
  keysOf(TABLES)
    .map((name) => {
      const entry: Entry = TABLES[name]
      return {
        name,
        ...(reader === 'person' ? withoutEmptyColumns((entry.toRead ?? entry.of)(contents)) : entry.of(contents)),
      }
    })
    .filter(({ header, rows }) => rows.length > 0 && header.length > 1)

/** Those of a whole report. Where `subjects` has all the scores of `groups`, it stands for that. */
export const tablesOfReport = (contents: Contents): NamedTable[] =>
  filledTables(contents, 'person').filter(({ name }) => name !== 'groups' || !areOfOneDataset(contents))
