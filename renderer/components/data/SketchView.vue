<script setup lang="ts">
import { computed, useTemplateRef, watchEffect } from 'vue'
import type { Sketch } from '#shared/samples/dataset'
import { colourOf } from '#shared/palette'
import { formatShort, polyline } from '../../composables/display'

/** From dark to light, with even steps of brightness. */
const SHADES = [
  [20, 24, 60],
  [40, 100, 140],
  [70, 180, 130],
  [250, 235, 120],
]

const { sketch } = defineProps<{ sketch: Sketch; label: string; hasRange?: boolean; isStretched?: boolean }>()
const canvas = useTemplateRef<HTMLCanvasElement>('canvas')

/** All channels share one scale, so that their amplitudes can be compared. */
const range = computed(() => {
  const all = (sketch.picture ?? sketch.channels).flat()
  return [Math.min(...all), Math.max(...all)]
})

function shadeOf(value: number): number[] {
  const [low, high] = range.value
  const place = ((value - low) / (high - low) || 0) * (SHADES.length - 1)
  const below = Math.min(SHADES.length - 2, Math.floor(place))
  return [...SHADES[below].map((part, index) => part + (place - below) * (SHADES[below + 1][index] - part)), 255]
}

watchEffect(
  () => {
    const { picture } = sketch
    if (!picture || !canvas.value) return
    Object.assign(canvas.value, { width: picture[0].length, height: picture.length })
    canvas.value
      .getContext('2d')
      ?.putImageData(new ImageData(Uint8ClampedArray.from(picture.flat().flatMap(shadeOf)), picture[0].length), 0, 0)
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
