<script setup lang="ts">
import { computed } from 'vue'
import type { Preview } from '#shared/samples/dataset'
import { colourOf } from '#shared/palette'
import { formatShort } from '../../composables/display'
import SketchView from './SketchView.vue'

/** In powers of ten below the peak. */
const DEPTH = 3

const { frequencies } = defineProps<{ frequencies: NonNullable<Preview['frequencies']> }>()
/** Each against its own peak, since normalising changes the units. */
const channels = computed(() =>
  [frequencies.before, frequencies.after].map((values) => {
    const peak = Math.max(...values)
    return values.map((value) => Math.max(-DEPTH, Math.log10(value / peak) || 0))
  }),
)
</script>

<template>
  <figure>
    <SketchView :sketch="{ channels }" label="Amplitude by frequency, before and after" />
    <figcaption class="hint">
      <b>Frequencies</b>, 0 to {{ formatShort(frequencies.highest) }} {{ frequencies.isInHertz ? 'Hz' : 'a point' }}:
      <span v-for="(name, index) in ['before', 'after']" :key="name" class="nowrap key"
        ><span class="swatch" :style="{ background: colourOf(index) }" />{{ name }}</span
      >
    </figcaption>
  </figure>
</template>

<style scoped>
.key {
  margin-right: 6px;
}
.swatch {
  margin-right: 3px;
}
</style>
