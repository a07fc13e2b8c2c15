<script setup lang="ts">
// Submits its form, and stops the work while that goes on. It is one button for both, so that it keeps the focus.
import { computed } from 'vue'
import type { Action } from '../../composables/useAction'

/** `isDone` says that what the form asks for is shown already. */
const { work, isDone } = defineProps<{ work: Action; label: string; stopLabel: string; isDone: boolean }>()
const isBusy = computed(() => work.isBusy.value)

function press(event: MouseEvent): void {
  // The second half of a double click would undo the first.
  const isRepeat = event.detail > 1
  if (isRepeat || isBusy.value || isDone) event.preventDefault()
  if (isBusy.value && !isRepeat) work.cancel()
}
</script>

<template>
  <button
    :type="isBusy ? 'button' : 'submit'"
    :class="{ primary: !isDone && !isBusy }"
    :aria-disabled="isDone && !isBusy"
    @click="press"
  >
    {{ isBusy ? stopLabel : label }}
  </button>
</template>
