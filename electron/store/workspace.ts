import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { InputError, messageOf } from '#shared/errors'
import { Db } from './database'
import { whyNotWritable } from './examine'
import { Layout } from './layout'
import { Owners } from './owners'
import { notWritable } from './refusals'
import { Reserve } from './reserve'

/** A folder with the database and the files that go with it. */
export class Workspace extends Layout {
  readonly db: Db
  readonly owners: Owners
  readonly reserve: Reserve

  constructor(path: string) {
    super(path)
    try {
      mkdirSync(path, { recursive: true })
    } catch (error) {
      throw new InputError(
        `The workspace ${path} could not be made (${messageOf(error)}). Set FOLDWISE_HOME to a folder that you can write to.`,
      )
    }
    const obstacle = whyNotWritable(this.writtenPaths)
    if (obstacle) throw notWritable(this, obstacle)
    this.reserve = new Reserve(join(path, 'reserve'))
    this.db = this.reserve.spendOn(() => new Db(this.databasePath))
    for (const folder of [this.runsFolder, this.datasetsFolder]) mkdirSync(folder, { recursive: true })
    this.owners = this.reserve.spendOn(() => new Owners(this.ownersFolder))
  }

  /** A small transaction that has to succeed on a full disk too. */
  mustWrite<Value>(work: () => Value): Value {
    return this.reserve.spendOn(() => this.db.write(work))
  }

  close(): void {
    this.db.close()
    this.owners.leave()
  }
}
