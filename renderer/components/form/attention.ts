// Which fields of the run being set up need the user, so that the sections around them open.
import { computed, nextTick, ref, shallowRef } from 'vue'
import { READ_OPTION_NAMES } from '#shared/experiment/schema'
import { dataset, draft, draftWithTask } from '../../composables/draft'
import { yamlFault } from '../../composables/drafts/yaml'
import { problemFrom, problemsIn, type Problem } from './problems'

/** The dataset's own card has these fields, and says what is wrong with them. */
export const isOfReading = (key: string): boolean =>
  key === 'data' || key === 'data.path' || READ_OPTION_NAMES.some((name) => key === `data.${name}`)

/** Those that show without the data. Until that has been read, the task is only a guess. */
export const evidentProblems = computed(() =>
  problemsIn(dataset.value && draft.value.task === undefined ? draftWithTask.value : draft.value),
)

/** Why the planner refused the draft, if it did. */
export const refusal = ref<string | null>(null)

export const problems = computed((): Problem[] => {
  if (refusal.value === null) return evidentProblems.value
  return [problemFrom(refusal.value, draft.value, (key) => !isOfReading(key))]
})

export const problemOf = (key: string): string | undefined =>
  problems.value.find((problem) => problem.key === key)?.message

const sought = shallowRef<readonly string[]>()

const atFault = computed(() => [...problems.value.map(({ key }) => key), ...(yamlFault.value ? ['yaml'] : [])])

export const isAnyWanted = (isInside: (key: string) => boolean): boolean =>
  (sought.value ?? atFault.value).some(isInside)

/** Opens the sections around a field, also those that the user closed over its problem, and goes to it. */
export async function reveal(key: string): Promise<void> {
  sought.value = []
  await nextTick()
  sought.value = [key]
  await nextTick()
  const field = [...document.querySelectorAll<HTMLElement>('[data-setting]')].find((own) => own.dataset.setting === key)
  field?.querySelector<HTMLElement>('input, select, textarea')?.focus({ preventScroll: true })
  field?.scrollIntoView({ block: 'center' })
  sought.value = undefined
}
