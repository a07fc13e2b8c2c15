<script setup lang="ts">
import { formatMeanCount } from '#shared/format'
import type { Pooled } from '#shared/scores/scores'

const { pooled } = defineProps<{ pooled: Pooled }>()
const emit = defineEmits<{ open: [truth: number, predicted: number] }>()

/** Never so strong that the count on top of it is hard to read. */
const shade = (count: number, truth: number): string =>
  `color-mix(in srgb, var(--accent) ${4 + (46 * count) / pooled.perClass[truth].support}%, transparent)`
</script>

<template>
  <table aria-label="Confusion matrix">
    <thead>
      <tr>
        <td />
        <th v-for="{ name } in pooled.perClass" :key="name" class="clipped" :title="name">{{ name }}</th>
      </tr>
    </thead>
    <tbody>
      <tr v-for="(row, truth) in pooled.confusion" :key="truth">
        <th scope="row" class="clipped" :title="pooled.perClass[truth].name">{{ pooled.perClass[truth].name }}</th>
        <td v-for="(count, predicted) in row" :key="predicted">
          <button
            v-if="count > 0"
            type="button"
            :style="{ background: shade(count, truth) }"
            :aria-label="`${formatMeanCount(count)} of ${pooled.perClass[truth].name} predicted as ${pooled.perClass[predicted].name}`"
            @click="emit('open', truth, predicted)"
          >
            {{ formatMeanCount(count) }}
          </button>
          <span v-else class="muted">0</span>
        </td>
      </tr>
    </tbody>
  </table>
</template>

<style scoped>
tbody tr {
  border: 0;
}
td,
thead th {
  max-width: 60px;
  padding: 1px;
  text-align: center;
}
tbody th {
  width: 1%;
  max-width: 120px;
  color: var(--muted);
  font-size: var(--small);
  font-weight: 500;
  text-align: right;
}
button {
  width: 100%;
  min-width: 34px;
  padding: 5px 2px;
  border-color: transparent;
  border-radius: 3px;
}
button:hover {
  border-color: var(--accent);
}
</style>
