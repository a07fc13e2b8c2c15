<script setup lang="ts">
import { computed } from 'vue'
import { formatMeanCount, formatMetric } from '#shared/format'
import { shortenerFor } from '#shared/names'
import { countTitleOf } from '#shared/runs/describe'
import { metricsIn, titleOfOne, type Scoring } from '#shared/scores/metrics'
import type { Pooled } from '#shared/scores/scores'
import { reportOf } from '#shared/tasks/reports'

const { settings, pooled } = defineProps<{ settings: Scoring; pooled: Pooled; note: string }>()
const words = computed(() => reportOf(settings).output ?? { title: 'Class', count: 'Samples' })
const rows = computed(() => pooled.byClass ?? [])
const names = computed(() => metricsIn(...rows.value.map(({ metrics }) => metrics)))
const short = computed(() =>
  shortenerFor(
    rows.value.map(({ name }) => name),
    26,
  ),
)
</script>

<template>
  <section v-if="rows.length > 0" class="card scrolls" tabindex="0">
    <h3>By {{ words.title.toLowerCase() }}{{ note }}</h3>
    <table :aria-label="`Scores by ${words.title.toLowerCase()}`">
      <thead>
        <tr>
          <th>{{ words.title }}</th>
          <th class="number">{{ countTitleOf(pooled, words.count) }}</th>
          <th v-for="name in names" :key="name" class="number">{{ titleOfOne(name) }}</th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="{ name, cases, metrics } in rows" :key="name">
          <th scope="row" class="clipped name" :title="name">{{ short(name) }}</th>
          <td class="number muted">{{ formatMeanCount(cases) }}</td>
          <td v-for="metric in names" :key="metric" class="number">{{ formatMetric(metric, metrics[metric]) }}</td>
        </tr>
      </tbody>
    </table>
  </section>
</template>

<style scoped>
section {
  max-height: 460px;
}
.name {
  max-width: 200px;
}
</style>
