<script setup lang="ts">
import { computed } from 'vue'
import { formatInterval, formatMetric } from '#shared/format'
import { describeIntervals, levelsOf, thresholdAdvice, type Analysis } from '#shared/scores/analysis'
import { describeThresholds } from '#shared/scores/decision'
import { METRICS, metricsFor, shortTitle, type MetricName, type Scoring } from '#shared/scores/metrics'
import { leadOf } from '#shared/scores/unit-scores'

const LONGEST_TITLE = 20

const { settings, analysis } = defineProps<{ settings: Scoring; analysis: Analysis }>()
const levels = computed(() => levelsOf(analysis))
const names = computed(() =>
  metricsFor(settings).filter((name) => levels.value.some(({ metrics }) => typeof metrics[name] === 'number')),
)
const leading = computed(() => leadOf(analysis)?.metric ?? metricsFor(settings)[0])
const titleOf = (name: MetricName): string =>
  METRICS[name].title.length > LONGEST_TITLE ? shortTitle(name) : METRICS[name].title
</script>

<template>
  <table aria-label="Scores with their intervals">
    <thead>
      <tr>
        <td />
        <template v-for="({ title }, place) in levels" :key="title">
          <th class="number">{{ title }}</th>
          <template v-if="place === 0">
            <th class="number">95% interval</th>
            <th class="number">Chance</th>
          </template>
        </template>
      </tr>
    </thead>
    <tbody>
      <tr v-for="name in names" :key="name" :class="{ leading: name === leading }">
        <th scope="row" class="nowrap" :title="METRICS[name].title">{{ titleOf(name) }}</th>
        <template v-for="({ title, metrics, intervals, chance }, place) in levels" :key="title">
          <td class="number" :title="`95% interval: ${formatInterval(intervals[name] ?? null, name)}`">
            {{ formatMetric(name, metrics[name]) }}
          </td>
          <template v-if="place === 0">
            <td class="number muted">{{ formatInterval(intervals[name] ?? null, name) }}</td>
            <td class="number muted">{{ formatMetric(name, chance[name]) }}</td>
          </template>
        </template>
      </tr>
    </tbody>
  </table>
  <p class="hint">
    {{ describeIntervals(analysis) }} {{ describeThresholds(settings, analysis.thresholds) }}
    {{ thresholdAdvice(settings, analysis) }}
  </p>
</template>

<style scoped>
thead th {
  vertical-align: bottom;
  white-space: normal;
}
:is(th, td) {
  padding-inline: 6px;
}
tbody :is(th, td) {
  padding-block: 3px;
}
.leading > * {
  font-weight: 600;
}
p {
  margin-top: 6px;
}
</style>
