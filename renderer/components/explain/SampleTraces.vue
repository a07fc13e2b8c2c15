<script setup lang="ts">
import { computed } from 'vue'
import { inPlace } from '#shared/explain/explanation'
import type { SampleExplanation } from '#shared/explain/sample'
import { formatCount, formatScore } from '#shared/format'
import { shortenerFor } from '#shared/names'
import { formatShort, polyline } from '../../composables/display'
import { largestOf, shadeOf } from './shading'

const { found } = defineProps<{ found: SampleExplanation }>()
const times = computed(() => inPlace(found.times))
const start = computed(() => times.value[0].from)
const end = computed(() => times.value[times.value.length - 1].to)
const short = computed(() =>
  shortenerFor(
    found.traces.map(({ name }) => name),
    20,
  ),
)
const largest = computed(() => largestOf(found.traces.flatMap(({ drops }) => drops)))
const rowHeight = computed(() => `${Math.max(34, Math.floor(150 / found.traces.length))}px`)
/** At most ten edges are named, so that they do not run into each other. */
const ticks = computed(() => times.value.filter(({ index }) => index % Math.ceil(times.value.length / 10) === 0))

const percent = (time: number): number => (100 * (time - start.value)) / (end.value - start.value)

function describe({ name, drops }: SampleExplanation['traces'][number]): string {
  const most = Math.max(...drops)
  return `Channel ${name}: the loss rises most without ${times.value[drops.indexOf(most)].name}, by ${formatScore(most)}`
}
</script>

<template>
  <figure class="traces">
    <template v-for="trace in found.traces" :key="trace.index">
      <span class="name clipped" :title="trace.name">{{ short(trace.name) }}</span>
      <svg
        viewBox="0 0 100 100"
        preserveAspectRatio="none"
        role="img"
        :aria-label="describe(trace)"
        :style="{ height: rowHeight }"
      >
        <rect
          v-for="{ index, name, from, to } in times"
          :key="index"
          :x="percent(from)"
          :width="percent(to) - percent(from)"
          height="100"
          :style="{ fill: shadeOf(trace.drops[index], largest) }"
        >
          <title>{{ trace.name }}, {{ name }}: {{ formatScore(trace.drops[index]) }}</title>
        </rect>
        <polyline :points="polyline(trace.signal)" />
      </svg>
    </template>
    <div class="axis hint" aria-hidden="true">
      <span v-for="{ index, from } in ticks" :key="index" :style="{ left: `${percent(from)}%` }">{{
        formatShort(from)
      }}</span>
      <span class="end">{{ formatShort(end) }} {{ found.units.times }}</span>
    </div>
    <figcaption class="hint row">
      <span><i class="swatch" :style="{ background: shadeOf(1, 1) }" />Helped</span>
      <span><i class="swatch" :style="{ background: shadeOf(-1, 1) }" />Misled</span>
      <span>The strongest shade is a change in the loss of {{ formatShort(largest) }}.</span>
      <span v-if="found.traces.length < found.channels.length"
        >These are the {{ found.traces.length }} of {{ formatCount(found.channels.length) }} channels that made the most
        difference.</span
      >
    </figcaption>
  </figure>
</template>

<style scoped>
.traces {
  display: grid;
  grid-template-columns: auto minmax(0, 1fr);
  align-items: center;
  gap: 2px 10px;
}
.name {
  max-width: 140px;
  font-size: var(--small);
  text-align: right;
}
svg {
  width: 100%;
  background: var(--page);
}
polyline {
  fill: none;
  stroke: var(--text);
  stroke-linejoin: round;
  vector-effect: non-scaling-stroke;
  pointer-events: none;
}
.axis,
figcaption {
  grid-column: 2;
}
.axis {
  position: relative;
  height: 20px;
}
.axis span {
  position: absolute;
  padding-left: 3px;
  border-left: 1px solid var(--edge);
}
.axis .end {
  right: 0;
  border: 0;
}
figcaption {
  column-gap: 14px;
}
</style>
