<script setup lang="ts">
import { computed, watchEffect } from 'vue'
import { formatCount } from '#shared/format'

/** Keep it mounted while the list has nothing to show: it is what leads back from a page that is no longer there. */
const { total, size } = defineProps<{ total: number; size: number; label: string }>()
/** From 0. */
const page = defineModel<number>({ required: true })

const last = computed(() => Math.max(0, Math.ceil(total / size) - 1))
const shown = computed(() => Math.min(page.value, last.value))
watchEffect(() => {
  if (page.value > last.value) page.value = last.value
})

/** The buttons at an end are only marked as off, since a disabled one would drop the focus. */
function turnTo(next: number): void {
  if (next >= 0 && next <= last.value && next !== page.value) page.value = next
}
</script>

<template>
  <div v-if="last > 0" class="row" role="group" :aria-label="label">
    <p class="grow muted" aria-live="polite">
      {{ formatCount(shown * size + 1) }} to {{ formatCount(Math.min(total, (shown + 1) * size)) }} of
      {{ formatCount(total) }}
    </p>
    <button v-if="last > 1" type="button" :aria-disabled="shown === 0" @click="turnTo(0)">First</button>
    <button type="button" :aria-disabled="shown === 0" @click="turnTo(shown - 1)">Previous</button>
    <button type="button" :aria-disabled="shown === last" @click="turnTo(shown + 1)">Next</button>
    <button v-if="last > 1" type="button" :aria-disabled="shown === last" @click="turnTo(last)">Last</button>
  </div>
</template>
