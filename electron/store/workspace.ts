import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { CODE_FILE } from '#shared/code'
import { InputError, messageOf } from '#shared/errors'
import { Db } from './database'
import { Owners } from './owners'
import { Reserve } from './reserve'

/** A folder with the database and the files that go with it. docs/workspace.md has the layout. */
export class Workspace {
  readonly databasePath: string
  readonly runsFolder: string
  readonly datasetsFolder: string
  readonly db: Db
  readonly owners: Owners
  readonly reserve: Reserve

  constructor(readonly path: string) {
    this.databasePath = join(path, 'foldwise.db')
    this.runsFolder = join(path, 'runs')
    this.datasetsFolder = join(path, 'datasets')
    try {
      mkdirSync(path, { recursive: true })
    } catch (error) {
      throw new InputError(
        `The workspace ${path} could not be made (${messageOf(error)}). Set FOLDWISE_HOME to a folder that you can write to.`,
      )
    }
    this.reserve = new Reserve(join(path, 'reserve'))
    this.db = this.reserve.spendOn(() => new Db(this.databasePath))
    for (const folder of [this.runsFolder, this.datasetsFolder]) mkdirSync(folder, { recursive: true })
    this.owners = this.reserve.spendOn(() => new Owners(join(path, 'owners')))
  }

  /** A small transaction that has to succeed on a full disk too. */
  mustWrite<Value>(work: () => Value): Value {
    return this.reserve.spendOn(() => this.db.write(work))
  }

  runFolder(run: string): string {
    return join(this.runsFolder, run)
  }

  /** The run's own copy of a dataset's labels and groups. */
  labellingFolder(run: string, part: 'data' | 'test'): string {
    return join(this.runFolder(run), part)
  }

  codePath(run: string): string {
    return join(this.runFolder(run), CODE_FILE)
  }

  foldFolder(run: string, index: number): string {
    return join(this.runFolder(run), 'folds', String(index))
  }

  datasetFolder(fingerprint: string): string {
    return join(this.datasetsFolder, fingerprint)
  }

  close(): void {
    this.db.close()
    this.owners.leave()
  }
}
