<script setup lang="ts">
import { computed } from 'vue'
import { range } from '#shared/arrays'
import { polyline } from '../../../composables/display'
import GridCanvas from './GridCanvas.vue'
import PlotFrame from './PlotFrame.vue'
import { ticksFor } from './ticks'
import { gridOf, reduced, type Grid, type Scale, type Tensor } from './values'

const MOST_COLUMNS = 560
const ROW_HEIGHTS = { trace: 28, named: 14, numbered: 3 }

/** With a `scale` the rows are coloured. Without one each is a line, and all have the same range. */
const { tensor, places, scale } = defineProps<{ tensor: Tensor; places: readonly number[]; scale?: Scale }>()
const down = computed(() => tensor.axes[0])

const grid = computed((): Grid => {
  const { columns, at } = gridOf(tensor, 0, 1, [places[0]])
  return { rows: places.length, columns, at }
})
const traces = computed(() => {
  const { rows, columns, at } = reduced(grid.value, MOST_COLUMNS)
  return range(rows).map((row) =>
    polyline(
      range(columns).map((column) => at(row, column)),
      tensor.least,
      tensor.most,
    ),
  )
})
const height = computed(() => {
  const ofColoured = down.value.names ? ROW_HEIGHTS.named : ROW_HEIGHTS.numbered
  return Math.max(96, places.length * (scale ? ofColoured : ROW_HEIGHTS.trace))
})
</script>

<template>
  <PlotFrame
    :down="down.title"
    :across="tensor.axes[1].title"
    :left="ticksFor(down, places, down.names !== undefined)"
    :below="ticksFor(tensor.axes[1])"
    :height="height"
  >
    <GridCanvas v-if="scale" :grid="grid" :scale="scale" :most-cells="MOST_COLUMNS" />
    <svg v-else :viewBox="`0 0 100 ${100 * traces.length}`" preserveAspectRatio="none">
      <polyline v-for="(points, row) in traces" :key="row" :points="points" :transform="`translate(0 ${100 * row})`" />
    </svg>
  </PlotFrame>
</template>

<style scoped>
svg {
  display: block;
  width: 100%;
  height: 100%;
}
polyline {
  fill: none;
  stroke: var(--accent);
  stroke-width: 1.2;
  stroke-linejoin: round;
  vector-effect: non-scaling-stroke;
}
</style>
