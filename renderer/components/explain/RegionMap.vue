<script setup lang="ts">
import { computed } from 'vue'
import type { SampleExplanation } from '#shared/explain/sample'
import { formatScore } from '#shared/format'
import type { Picture, Sketch } from '#shared/samples/dataset'
import { paint, type Look } from '../data/pixels'
import { largestOf, shadeOf } from './shading'

const { regions, picture, colours } = defineProps<{
  regions: SampleExplanation['regions']
  label: string
  /** Is drawn in grey, so that the colours are the regions' alone. */
  picture?: Picture | null
  /** With these it is also drawn as it is, beside the regions. */
  colours?: Sketch['colours']
}>()
const height = computed(() => Math.max(...regions.map(({ bottom }) => bottom)))
const width = computed(() => Math.max(...regions.map(({ right }) => right)))
const largest = computed(() => largestOf(regions.map(({ drop }) => drop)))

function draw(canvas: unknown, look: Look): void {
  if (picture && canvas instanceof HTMLCanvasElement) paint(canvas, { picture, colours }, look)
}
</script>

<template>
  <div class="maps">
    <canvas v-if="colours" :ref="(canvas) => draw(canvas, 'natural')" role="img" aria-label="The sample in colour" />
    <div class="map">
      <canvas v-if="picture" :ref="(canvas) => draw(canvas, 'grey')" aria-hidden="true" />
      <svg :viewBox="`0 0 ${width} ${height}`" role="img" :aria-label="label">
        <rect
          v-for="{ name, top, bottom, left, right, drop } in regions"
          :key="name"
          :x="left"
          :y="top"
          :width="right - left"
          :height="bottom - top"
          :style="{ fill: shadeOf(drop, largest) }"
        >
          <title>{{ name }}: {{ formatScore(drop) }}</title>
        </rect>
      </svg>
    </div>
  </div>
</template>

<style scoped>
.maps {
  display: grid;
  grid-auto-columns: minmax(0, 300px);
  grid-auto-flow: column;
  gap: 8px;
  align-self: start;
}
.map {
  position: relative;
}
canvas {
  width: 100%;
  image-rendering: pixelated;
}
.map canvas {
  position: absolute;
  height: 100%;
}
svg {
  position: relative;
  display: block;
}
rect {
  stroke: var(--edge);
  vector-effect: non-scaling-stroke;
}
</style>
