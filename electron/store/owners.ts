// Each process that opens a workspace holds a lock on a file of its own. The system lifts it when the process dies,
// so unlike a process id or a heartbeat it is not fooled by a reused number or a laptop's sleep.
import { randomUUID } from 'node:crypto'
import { existsSync, mkdirSync, mkdtempSync, statSync, utimesSync, writeFileSync } from 'node:fs'
import { hostname } from 'node:os'
import { join } from 'node:path'
import type { Database } from 'better-sqlite3'
import { codeOf, removeFile, removeTemporary, sha256Of } from '../files/disk'
import { entriesOf, removeIfEmpty } from '../files/removal'
import { openSqlite } from './sqlite'

const FILES = { lock: 'lock', script: 'job.sh' }
/** An empty file that is named for the machine, since a workspace on a network disk may serve several. */
const LIFE_FILE = `on-${sha256Of([hostname()]).slice(0, 16)}`
const ANY_LIFE_FILE = /^on-[0-9a-f]{16}$/
const PURPOSES = ['dataset', 'import', 'pack', 'predict', 'retrain'] as const
const TEMPORARY = new RegExp(`^(${PURPOSES.join('|')})-[A-Za-z0-9]{6}$`)
const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/
/** A new owner makes its folder a moment before it takes its lock, and then gives the lock this date. */
const SETTLING_MS = 60_000
const HELD = new Date('2000-01-01')

const ownersIn = (folder: string): string[] =>
  entriesOf(folder).flatMap((entry) => (entry.isDirectory() && UUID.test(entry.name) ? entry.name : []))

function isLocked(folder: string): boolean {
  const path = join(folder, FILES.lock)
  if (!existsSync(path)) return false
  let probe: Database | undefined
  try {
    probe = openSqlite(path, { timeout: 0, readonly: true })
    probe.pragma('user_version')
    return false
  } catch (error) {
    return codeOf(error) === 'SQLITE_BUSY'
  } finally {
    probe?.close()
  }
}

export const livingOwners = (folder: string): string[] =>
  ownersIn(folder).filter((owner) => isLocked(join(folder, owner)))

/** An owner's lock is an empty file. Without one, only its temporary folders can be known for Foldwise's. */
function clear(folder: string): void {
  for (const entry of entriesOf(folder)) {
    if (entry.isDirectory() && TEMPORARY.test(entry.name)) removeTemporary(join(folder, entry.name))
  }
  if (statSync(join(folder, FILES.lock), { throwIfNoEntry: false })?.size === 0) {
    const lifeFiles = entriesOf(folder).flatMap(({ name }) => (ANY_LIFE_FILE.test(name) ? name : []))
    for (const name of [...lifeFiles, FILES.script, FILES.lock]) removeFile(join(folder, name))
  }
  removeIfEmpty(folder)
}

export class Owners {
  readonly self = randomUUID()
  private readonly own: string
  private readonly lock: Database

  constructor(private readonly folder: string) {
    this.own = join(folder, this.self)
    mkdirSync(this.own, { recursive: true })
    this.lock = openSqlite(join(this.own, FILES.lock), { timeout: 5000 })
    this.lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE')
    utimesSync(join(this.own, FILES.lock), HELD, HELD)
  }

  /** For a batch script. */
  get scriptPath(): string {
    return join(this.own, FILES.script)
  }

  /** A new folder for unfinished files, which is cleared after this process has gone. */
  temporaryFolder(purpose: (typeof PURPOSES)[number]): string {
    return mkdtempSync(join(this.own, `${purpose}-`))
  }

  isAlive(owner: string): boolean {
    return owner === this.self || isLocked(join(this.folder, owner))
  }

  /** For an owner that uses this machine's cores, to call every second. */
  showLife(): void {
    const path = join(this.own, LIFE_FILE)
    if (!existsSync(path)) writeFileSync(path, '')
    utimesSync(path, new Date(), new Date())
  }

  /** Changes whenever that owner calls `showLife`. Undefined if it is dead or on another machine. */
  signOfLife(owner: string): number | undefined {
    const sign = statSync(join(this.folder, owner, LIFE_FILE), { throwIfNoEntry: false })?.mtimeMs
    return sign !== undefined && this.isAlive(owner) ? sign : undefined
  }

  clearUpAfterTheDead(): void {
    for (const owner of ownersIn(this.folder)) {
      const folder = join(this.folder, owner)
      const stats =
        statSync(join(folder, FILES.lock), { throwIfNoEntry: false }) ?? statSync(folder, { throwIfNoEntry: false })
      const hasSettled = Date.now() - (stats?.mtimeMs ?? Infinity) > SETTLING_MS
      try {
        if (hasSettled && !this.isAlive(owner)) clear(folder)
      } catch {
        // Its worker is still writing there, or it is another user's. A later process tries again.
      }
    }
  }

  leave(): void {
    this.lock.close()
    clear(this.own)
  }
}
