import { computed, onUnmounted, shallowRef, type Ref } from 'vue'
import type { Card } from '#shared/api/system'
import { api } from '../api/connection'
import { system } from './system'

const LOOK_EVERY_MS = 2000

/** The machine's GPUs, with their memory and load kept fresh while the component shows. */
export function useCards(): Readonly<Ref<Card[]>> {
  const fresh = shallowRef<Card[]>()
  const cards = computed(() => fresh.value ?? system.value.value?.gpu.cards ?? [])
  let isLooking = false
  async function look(): Promise<void> {
    if (isLooking || document.hidden || cards.value.length === 0) return
    isLooking = true
    const found = await api.readCards({}).catch(() => [])
    if (found.length > 0) fresh.value = found
    isLooking = false
  }
  const timer = setInterval(() => void look(), LOOK_EVERY_MS)
  onUnmounted(() => clearInterval(timer))
  return cards
}
