<script setup lang="ts">
import { computed } from 'vue'
import { formatMetric } from '#shared/format'
import type { MetricName } from '#shared/scores/metrics'

const { scores } = defineProps<{
  scores: readonly [number, number][]
  metric: MetricName
  colours: readonly string[]
}>()

const ends = computed(() => [Math.min(...scores.flat()), Math.max(...scores.flat())])
const xOf = (fold: number): string => `${(100 * (fold + 0.5)) / scores.length}%`

function yOf(score: number): string {
  const [low, high] = ends.value
  return `${high > low ? 92 - (84 * (score - low)) / (high - low) : 50}%`
}
</script>

<template>
  <div class="paired">
    <div class="hint axis">
      <span>{{ formatMetric(metric, ends[1]) }}</span><span>{{ formatMetric(metric, ends[0]) }}</span>
    </div>
    <svg role="img" aria-label="Both runs' scores on each paired fold or subject">
      <g v-for="(pair, fold) in scores" :key="fold">
        <title>{{ pair.map((score) => formatMetric(metric, score)).join(' against ') }}</title>
        <line :x1="xOf(fold)" :x2="xOf(fold)" :y1="yOf(pair[0])" :y2="yOf(pair[1])" />
        <circle
          v-for="(score, run) in pair"
          :key="run"
          :cx="xOf(fold)"
          :cy="yOf(score)"
          :r="run === 0 ? 6 : 4"
          :fill="colours[run]"
        />
      </g>
    </svg>
  </div>
</template>

<style scoped>
.paired {
  display: flex;
  gap: 8px;
  height: 200px;
}
.axis {
  display: flex;
  flex-direction: column;
  justify-content: space-between;
  padding-block: 7px;
}
svg {
  flex: 1;
  min-width: 0;
  height: 100%;
  border-radius: 4px;
  background: var(--page);
}
line {
  stroke: var(--edge);
  stroke-width: 2;
}
</style>
