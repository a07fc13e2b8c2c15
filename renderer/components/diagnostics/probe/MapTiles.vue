<script setup lang="ts">
import { computed } from 'vue'
import { range } from '#shared/arrays'
import { shortenerFor } from '#shared/names'
import GridCanvas from './GridCanvas.vue'
import { gridOf, nameAt, sliceAt, type Cut, type Scale, type Tensor } from './values'

const MOST_CELLS = 256
/** A longer tile would be a line. */
const MOST_ASPECT = 3

const { tensor, places, cut } = defineProps<{
  tensor: Tensor
  places: readonly number[]
  scale: Scale
  cut: Cut
  isGrey?: boolean
}>()

const isVolume = computed(() => tensor.axes.length > 3)
const sides = computed(() =>
  range(tensor.axes.length).filter((axis) => axis > 0 && !(isVolume.value && axis === cut.axis)),
)
const shorten = computed(() => shortenerFor(tensor.axes[0].names ?? [], 12))

const tiles = computed(() =>
  places.map((place) => {
    const start = range(tensor.axes.length).fill(0).with(0, place)
    if (isVolume.value) start[cut.axis] = sliceAt(tensor, cut)
    return { place, name: nameAt(tensor.axes[0], place), grid: gridOf(tensor, sides.value[0], sides.value[1], start) }
  }),
)
const aspect = computed(() => {
  const [{ grid }] = tiles.value
  return Math.min(MOST_ASPECT, Math.max(1 / MOST_ASPECT, grid.columns / grid.rows))
})
const tileWidth = computed(() => (places.length > 4 && aspect.value < 2 ? 68 : 140))

function describeSide(side: number): string {
  const axis = tensor.axes[sides.value[side]]
  return `${axis.title.toLowerCase()} ${nameAt(axis, 0)} to ${nameAt(axis, axis.size - 1)}`
}
</script>

<template>
  <div class="tiles hint" :style="{ gridTemplateColumns: `repeat(auto-fill, minmax(${tileWidth}px, 1fr))` }">
    <div v-for="{ place, name, grid } in tiles" :key="place" :title="name">
      <div class="tile" :style="{ aspectRatio: aspect }">
        <GridCanvas :grid="grid" :scale="scale" :most-cells="MOST_CELLS" :is-grey="isGrey" />
      </div>
      {{ shorten(name) }}
    </div>
  </div>
  <p class="hint">
    One tile for each {{ tensor.axes[0].title.toLowerCase() }}, with {{ describeSide(0) }} down and
    {{ describeSide(1) }} across<template v-if="isVolume"
      >, at {{ tensor.axes[cut.axis].title.toLowerCase() }} {{ sliceAt(tensor, cut) }}</template
    >.
  </p>
</template>

<style scoped>
.tiles {
  display: grid;
  gap: 2px 6px;
  margin-top: 6px;
  text-align: center;
}
.tile {
  position: relative;
  outline: 1px solid var(--line);
  background: var(--page);
}
.tile canvas {
  position: absolute;
}
</style>
