// A table, as far as giving its columns their roles needs to know it.
import type { NoSignal } from '../../files/tables/rows'
import type { Roles } from './roles'

export interface Table {
  header: readonly string[] | null
  width: number
  /** To start a message with. */
  place: string
  /** In a manifest a row is a file, and no column is signal. */
  rowIs: 'sample' | 'point' | 'file'
  /** The first few rows. */
  head: readonly (readonly string[])[]
  /** All of them, and those of the dataset's other files. Only read where the first few leave a doubt. */
  rows(): Iterable<{ cells: Pick<string[], 'at'>; file?: string }>
  /** They are known from elsewhere, so no column is guessed to hold them. */
  hasSubjects?: boolean
  /** Columns that the file stores as a series. */
  signals?: readonly number[]
  /** Columns that may have any role but that of a signal. */
  noSignals?: ReadonlyMap<number, NoSignal>
  /** Roles that the format gives, where no setting has. */
  byFormat?(roles: Roles): void
}
