<script setup lang="ts">
import { computed, ref } from 'vue'
import { formatCount, formatScore } from '#shared/format'
import type { Analysis } from '#shared/scores/analysis'
import { METRICS } from '#shared/scores/metrics'
import ProgressBar from '../base/ProgressBar.vue'

const SHOWN = ['balancedAccuracy', 'f1', 'loss'] as const

const { groups } = defineProps<{ groups: Analysis['groups']; total: number; noun: 'group' | 'domain' }>()
const isWorstFirst = ref(true)
const rows = computed(() =>
  isWorstFirst.value ? groups.toSorted((a, b) => (a.metrics.accuracy ?? 0) - (b.metrics.accuracy ?? 0)) : groups,
)
</script>

<template>
  <section class="card scrolls" tabindex="0">
    <div class="row">
      <h3 class="grow">
        By {{ noun
        }}<template v-if="groups.length < total"
          >, {{ formatCount(groups.length) }} of {{ formatCount(total) }}</template
        >
      </h3>
      <label class="row hint"><input v-model="isWorstFirst" type="checkbox" />Worst first</label>
    </div>
    <table aria-label="Scores by group">
      <thead>
        <tr>
          <th>Group</th>
          <th class="number">Predictions</th>
          <th class="number">Accuracy</th>
          <td />
          <th v-for="name in SHOWN" :key="name" class="number">{{ METRICS[name].title }}</th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="{ name, predictions, metrics } in rows" :key="name">
          <th scope="row" class="clipped name" :title="name">{{ name }}</th>
          <td class="number muted">{{ formatCount(predictions) }}</td>
          <td class="number">{{ formatScore(metrics.accuracy) }}</td>
          <td class="bar"><ProgressBar :share="metrics.accuracy ?? 0" label="" aria-hidden="true" /></td>
          <td v-for="metric in SHOWN" :key="metric" class="number">{{ formatScore(metrics[metric]) }}</td>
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
.bar {
  width: 30%;
}
</style>
