<script setup lang="ts">
import { useTemplateRef, watchEffect } from 'vue'
import type { Slice } from '#shared/samples/volumes'
import { pixelsOf, type Overlay } from './overlays'

/** A larger slice is shrunk to fit, which needs smoothing. */
const LARGEST_SHARP = 256

const { slice, overlay } = defineProps<{ slice: Slice; overlay: Overlay; label: string; isFlipped?: boolean }>()
const canvas = useTemplateRef<HTMLCanvasElement>('canvas')

watchEffect(
  () => {
    if (!canvas.value) return
    Object.assign(canvas.value, { width: slice.columns, height: slice.rows })
    canvas.value.getContext('2d')?.putImageData(pixelsOf(slice, overlay), 0, 0)
  },
  { flush: 'post' },
)
</script>

<template>
  <div class="frame">
    <canvas
      ref="canvas"
      role="img"
      :aria-label="label"
      :style="{
        width: `${100 * Math.min(1, slice.aspect)}%`,
        height: `${100 * Math.min(1, 1 / slice.aspect)}%`,
        imageRendering: Math.max(slice.rows, slice.columns) > LARGEST_SHARP ? 'auto' : 'pixelated',
        scale: isFlipped ? '1 -1' : undefined,
      }"
    />
  </div>
</template>

<style scoped>
.frame {
  position: relative;
  aspect-ratio: 1;
  border-radius: 4px;
  background: #000;
  overflow: hidden;
}
canvas {
  position: absolute;
  inset: 0;
  margin: auto;
}
</style>
