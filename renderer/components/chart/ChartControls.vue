<script setup lang="ts">
import { SMOOTHINGS, type ChartView } from '../../composables/chart-view'

/** `end` is where the axis ends when it is not zoomed. */
const { end } = defineProps<{ end: number }>()
const view = defineModel<ChartView>({ required: true })

/** Scales the width about the middle, and then moves by a share of it. At its limit a button stays enabled, to keep the focus. */
function change(scale: number, move: number): void {
  const { from, to } = view.value.zoom ?? { from: 0, to: end }
  const width = scale * (to - from)
  const start = Math.max(0, Math.min(end - width, (from + to - width) / 2 + move * width))
  view.value.zoom = width >= end ? undefined : { from: start, to: start + width }
}
</script>

<template>
  <div class="row hint controls">
    <div class="row zoom" role="group" aria-label="Zoom">
      <button
        type="button"
        aria-label="Zoom in"
        title="Or drag across a chart"
        :aria-disabled="!(end > 0)"
        @click="change(0.5, 0)"
      >
        +
      </button>
      <button type="button" aria-label="Zoom out" :aria-disabled="!view.zoom" @click="change(2, 0)">−</button>
      <button
        type="button"
        aria-label="Earlier"
        :aria-disabled="!view.zoom || view.zoom.from <= 0"
        @click="change(1, -0.5)"
      >
        ←
      </button>
      <button
        type="button"
        aria-label="Later"
        :aria-disabled="!view.zoom || view.zoom.to >= end"
        @click="change(1, 0.5)"
      >
        →
      </button>
      <button type="button" :aria-disabled="!view.zoom" @click="view.zoom = undefined">Show all</button>
      <span>Drag across a chart to zoom.</span>
    </div>
    <span class="grow" />
    <slot />
    <label class="row"><input v-model="view.isLog" type="checkbox" />Log scale</label>
    <label class="row"
      >Smoothing<select v-model="view.smoothing" class="snug">
        <option v-for="(share, name) in SMOOTHINGS" :key="name" :value="share">{{ name }}</option>
      </select></label
    >
  </div>
</template>

<style scoped>
.controls {
  gap: 6px 16px;
}
.zoom,
label {
  gap: 4px;
}
button {
  min-width: 26px;
  padding: 2px 6px;
}
.zoom span {
  margin-left: 4px;
}
</style>
