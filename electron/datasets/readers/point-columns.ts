// The columns of a table that has a point in time in each row.
import { GROUP_NAME, LABEL_NAME, SURE_TIME_NAME, TIME_NAME } from './header'
import type { NamedColumns } from './named-columns'
import type { Source } from './reader'
import { namesOf, type Sheet } from './sheet'

/** With `data.label` set to this, a file's label is the name of its folder, whatever the file says. */
export const FROM_FOLDER = 'folder'

/** Here, y is an axis of a sensor. */
const ACTIVITY_NAME = /^(activity|stage|gesture|state|event|annotation|condition)$/

export function takePointColumns(
  sheet: Sheet,
  source: Source,
): Record<'label' | 'group' | 'time', number | undefined> & { named: NamedColumns } {
  const named = namesOf(sheet)
  // New data has the training data's options, and may lack the columns that they name.
  const ifThere = (column: string | number | undefined, key?: 'label' | 'group'): typeof column =>
    typeof column === 'string' &&
    (source.forModel || column === FROM_FOLDER || (key && source.inManifest?.includes(key))) &&
    named.matching(column).length === 0
      ? undefined
      : column
  for (const column of source.ignore ?? []) named.take('ignore', ifThere(column))
  const label =
    named.take('label', ifThere(source.label, 'label'), LABEL_NAME) ?? named.take('label', undefined, ACTIVITY_NAME)
  return {
    named,
    label,
    group: named.take('group', ifThere(source.group, 'group'), GROUP_NAME),
    time: named.takeFirst(SURE_TIME_NAME, TIME_NAME),
  }
}
