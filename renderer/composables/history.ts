// How the list of runs is being looked at. It outlives its view, and the columns outlive the app.
import { reactive, ref, watch } from 'vue'
import { z } from 'zod'
import { FIELDS } from '#shared/runs/history'

export interface Column {
  key: string
  title: string
  /** Absent for one that is drawn, and cannot be sorted by. */
  field?: (typeof FIELDS)[number]
}

const STORED_AS = 'foldwise-columns'
export const USUAL_COLUMNS = ['status', 'progress', 'accuracy', 'sparkline', 'model', 'dataset', 'created']
export const MOST_COLUMNS = 30

export const COLUMNS: readonly Column[] = [
  { key: 'progress', title: 'Progress' },
  { key: 'sparkline', title: 'Training loss' },
  // These three are in the first cells of every row.
  ...FIELDS.filter(({ key }) => !['name', 'tag', 'starred'].includes(key)).map((field) => ({
    key: field.key,
    title: field.title,
    field,
  })),
]

function storedColumns(): string[] {
  try {
    const keys = z.array(z.string()).parse(JSON.parse(localStorage.getItem(STORED_AS) ?? ''))
    return keys.filter((key) => COLUMNS.some((column) => column.key === key))
  } catch {
    return USUAL_COLUMNS
  }
}

export const columnKeys = ref(storedColumns())
watch(columnKeys, (keys) => localStorage.setItem(STORED_AS, JSON.stringify(keys)))

export const listing = reactive({ search: '', where: [] as string[], sort: 'created', descending: true, offset: 0 })
watch(
  [() => listing.search, () => listing.where.join('\n'), () => listing.sort, () => listing.descending],
  () => (listing.offset = 0),
  { flush: 'sync' },
)
