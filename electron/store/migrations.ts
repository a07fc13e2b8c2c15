import type { Database } from 'better-sqlite3'
import { InputError } from '#shared/errors'
import { freeName, putInPlace, removeFile } from '../files/disk'
import { FIRST_FORMAT, FIRST_SCHEMA } from './schema'
import { openSqlite } from './sqlite'

const newestOf = (migrations: readonly string[]): number => FIRST_FORMAT + migrations.length

/** 0 for an empty database. Refuses one that this release cannot read, before anything is written to it. */
export function formatOf(db: Database, migrations: readonly string[]): number {
  const sql = 'SELECT user_version AS format, (SELECT count(*) FROM sqlite_schema) AS parts FROM pragma_user_version'
  const { format, parts } = db.prepare(sql).get() as { format: number; parts: number }
  if (format > newestOf(migrations)) {
    throw new InputError(
      `${db.name} has format ${format}, and this Foldwise reads up to ${newestOf(migrations)}. Update Foldwise to open it.`,
    )
  }
  if (format < FIRST_FORMAT && parts > 0) {
    throw new InputError(
      `${db.name} is not the database of any release of Foldwise. Move it away, or set FOLDWISE_HOME to another folder.`,
    )
  }
  return format
}

/** Through a second connection, since SQLite cannot copy from inside the transaction that keeps writers out. */
function backUp({ name }: Database, format: number): void {
  // An earlier backup may be all that is left of something, so it is never replaced.
  const backup = `${freeName(`${name}.format-${format}`, ['.backup'])}.backup`
  const aside = `${backup}.part`
  const source = openSqlite(name, { readonly: true })
  try {
    removeFile(aside)
    source.prepare('VACUUM INTO ?').run(aside)
    putInPlace(aside, backup)
  } finally {
    source.close()
    removeFile(aside)
  }
}

/** All or nothing, and only once there is a backup. */
export function migrate(db: Database, migrations: readonly string[]): void {
  const newest = newestOf(migrations)
  if (formatOf(db, migrations) === newest) return
  db.transaction(() => {
    // Asked again under the lock, since another process may have just done it.
    const format = formatOf(db, migrations)
    if (format === newest) return
    if (format === 0) db.exec(FIRST_SCHEMA)
    else backUp(db, format)
    for (const sql of migrations.slice(Math.max(0, format - FIRST_FORMAT))) db.exec(sql)
    db.pragma(`user_version = ${newest}`)
  }).immediate()
}
