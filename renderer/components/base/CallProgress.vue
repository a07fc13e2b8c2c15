<script setup lang="ts">
import type { Progress } from '#shared/api/transport'
import ProgressBar from './ProgressBar.vue'

/** `usual` is shown until the call has told of any progress. */
defineProps<{ progress?: Progress; usual: string }>()
</script>

<template>
  <div class="call-progress">
    <ProgressBar :share="progress?.share" :label="progress?.text ?? usual" />
    <p class="hint" aria-live="polite">{{ progress?.text ?? usual }}…</p>
  </div>
</template>

<style scoped>
.call-progress {
  display: grid;
  gap: 4px;
  overflow-wrap: anywhere;
}
</style>
