<script setup lang="ts">
import { computed } from 'vue'
import { keysOf } from '#shared/arrays'
import type { Comparison } from '#shared/scores/compare/comparison'
import { formatBytes, formatTime } from '#shared/format'
import { shortNamesById } from '#shared/names'
import { METRICS } from '#shared/scores/metrics'
import { useAddressChoice } from '../../composables/address'
import { lineOf, optionsFor, type Drawing } from '../chart/base'
import LineChart from '../chart/LineChart.vue'

const COSTS = {
  parameters: {
    title: 'Parameters',
    format: (count: number) => count.toLocaleString('en-US', { notation: 'compact', maximumSignificantDigits: 3 }),
  },
  secondsPerFold: { title: 'Time a fold', format: formatTime },
  bytes: { title: 'Size of the weights', format: formatBytes },
}

const { comparison, colourOf } = defineProps<{ comparison: Comparison; colourOf: (id: string) => string }>()
const hasParameters = computed(() => comparison.runs.some(({ parameters }) => parameters !== null))
const lacksSome = computed(() =>
  comparison.runs.some(({ kind, parameters }) => kind === 'trained' && parameters === null),
)
const offered = computed(() =>
  keysOf(COSTS).filter((name) => name !== 'parameters' || hasParameters.value || !lacksSome.value),
)
const chosen = useAddressChoice('cost', () => offered.value)
const cost = computed({
  get: () => chosen.value ?? (lacksSome.value ? 'secondsPerFold' : 'parameters'),
  set: (name) => (chosen.value = name),
})
const nameOf = computed(() => shortNamesById(comparison.runs, 60))
const dots = computed(() =>
  comparison.runs.flatMap(({ id, mean, interval, [cost.value]: x }) =>
    x === null || mean === null ? [] : { id, name: nameOf.value(id), x, mean, interval },
  ),
)

function draw(): Drawing {
  const lines = dots.value.flatMap(({ id, name, x, mean, interval }) => [
    lineOf(name, [{ x, y: mean }], colourOf(id), { pointRadius: 4.5, pointHoverRadius: 6, clip: 8 }),
    lineOf(undefined, interval?.map((y) => ({ x, y })) ?? [], `${colourOf(id)}80`, { pointHoverRadius: 0 }),
  ])
  const costs = dots.value.map(({ x }) => x)
  const least = Math.min(...costs)
  const most = Math.max(...costs)
  const along =
    least > 0 && most > 30 * least ? { isLog: true, min: least / 1.5, max: most * 1.5 } : { min: 0, max: most * 1.1 }
  return { lines, options: optionsFor({ ...COSTS[cost.value], ...along }, { title: METRICS[comparison.metric].title }) }
}
</script>

<template>
  <LineChart
    title="Score against cost"
    :state="[cost, dots]"
    :draw="draw"
    :csv="[cost, comparison.metric]"
    :empty="dots.length === 0 ? 'None of these runs was trained here and has a score.' : undefined"
    tall
  >
    <template #controls>
      <span class="hint"
        ><select v-model="cost" class="snug" aria-label="Cost">
          <option v-for="name in offered" :key="name" :value="name">{{ COSTS[name].title }}</option>
        </select></span
      >
    </template>
  </LineChart>
</template>
