<script setup lang="ts">
import { computed } from 'vue'
import type { SampleExplanation } from '#shared/explain/sample'
import { formatScore } from '#shared/format'
import type { Picture } from '#shared/samples/dataset'
import { largestOf, shadeOf } from './shading'

const { regions, picture } = defineProps<{
  regions: SampleExplanation['regions']
  label: string
  /** Is drawn in grey, so that the colours are the regions' alone. */
  picture?: Picture | null
}>()
const height = computed(() => Math.max(...regions.map(({ bottom }) => bottom)))
const width = computed(() => Math.max(...regions.map(({ right }) => right)))
const largest = computed(() => largestOf(regions.map(({ drop }) => drop)))

function draw(canvas: unknown): void {
  if (!picture || !(canvas instanceof HTMLCanvasElement)) return
  const values = picture.flat()
  const low = Math.min(...values)
  const high = Math.max(...values)
  const pixels = values.flatMap((value) => [...new Array<number>(3).fill((255 * (value - low)) / (high - low)), 255])
  Object.assign(canvas, { width: picture[0].length, height: picture.length })
  canvas.getContext('2d')?.putImageData(new ImageData(Uint8ClampedArray.from(pixels), picture[0].length), 0, 0)
}
</script>

<template>
  <div class="map">
    <canvas v-if="picture" :ref="(canvas) => draw(canvas)" aria-hidden="true" />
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
</template>

<style scoped>
.map {
  position: relative;
  align-self: start;
  max-width: 300px;
}
canvas {
  position: absolute;
  width: 100%;
  height: 100%;
  image-rendering: pixelated;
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
