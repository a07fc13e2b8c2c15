<script setup lang="ts">
import { computed } from 'vue'
import { formatCount, formatMetric } from '#shared/format'
import { shortenerFor } from '#shared/names'
import { capitalised } from '#shared/report/words'
import type { ScoredRun } from '#shared/runs/run'
import type { Analysis } from '#shared/scores/analysis'
import { majorMetricsFor, METRICS, shortTitle } from '#shared/scores/metrics'
import { specOf } from '#shared/tasks/index'
import { useAddressFlag, useAddressText } from '../../composables/address'
import ProgressBar from '../base/ProgressBar.vue'
import { isShare, worstFirst } from './ranking'
import UnitSamples from './UnitSamples.vue'

const { run, analysis } = defineProps<{ run: ScoredRun; analysis: Analysis; noun: string }>()
const [main] = majorMetricsFor(run.settings)
const others = computed(() => majorMetricsFor(run.settings, analysis.positive !== null).slice(1))
const opened = useAddressText('unit')
const isWorstFirst = useAddressFlag('worstFirst', true)
const rows = computed(() => (isWorstFirst.value ? worstFirst(analysis.groups, main) : analysis.groups))
const short = computed(() =>
  shortenerFor(
    analysis.groups.map(({ name }) => name),
    26,
  ),
)
</script>

<template>
  <section class="card scrolls" tabindex="0">
    <div class="row">
      <h3 class="grow">
        By {{ noun
        }}<template v-if="analysis.groupsLeftOut > 0"
          >, {{ formatCount(rows.length) }} of {{ formatCount(rows.length + analysis.groupsLeftOut) }}</template
        >
      </h3>
      <label class="row hint"><input v-model="isWorstFirst" type="checkbox" />Worst first</label>
    </div>
    <table aria-label="Scores by group">
      <thead>
        <tr>
          <th>{{ capitalised(noun) }}</th>
          <th class="number">Predictions</th>
          <th class="number">{{ METRICS[main].title }}</th>
          <td v-if="isShare(main)" />
          <th v-for="name in others" :key="name" class="number">{{ shortTitle(name) }}</th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="{ name, predictions, metrics } in rows" :key="name">
          <th scope="row" class="clipped name" :title="name">
            <button v-if="specOf(run.settings).verdicts" type="button" class="plain link" @click="opened = name">
              {{ short(name) }}</button><template v-else>{{ short(name) }}</template>
          </th>
          <td class="number muted">{{ formatCount(predictions) }}</td>
          <td class="number">{{ formatMetric(main, metrics[main]) }}</td>
          <td v-if="isShare(main)" class="bar">
            <ProgressBar :share="metrics[main] ?? 0" label="" aria-hidden="true" />
          </td>
          <td v-for="metric in others" :key="metric" class="number">{{ formatMetric(metric, metrics[metric]) }}</td>
        </tr>
      </tbody>
    </table>
    <p v-if="analysis.groupsLeftOut > 0" class="hint">Save predictions, under More, has the samples of them all.</p>
    <UnitSamples v-if="opened" :run="run" unit="subject" :name="opened" @close="opened = ''" />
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
  width: 20%;
}
</style>
