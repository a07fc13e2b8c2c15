import { dirname } from 'node:path'
import type { Database, Statement } from 'better-sqlite3'
import { InputError, messageOf } from '#shared/errors'
import { naturalKey } from '#shared/order'
import { codeOf, isDiskFull, pause } from '../files/disk'
import { formatOf, migrate } from './migrations'
import { isNetworkDisk } from './network-disk'
import { damagedDatabase, isCorruption } from './refusals'
import { MIGRATIONS } from './schema'
import { openSqlite } from './sqlite'

const BUSY_TIMEOUT_MS = 30_000

/** SQLite does not wait for a lock while it changes the journal mode, and two processes may open a new workspace at once. */
function setJournalMode(db: Database, mode: string): void {
  for (const deadline = Date.now() + BUSY_TIMEOUT_MS; ;) {
    try {
      return void db.pragma(`journal_mode = ${mode}`)
    } catch (error) {
      if (codeOf(error) !== 'SQLITE_BUSY' || Date.now() > deadline) throw error
      pause(5 + 20 * Math.random())
    }
  }
}

/** SQLite's own `lower` and `LIKE` know the case of ASCII letters only, and it sorts run 10 before run 2. */
function addTextFunctions(db: Database): void {
  const options = { deterministic: true }
  db.function('fold_case', options, (value: string | number | null) => value?.toString().toLowerCase() ?? null)
  db.function('natural_key', options, (text: string | null) => text && naturalKey(text))
  db.function('has_words', options, (text: string, words: string) => {
    const folded = text.toLowerCase()
    return Number(words.split(' ').every((word) => folded.includes(word)))
  })
}

/** The workspace's database, with each statement prepared once. */
export class Db {
  private readonly connection: Database
  private readonly statements = new Map<string, Statement>()

  constructor(path: string, { onNetwork = isNetworkDisk(dirname(path)), migrations = MIGRATIONS } = {}) {
    this.connection = openSqlite(path, { timeout: BUSY_TIMEOUT_MS })
    try {
      formatOf(this.connection, migrations)
      // WAL needs memory that all users of the file share, which machines on a network do not have.
      setJournalMode(this.connection, onNetwork ? 'DELETE' : 'WAL')
      // On macOS, a plain fsync leaves the data in the drive's own cache.
      this.connection.pragma('fullfsync = ON')
      migrate(this.connection, migrations)
      addTextFunctions(this.connection)
    } catch (error) {
      this.connection.close()
      if (isCorruption(error)) throw damagedDatabase(path, error)
      throw error instanceof InputError || isDiskFull(error)
        ? error
        : new Error(`${path} could not be opened: ${messageOf(error)}.`, { cause: error })
    }
  }

  /** Returns the number of rows changed. */
  run(sql: string, ...values: unknown[]): number {
    return this.prepare(sql).run(...values).changes
  }

  all<Row>(sql: string, ...values: unknown[]): Row[] {
    return this.prepare(sql).all(...values) as Row[]
  }

  /** Takes the write lock first. One taken halfway could fail at once instead of waiting its turn. */
  write<Value>(work: () => Value): Value {
    return this.connection.transaction(work).immediate()
  }

  /** Also outlasts a power cut, which WAL by itself does not promise of the latest writes. Inside another transaction, that one decides. */
  writeDurably<Value>(work: () => Value): Value {
    if (this.connection.inTransaction) return this.write(work)
    const usual = this.connection.pragma('synchronous', { simple: true }) as number
    // A rollback journal commits by being deleted, and only EXTRA flushes that. With WAL it is the same as FULL.
    this.connection.pragma('synchronous = EXTRA')
    try {
      return this.write(work)
    } finally {
      this.connection.pragma(`synchronous = ${usual}`)
    }
  }

  /** Sees one moment, whatever others write meanwhile. */
  read<Value>(work: () => Value): Value {
    return this.connection.transaction(work).deferred()
  }

  /** Differs after any change, by this connection or another. */
  get revision(): string {
    const [{ own }] = this.all<{ own: number }>('SELECT total_changes() AS own')
    return `${own} ${String(this.connection.pragma('data_version', { simple: true }))}`
  }

  get journal(): string {
    return this.connection.pragma('journal_mode', { simple: true }) as string
  }

  close(): void {
    this.connection.close()
  }

  private prepare(sql: string): Statement {
    const statement = this.statements.get(sql) ?? this.connection.prepare(sql)
    this.statements.set(sql, statement)
    return statement
  }
}

/** A column of JSON for a query over all runs, which one damaged row must not fail. */
export const wholeJson = (column: string): string => `iif(json_valid(${column}, 9), ${column}, '{}')`
