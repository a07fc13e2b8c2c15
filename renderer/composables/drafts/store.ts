// Keeps the run being set up through a reload or a restart, and the one that it replaced until the user lets that go.
import { computed } from 'vue'
import { z } from 'zod'
import { isDraft, type Draft } from '#shared/experiment/settings'
import { useKept } from '../kept'

const versionSchema = z.object({
  settings: z.record(z.string(), z.unknown()),
  /** The YAML as it was typed. While it has a fault, it is ahead of the settings. */
  yaml: z.string().optional(),
})
const keptSchema = z.object({
  current: versionSchema,
  /** One that was only opened, or that a run was started from, is also somewhere else. */
  standing: z.enum(['opened', 'edited', 'started']),
  replaced: versionSchema.optional(),
})
export type Version = z.output<typeof versionSchema>
type Kept = z.output<typeof keptSchema>

const EMPTY: Kept = { current: { settings: {} }, standing: 'opened' }

const kept = useKept('draft', keptSchema, () => EMPTY, { shallow: true })

export const draft = computed((): Draft => kept.value.current.settings)
export const typedYaml = computed(() => kept.value.current.yaml)
export const replaced = computed(() => kept.value.replaced)

export function edit(current: Version): void {
  kept.value = { ...kept.value, current, standing: 'edited' }
}

/** For a change that the user did not make. */
export function adjust(settings: Draft): void {
  kept.value = { ...kept.value, current: { settings } }
}

function isWithin(part: unknown, whole: unknown): boolean {
  if (!isDraft(part)) return JSON.stringify(part) === JSON.stringify(whole)
  return Object.entries(part).every(([name, value]) => isWithin(value, isDraft(whole) ? whole[name] : undefined))
}

/** Sets aside what would be lost. A draft that was only opened does not push out one that is aside already. */
export function replace(settings: Draft): void {
  const { current, standing, replaced: earlier } = kept.value
  const losesSome = current.yaml !== undefined || !isWithin(current.settings, settings)
  const isWorthMore = standing === 'edited' || (standing === 'opened' && !earlier)
  kept.value = { current: { settings }, standing: 'opened', replaced: losesSome && isWorthMore ? current : earlier }
}

export function clear(): void {
  const { current, standing, replaced: earlier } = kept.value
  kept.value = { ...EMPTY, replaced: standing === 'edited' ? current : (earlier ?? current) }
}

/** If the present one has been edited, the two change places. */
export function bringBack(): void {
  const { current, standing, replaced: earlier } = kept.value
  if (!earlier) return
  kept.value = { current: earlier, standing: 'edited', replaced: standing === 'edited' ? current : undefined }
}

export function forgetReplaced(): void {
  kept.value = { ...kept.value, replaced: undefined }
}

/** The draft stays, as the start of the next run. */
export function markStarted(): void {
  kept.value = { current: kept.value.current, standing: 'started' }
}
