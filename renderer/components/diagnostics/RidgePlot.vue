<script setup lang="ts">
import { computed } from 'vue'
import type { Histogram } from '#shared/runs/diagnostics'
import { formatShort } from '../../composables/display'

const MOST_RIDGES = 24
/** Of the plot's height of 100. */
const RIDGE_HEIGHT = 30

const { samples } = defineProps<{
  title: string
  samples: readonly { step: number; histogram: Histogram }[]
  colour: string
}>()

const shown = computed(() =>
  samples.filter(
    (_, index) => index === 0 || (samples.length - 1 - index) % Math.ceil(samples.length / MOST_RIDGES) === 0,
  ),
)
const low = computed(() => Math.min(...shown.value.map(({ histogram }) => histogram.low)))
const high = computed(() => Math.max(...shown.value.map(({ histogram }) => histogram.high)))

/** Each has its own height scale, so that a narrow early one does not flatten the rest. */
const ridges = computed(() =>
  shown.value.map(({ step, histogram }, index) => {
    const base = RIDGE_HEIGHT + ((99 - RIDGE_HEIGHT) * (index + 1)) / shown.value.length
    const tallest = Math.max(1, ...histogram.counts)
    const bins = histogram.counts.length
    const xOf = (bin: number): number =>
      high.value > low.value
        ? (100 * (histogram.low + ((histogram.high - histogram.low) * bin) / bins - low.value)) /
          (high.value - low.value)
        : 50
    const tops = histogram.counts.map((count, bin) => `${xOf(bin + 0.5)},${base - (RIDGE_HEIGHT * count) / tallest}`)
    return {
      step,
      points: [`0,${base}`, `${xOf(0)},${base}`, ...tops, `${xOf(bins)},${base}`, `100,${base}`].join(' '),
    }
  }),
)
</script>

<template>
  <figure class="card">
    <figcaption>
      <h3>{{ title }}</h3>
      <p class="hint">From step {{ shown[0].step }} at the back to {{ shown[shown.length - 1].step }} in front</p>
    </figcaption>
    <svg viewBox="0 0 100 100" preserveAspectRatio="none" role="img" :aria-label="`${title}, as histograms over time`">
      <polyline
        v-for="{ step, points } in ridges"
        :key="step"
        :points="points"
        :stroke="colour"
        :style="{ fill: `color-mix(in srgb, ${colour} 22%, var(--surface))` }"
      >
        <title>Step {{ step }}</title>
      </polyline>
    </svg>
    <div class="row hint axis">
      <span v-for="share in [0, 0.5, 1]" :key="share">{{ formatShort(low + share * (high - low)) }}</span>
    </div>
  </figure>
</template>

<style scoped>
h3 {
  overflow-wrap: anywhere;
}
svg {
  display: block;
  width: 100%;
  height: 170px;
  margin-top: 6px;
}
polyline {
  stroke-width: 1;
  vector-effect: non-scaling-stroke;
}
.axis {
  justify-content: space-between;
}
</style>
