import { existsSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { InputError, messageOf } from '#shared/errors'
import { Db } from './database'
import { isEmptyFile, whyNotWritable } from './examine'
import { Layout } from './layout'
import { Owners } from './owners'
import { explainCorruption, lostDatabase, notWritable } from './refusals'
import { Reserve } from './reserve'
import { listLeftovers } from './tables/leftovers'

/** A folder with the database and the files that go with it. */
export class Workspace extends Layout {
  readonly db: Db
  readonly owners: Owners
  readonly reserve: Reserve

  constructor(path: string, { isRepairing = false } = {}) {
    super(path)
    try {
      mkdirSync(path, { recursive: true })
    } catch (error) {
      throw new InputError(
        `The workspace ${path} could not be made (${messageOf(error)}). Set FOLDWISE_HOME to a folder that you can write to.`,
        { cause: error },
      )
    }
    const obstacle = whyNotWritable(this)
    if (obstacle) throw notWritable(this, obstacle)
    this.reserve = new Reserve(join(path, 'reserve'))
    // Looked at again after the listing, since another process may have just made the very first run.
    const runs = isEmptyFile(this.databasePath) && !isRepairing ? this.runsOnDisk() : []
    if (runs.length > 0 && isEmptyFile(this.databasePath)) throw lostDatabase(this, runs.length)
    this.db = this.reserve.spendOn(() => new Db(this.databasePath))
    try {
      const forgotten = isRepairing ? [] : this.runsBesideAnEmptyTable()
      if (forgotten.length > 0) throw lostDatabase(this, forgotten.length)
    } catch (error) {
      this.db.close()
      throw explainCorruption(this.databasePath, error)
    }
    for (const folder of [this.runsFolder, this.datasetsFolder]) mkdirSync(folder, { recursive: true })
    this.owners = this.reserve.spendOn(() => new Owners(this.ownersFolder))
  }

  /** A small transaction that has to succeed on a full disk too. */
  mustWrite<Value>(work: () => Value): Value {
    return this.reserve.spendOn(() => this.db.write(work))
  }

  /** The same, for one that files are removed or replaced on the strength of. */
  mustWriteDurably<Value>(work: () => Value): Value {
    return this.reserve.spendOn(() => this.db.writeDurably(work))
  }

  close(): void {
    this.db.close()
    this.owners.leave()
  }

  /** Those that could be restored. Under the write lock, which making and deleting a run both need. */
  private runsBesideAnEmptyTable(): string[] {
    const hasRuns = (): boolean => this.db.all('SELECT 1 FROM run LIMIT 1').length > 0
    if (hasRuns() || this.runsOnDisk().length === 0) return []
    return this.db.write(() => {
      const leaving = new Set(listLeftovers(this.db).map(({ name }) => name))
      return hasRuns() ? [] : this.runsOnDisk().filter((id) => !leaving.has(id) && existsSync(this.runCopyPath(id)))
    })
  }
}
