import { existsSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { cacheFolder } from '../runtime/places'

/** better-sqlite3 ships binaries for Node-API 10, which crash an older runtime instead of failing to load. */
export const runsShippedSqlite = (): boolean => Number(process.versions.napi) >= 10

const packageFile = (): string => createRequire(import.meta.filename).resolve('better-sqlite3/package.json')

/** Where better-sqlite3 looks first. An installed app has its binary here. */
export const compiledSqlitePath = (): string => join(dirname(packageFile()), 'build', 'Release', 'better_sqlite3.node')

/** Outlives node_modules, and serves an npm install whose folder the user cannot write to. */
export function cachedSqlitePath(): string {
  const { version } = JSON.parse(readFileSync(packageFile(), 'utf8')) as { version: string }
  return join(cacheFolder(), 'sqlite', `${version}-${process.platform}-${process.arch}.node`)
}

export function openSqlite(path: string, options: Sqlite.Options): Sqlite.Database {
  if (runsShippedSqlite() || existsSync(compiledSqlitePath())) return new Sqlite(path, options)
  if (existsSync(cachedSqlitePath())) return new Sqlite(path, { ...options, nativeBinding: cachedSqlitePath() })
  throw new Error(
    `SQLite has not been compiled for Node ${process.versions.node}. Run "npm run setup", or use Node 22.14 or later.`,
  )
}
