<script setup lang="ts">
import { useTemplateRef, watchPostEffect } from 'vue'
import { pixelsOf } from './colours'
import { reduced, type Grid, type Scale } from './values'

const { grid, scale, mostCells, isGrey } = defineProps<{
  grid: Grid
  scale: Scale
  /** A side: about as many as it has pixels on the screen. */
  mostCells: number
  isGrey?: boolean
}>()
const canvas = useTemplateRef<HTMLCanvasElement>('canvas')

watchPostEffect(() => {
  if (!canvas.value) return
  const drawn = reduced(grid, mostCells)
  Object.assign(canvas.value, { width: drawn.columns, height: drawn.rows })
  canvas.value.getContext('2d')?.putImageData(new ImageData(pixelsOf(drawn, scale, isGrey), drawn.columns), 0, 0)
})
</script>

<template>
  <canvas ref="canvas" />
</template>

<style scoped>
canvas {
  display: block;
  width: 100%;
  height: 100%;
  image-rendering: pixelated;
}
</style>
