<script setup lang="ts">
import type { State } from '#shared/runs/state'

/** From `stateOf` or `foldStateOf`. */
defineProps<{ status: State }>()
</script>

<template>
  <span class="status" :class="status">{{ status }}</span>
</template>

<style scoped>
.status {
  display: inline-block;
  padding: 1px 8px;
  border-radius: 10px;
  background: color-mix(in srgb, currentColor 11%, transparent);
  color: var(--muted);
  font-size: var(--small);
  font-weight: 500;
  text-transform: capitalize;
}
.running {
  color: var(--accent);
}
.finished {
  color: var(--good);
}
.stopping,
.held,
.interrupted {
  color: var(--warn);
}
.failed {
  color: var(--bad);
}
</style>
