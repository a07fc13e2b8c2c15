<script setup lang="ts">
import type { Reconstruction } from '#shared/tasks/autoencode/reconstructions'
import { colourOf } from '#shared/palette'
import ReconstructionPlot from './ReconstructionPlot.vue'

defineProps<{ samples: readonly (Reconstruction & { note?: string })[] }>()
</script>

<template>
  <div class="plots">
    <ReconstructionPlot v-for="sample in samples" :key="sample.sample" :sample="sample" :note="sample.note" />
  </div>
  <p class="hint">
    The first channel, after preprocessing:
    <template v-if="samples[0].input.picture">the input on the left, and its reconstruction on the right.</template>
    <template v-else>
      <span class="swatch" :style="{ background: colourOf(0) }" />the input, and
      <span class="swatch" :style="{ background: colourOf(1) }" />its reconstruction.
    </template>
  </p>
</template>

<style scoped>
.plots {
  display: grid;
  grid-template-columns: repeat(4, minmax(0, 1fr));
  gap: 10px;
}
.swatch {
  margin: 0 3px 0 2px;
}
</style>
