<script setup lang="ts">
import { computed, useTemplateRef, watchEffect } from 'vue'
import type { Drawing } from '#shared/prediction/timeline'
import { fromBase64, isDark } from '../../composables/display'
import type { Lane } from './lanes'
import { paintBlocks, paintSignal, paintSteps, type Surface } from './paint'
import type { View } from './time-axis'

const { lane, drawing, view, width } = defineProps<{ lane: Lane; drawing: Drawing; view: View; width: number }>()
const canvas = useTemplateRef<HTMLCanvasElement>('canvas')
const extremes = computed(() => fromBase64(lane.kind === 'signal' ? lane.bytes : ''))

function surfaceOf(element: HTMLCanvasElement): Surface | undefined {
  const context = element.getContext('2d')
  if (!context) return undefined
  element.width = Math.round(width * devicePixelRatio)
  element.height = Math.round(lane.height * devicePixelRatio)
  context.scale(devicePixelRatio, devicePixelRatio)
  const style = getComputedStyle(element)
  context.font = `${style.getPropertyValue('--small')} ${style.fontFamily}`
  const [text, muted, accent] = ['--text', '--muted', '--accent'].map((name) => style.getPropertyValue(name))
  return { context, width, height: lane.height, view, colours: { text, muted, accent } }
}

watchEffect(
  () => {
    // The colours are read from the style, which Vue cannot watch.
    void isDark.value
    const surface = canvas.value && width > 0 ? surfaceOf(canvas.value) : undefined
    if (!surface) return
    if (lane.kind === 'signal') paintSignal(surface, drawing, extremes.value)
    else if (lane.kind === 'blocks') paintBlocks(surface, lane.blocks)
    else {
      paintSteps(surface, lane.predicted, lane.scale, surface.colours.accent)
      paintSteps(surface, lane.truth, lane.scale, surface.colours.text)
    }
  },
  { flush: 'post' },
)
</script>

<template>
  <canvas ref="canvas" :style="{ height: `${lane.height}px` }" aria-hidden="true" />
</template>

<style scoped>
canvas {
  display: block;
  width: 100%;
  border-radius: 3px;
  background: var(--page);
}
</style>
