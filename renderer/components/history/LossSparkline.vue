<script setup lang="ts">
import { polyline } from '../../composables/display'

defineProps<{ values: readonly number[] }>()
</script>

<template>
  <svg
    v-if="values.length > 1"
    viewBox="0 0 100 100"
    preserveAspectRatio="none"
    role="img"
    :aria-label="`Training loss from ${values[0]} to ${values.at(-1)}`"
  >
    <polyline :points="polyline(values)" />
  </svg>
</template>

<style scoped>
svg {
  display: block;
  width: 72px;
  height: 24px;
}
polyline {
  fill: none;
  stroke: var(--accent);
  stroke-width: 1.3;
  vector-effect: non-scaling-stroke;
}
</style>
