// The columns of a table that has a point in time in each row.
import { columnsKept } from '../../labels/cells'
import type { Table } from '../../roles/columns'
import type { Roles } from '../../roles/roles'
import { assignRoles } from '../../roles/table'
import type { Source } from '../reader'
import { NamedColumns } from './named-columns'

/** With `data.label` set to this, a file's label is the name of its folder, whatever the file says. */
export const FROM_FOLDER = 'folder'

export function assignPointRoles(table: Table, source: Source): Roles {
  const named = new NamedColumns(table.header, table.width, table.place)
  // New data has the training data's options, and may lack the columns that they name.
  const isThere = (column: string | number | undefined, key?: 'label' | 'group'): boolean =>
    typeof column !== 'string' ||
    !(source.forModel || column === FROM_FOLDER || (key && source.inManifest?.includes(key))) ||
    named.matching(column).length > 0
  return assignRoles(table, {
    ...source,
    label: columnsKept(source.label, named.names, (column) => isThere(column, 'label')),
    group: isThere(source.group, 'group') ? source.group : undefined,
    ignore: source.ignore?.filter((column) => isThere(column)),
  })
}
