// What lies in the trash.
import { plural } from '../format'
import type { RunSummary } from './run'

interface Entry {
  id: string
  name: string
  deletedAt: number
}

export interface TrashedRun extends Entry {
  kind: 'run'
  run: RunSummary
  /** The name of the sweep that it is a trial of. */
  sweepName: string | null
}

export interface TrashedSweep extends Entry {
  kind: 'sweep'
  /** The ids of those that went with it. A trial that was deleted before has an entry of its own. */
  trials: string[]
}

export type TrashEntry = TrashedRun | TrashedSweep

export interface Trash {
  /** A page of them, the last to be deleted first. */
  entries: TrashEntry[]
  /** The entries of each kind, on all pages. */
  counts: Record<TrashEntry['kind'], number>
}

/** As in "2 runs and 1 sweep". */
export const describeTrash = ({ run, sweep }: Trash['counts']): string =>
  [run > 0 && plural(run, 'run'), sweep > 0 && plural(sweep, 'sweep')].filter(Boolean).join(' and ')
