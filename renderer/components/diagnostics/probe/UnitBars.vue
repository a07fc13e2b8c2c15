<script setup lang="ts">
import { computed } from 'vue'
import { formatShort } from '../../../composables/display'
import { cssColourOf } from './colours'
import PlotFrame from './PlotFrame.vue'
import { ticksFor } from './ticks'
import { nameAt, type Tensor } from './values'

const NAMED_ROW = 18

const { tensor, places } = defineProps<{ tensor: Tensor; places: readonly number[] }>()
const axis = computed(() => tensor.axes[0])
const low = computed(() => Math.min(0, tensor.least))
const high = computed(() => Math.max(0, tensor.most))
const shareOf = (value: number): number => (value - low.value) / (high.value - low.value)

const bars = computed(() =>
  places.flatMap((place, index) => {
    const value = tensor.values[place]
    if (!Number.isFinite(value)) return []
    const size = Math.abs(shareOf(value) - shareOf(0))
    // Named bars lie on their side, so that there is room for the names.
    const box = axis.value.names
      ? { x: shareOf(Math.min(0, value)), width: size, y: index + 0.15, height: 0.7 }
      : { y: 1 - shareOf(Math.max(0, value)), height: size, x: index + 0.1, width: 0.8 }
    return { place, box, fill: cssColourOf(value), title: `${nameAt(axis.value, place)}: ${formatShort(value)}` }
  }),
)

const frame = computed(() => {
  const isClear = Math.abs(shareOf(0) - 0.5) < 0.38
  const marked = [low.value, ...(isClear ? [0] : []), high.value]
  const ofValues = marked.map((value) => ({ at: shareOf(value), text: formatShort(value) }))
  const { title, names } = axis.value
  const ofUnits = ticksFor(axis.value, places, names !== undefined)
  if (names) {
    const height = Math.max(54, NAMED_ROW * places.length)
    return { down: title, across: 'Value', left: ofUnits, below: ofValues, height }
  }
  const left = ofValues.map(({ at, text }) => ({ at: 1 - at, text }))
  return { down: 'Value', across: title, left, below: ofUnits, height: 110 }
})
</script>

<template>
  <PlotFrame v-bind="frame">
    <svg :viewBox="axis.names ? `0 0 1 ${places.length}` : `0 0 ${places.length} 1`" preserveAspectRatio="none">
      <rect v-for="{ place, box, fill, title } in bars" :key="place" v-bind="box" :fill="fill">
        <title>{{ title }}</title>
      </rect>
    </svg>
  </PlotFrame>
</template>

<style scoped>
svg {
  display: block;
  width: 100%;
  height: 100%;
}
</style>
