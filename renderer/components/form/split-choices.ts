// What the form offers for the column that a design goes by, and for the values to hold out.
import { computed } from 'vue'
import { valueAt, valueToText } from '#shared/experiment/settings'
import { listSome } from '#shared/format'
import type { AttributeSummary } from '#shared/samples/attributes'
import { dataset, draft } from '../../composables/draft'

const attributes = computed(() => dataset.value?.attributes ?? [])
const given = computed(() => valueToText(valueAt(draft.value, 'split.column')))

const titleOf = ({ name, values, count, isMeasured }: AttributeSummary): string =>
  `${name} (${isMeasured ? values.join(' to ') : listSome(values, 3, count)})`

/** Titles by name. One that an experiment file named stays, whether the data has it or not. */
export const splitColumns = computed(() => {
  const unset = valueAt(draft.value, 'split.by') === 'column' ? 'Choose…' : 'Automatic'
  const titles = new Map([['', unset], ...attributes.value.map((own) => [own.name, titleOf(own)] as const)])
  return titles.has(given.value) ? titles : titles.set(given.value, given.value)
})

export const splitValues = computed(
  () =>
    attributes.value.find(({ name, role }) => (given.value ? name === given.value : role === 'session'))?.values ?? [],
)
