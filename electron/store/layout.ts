// Where things are in a workspace. docs/reference/workspace.md describes them.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { CODE_FILE } from '#shared/runs/code'
import { isRunId } from '#shared/runs/run-id'
import { entriesOf } from '../files/removal'

/** In a run's folder: its rows, from which the database can be made again. */
export const RUN_COPY_FILE = 'run.json'
/** Beside it: which curves its points.bin has. */
export const LANES_FILE = 'lanes.json'

export class Layout {
  readonly databasePath: string
  /** When a run was last copied into its folder. A database that does not know of that is a backup. */
  readonly lastCopyPath: string
  readonly runsFolder: string
  readonly datasetsFolder: string
  readonly ownersFolder: string

  constructor(readonly path: string) {
    this.databasePath = join(path, 'foldwise.db')
    this.lastCopyPath = join(path, 'last-copy')
    this.runsFolder = join(path, 'runs')
    this.datasetsFolder = join(path, 'datasets')
    this.ownersFolder = join(path, 'owners')
  }

  runFolder(run: string): string {
    return join(this.runsFolder, run)
  }

  runCopyPath(run: string): string {
    return join(this.runFolder(run), RUN_COPY_FILE)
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

  /** The ids of the folders that hold a run, whether the database knows of them or not. */
  runsOnDisk(): string[] {
    const holdsRun = (id: string): boolean =>
      existsSync(this.runCopyPath(id)) || existsSync(join(this.labellingFolder(id, 'data'), 'labels.npy'))
    return entriesOf(this.runsFolder).flatMap(({ name }) => (isRunId(name) && holdsRun(name) ? name : []))
  }
}
