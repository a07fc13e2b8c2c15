<script setup lang="ts">
import type { RunSummary } from '#shared/runs/run'
import { api } from '../../api/connection'
import { useAction } from '../../composables/useAction'

const { run } = defineProps<{ run: RunSummary }>()
const { error, perform } = useAction()
const toggle = (): Promise<void> => perform(() => api.annotateRun({ id: run.id, isStarred: !run.isStarred }))
</script>

<template>
  <button
    type="button"
    class="plain"
    :aria-label="`Star ${run.name}`"
    :aria-pressed="run.isStarred"
    :title="error ?? undefined"
    @click="toggle"
  >
    <svg viewBox="0 0 20 20" aria-hidden="true">
      <path d="M10 2l2.4 5.4 5.8.6-4.4 3.9 1.3 5.7L10 14.7l-5.1 2.9 1.3-5.7L1.8 8l5.8-.6z" />
    </svg>
  </button>
</template>

<style scoped>
svg {
  display: block;
  width: 16px;
  height: 16px;
  fill: none;
  stroke: var(--edge);
  stroke-width: 1.5;
  stroke-linejoin: round;
}
button:hover svg {
  stroke: var(--warn);
}
[aria-pressed='true'] svg {
  fill: #e69f00;
  stroke: #e69f00;
}
</style>
