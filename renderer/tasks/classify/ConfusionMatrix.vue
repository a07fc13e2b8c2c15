<script setup lang="ts">
import { computed, shallowRef } from 'vue'
import { formatMeanCount } from '#shared/format'
import { shortenerFor } from '#shared/names'
import type { Pooled } from '#shared/scores/scores'
import { cellAfter, type Cell } from './cells'

const { pooled } = defineProps<{ pooled: Pooled }>()
const emit = defineEmits<{ open: [truth: number, predicted: number] }>()
const names = computed(() => pooled.perClass.map(({ name }) => name))
const ofRow = computed(() => shortenerFor(names.value, 17))
const ofColumn = computed(() => shortenerFor(names.value, Math.max(6, Math.floor(48 / names.value.length))))

/** The matrix is one stop of the Tab key, and the arrows move within it. */
const focused = shallowRef<Cell>([0, 0])
const isStop = (...cell: Cell): boolean =>
  cell.every((place, axis) => place === Math.min(focused.value[axis], names.value.length - 1))

function move(event: KeyboardEvent): void {
  const next = cellAfter(event.key, focused.value, names.value.length)
  if (!next) return
  event.preventDefault()
  const buttons = (event.currentTarget as HTMLElement).querySelectorAll('button')
  buttons[next[0] * names.value.length + next[1]].focus()
}

/** Never so strong that the count on top of it is hard to read. */
const shade = (count: number, truth: number): string =>
  `color-mix(in srgb, var(--accent) ${4 + (46 * count) / pooled.perClass[truth].support}%, transparent)`
</script>

<template>
  <table role="grid" aria-label="Confusion matrix">
    <thead>
      <tr>
        <td />
        <th v-for="{ name } in pooled.perClass" :key="name" class="clipped" :title="name">{{ ofColumn(name) }}</th>
      </tr>
    </thead>
    <tbody @keydown="move">
      <tr v-for="(row, truth) in pooled.confusion" :key="truth">
        <th scope="row" class="clipped" :title="names[truth]">{{ ofRow(names[truth]) }}</th>
        <td v-for="(count, predicted) in row" :key="predicted">
          <button
            type="button"
            :class="{ none: count === 0 }"
            :style="count > 0 ? { background: shade(count, truth) } : undefined"
            :tabindex="isStop(truth, predicted) ? 0 : -1"
            :aria-disabled="count === 0"
            :aria-label="`${formatMeanCount(count)} of ${names[truth]} predicted as ${names[predicted]}`"
            @focus="focused = [truth, predicted]"
            @click="count > 0 && emit('open', truth, predicted)"
          >
            {{ formatMeanCount(count) }}
          </button>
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
button.none,
button.none:hover:enabled {
  border-color: transparent;
  background: none;
  color: var(--muted);
  font-weight: 400;
  opacity: 1;
}
</style>
