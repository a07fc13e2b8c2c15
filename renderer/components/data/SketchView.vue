<script setup lang="ts">
import { computed, useTemplateRef, watchEffect } from 'vue'
import type { Sketch } from '#shared/samples/dataset'
import { colourOf } from '#shared/palette'
import { formatShort, polyline } from '../../composables/display'
import { extremesOf, paint } from './pixels'

const { sketch, isStretched } = defineProps<{
  sketch: Sketch
  label: string
  hasRange?: boolean
  /** For a spectrum, which has no shape and no colours of its own. */
  isStretched?: boolean
}>()
const canvas = useTemplateRef<HTMLCanvasElement>('canvas')

/** All channels share one scale, so that their amplitudes can be compared. */
const range = computed(() => extremesOf({ ...sketch, picture: sketch.picture ?? sketch.channels }))

watchEffect(
  () => {
    const { picture, colours } = sketch
    if (picture && canvas.value) paint(canvas.value, { picture, colours }, isStretched ? 'shades' : 'natural')
  },
  { flush: 'post' },
)
</script>

<template>
  <div class="sketch">
    <canvas v-if="sketch.picture" ref="canvas" role="img" :aria-label="label" :class="{ isStretched }" />
    <svg v-else viewBox="0 0 100 100" preserveAspectRatio="none" role="img" :aria-label="label">
      <polyline
        v-for="(values, channel) in sketch.channels"
        :key="channel"
        :points="polyline(values, range[0], range[1])"
        :stroke="colourOf(channel)"
      />
    </svg>
    <span v-if="hasRange" class="hint range">{{ range.map(formatShort).join(' to ') }}</span>
  </div>
</template>

<style scoped>
.sketch {
  position: relative;
  margin-bottom: 3px;
}
svg,
canvas {
  display: block;
  width: 100%;
  height: 76px;
  border-radius: 4px;
  background: var(--page);
}
canvas {
  object-fit: contain;
  image-rendering: pixelated;
}
canvas.isStretched {
  object-fit: fill;
}
polyline {
  fill: none;
  stroke-width: 1.1;
  stroke-linejoin: round;
  vector-effect: non-scaling-stroke;
}
.range {
  position: absolute;
  top: 0;
  right: 0;
  padding: 0 4px;
  border-radius: 4px;
  background: color-mix(in srgb, var(--page) 85%, transparent);
}
</style>
