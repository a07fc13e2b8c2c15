<script setup lang="ts">
import { computed } from 'vue'
import type { Tally } from '#shared/samples/dataset'
import { formatCount } from '#shared/format'
import { shortenerFor } from '#shared/names'

const MOST_SHOWN = 40
const NAME_ROOM = 20

const { tallies } = defineProps<{ tallies: readonly Tally[] }>()
const shown = computed(() => tallies.slice(0, MOST_SHOWN))
const short = computed(() =>
  shortenerFor(
    shown.value.map(({ name }) => name),
    NAME_ROOM,
  ),
)
const largest = computed(() => tallies.reduce((most, { count }) => Math.max(most, count), 0))
</script>

<template>
  <ul>
    <li v-for="{ name, count } in shown" :key="name">
      <span class="clipped" :title="name">{{ short(name) }}</span>
      <span class="bar" :style="{ width: `${(100 * count) / largest}%` }" />
      <span class="number muted">{{ formatCount(count) }}</span>
    </li>
  </ul>
  <p v-if="tallies.length > MOST_SHOWN" class="hint">and {{ formatCount(tallies.length - MOST_SHOWN) }} more</p>
</template>

<style scoped>
ul {
  display: grid;
  grid-template-columns: fit-content(35%) 1fr auto;
  gap: 2px 10px;
  align-items: center;
  font-variant-numeric: tabular-nums;
}
li {
  display: contents;
}
.bar {
  min-width: 2px;
  height: 8px;
  border-radius: 2px;
  background: color-mix(in srgb, var(--accent) 55%, transparent);
}
</style>
