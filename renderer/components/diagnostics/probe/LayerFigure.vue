<script setup lang="ts">
import { computed } from 'vue'
import { plural } from '#shared/format'
import { INPUT_CHANNEL } from '#shared/runs/diagnostics'
import { formatShort } from '../../../composables/display'
import ChannelRows from './ChannelRows.vue'
import { gradientOf } from './colours'
import MapTiles from './MapTiles.vue'
import UnitBars from './UnitBars.vue'
import { scaleOf, type Cut, type Tensor } from './values'

const MOST_TRACES = 8

const { tensor, isData } = defineProps<{
  title: string
  tensor: Tensor
  /** Those of the first axis that are drawn. */
  places: readonly number[]
  cut: Cut
  /** The model's input, which is drawn as data usually is: a few signals as lines, and pictures in grey. */
  isData?: boolean
}>()

const rank = computed(() => tensor.axes.length)
const isGrey = computed(() => isData && rank.value > 2)
const hasTraces = computed(() => {
  const [{ size, title }] = tensor.axes
  return rank.value === 2 && size <= MOST_TRACES && title === INPUT_CHANNEL && tensor.axes[1].title === 'Time'
})
const scale = computed(() => (isGrey.value ? { low: tensor.least, high: tensor.most } : scaleOf(tensor)))
const hasDrawing = computed(() => tensor.least < 0 || tensor.most > 0)
const span = computed(() => `from ${formatShort(tensor.least)} to ${formatShort(tensor.most)}`)
</script>

<template>
  <figure>
    <figcaption class="row">
      <span class="grow"
        >{{ title }} <span v-if="hasDrawing" class="hint nowrap">{{ span }}</span></span
      >
      <span v-if="hasDrawing && rank > 1 && !hasTraces" class="hint scale">
        {{ tensor.least < scale.low ? '≤' : '' }} {{ formatShort(scale.low) }}
        <i :style="{ background: gradientOf(scale, isGrey) }" />
        {{ tensor.most > scale.high ? '≥' : '' }} {{ formatShort(scale.high) }}
      </span>
      <slot />
    </figcaption>
    <p v-if="tensor.notFinite > 0" class="muted">
      {{ plural(tensor.notFinite, 'value is', 'values are') }} infinite or not a number.
    </p>
    <div v-if="hasDrawing" role="img" :aria-label="`${title}, ${span}`">
      <UnitBars v-if="rank === 1" :tensor="tensor" :places="places" />
      <ChannelRows v-else-if="rank === 2" :tensor="tensor" :places="places" :scale="hasTraces ? undefined : scale" />
      <MapTiles v-else :tensor="tensor" :places="places" :scale="scale" :cut="cut" :is-grey="isGrey" />
    </div>
    <p v-else-if="tensor.notFinite === 0" class="muted">Every value is 0 for this sample.</p>
  </figure>
</template>

<style scoped>
figcaption > .grow {
  min-width: min-content;
}
.scale {
  display: flex;
  align-items: center;
  gap: 5px;
}
i {
  width: 72px;
  height: 9px;
  outline: 1px solid var(--line);
}
</style>
