<script setup lang="ts">
import { computed } from 'vue'
import { isNetwork } from '#shared/experiment/network'
import { formatMetric, formatSpread } from '#shared/format'
import { majorMetricsFor, METRICS, summarise, type Metrics } from '#shared/scores/metrics'
import type { Fold, ScoredRun } from '#shared/runs/run'
import { describePositive } from '#shared/scores/decision'
import { positiveClassOf } from '#shared/scores/scoring'
import FoldName from '../base/FoldName.vue'
import LeakMark from '../base/LeakMark.vue'

const { run, of, pooled } = defineProps<{
  run: ScoredRun
  of: keyof Pick<Fold, 'metrics' | 'crossValidationMetrics'>
  title: string
  pooled?: Metrics
}>()

const positive = computed(() => positiveClassOf(run.settings, run.classes))
const hasSteps = run.kind === 'trained' && isNetwork(run.settings)
const rows = computed(() => run.folds.flatMap((fold) => (fold[of] ? [{ fold, metrics: fold[of] }] : [])))
const summary = computed(() => summarise(rows.value.map(({ metrics }) => metrics)))
/** Predictions without probabilities have no AUC or loss. */
const names = computed(() =>
  majorMetricsFor(run.settings, positive.value !== undefined).filter(
    (name, place) => place === 0 || typeof (summary.value[name]?.mean ?? pooled?.[name]) === 'number',
  ),
)
</script>

<template>
  <section v-if="rows.length > 0" class="card scrolls" tabindex="0">
    <div class="row">
      <h3 class="grow">{{ title }}<LeakMark :leaks="run.leaks" /></h3>
      <p v-if="positive !== undefined" class="hint">{{ describePositive(run.classes[positive]) }}</p>
    </div>
    <table>
      <thead>
        <tr>
          <th>Fold</th>
          <th v-for="name in names" :key="name" class="number">{{ METRICS[name].title }}</th>
          <th v-if="hasSteps" class="number">Weights of step</th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="{ fold, metrics } in rows" :key="fold.index">
          <th scope="row"><FoldName :repeats="run.settings.split.repeats" :fold="fold" :index="fold.index" /></th>
          <td v-for="name in names" :key="name" class="number">
            {{ formatMetric(name, metrics[name]) }}
          </td>
          <td v-if="hasSteps" class="number muted">{{ fold.selectedStep }}</td>
        </tr>
      </tbody>
      <tfoot>
        <tr v-if="rows.length > 1" class="total">
          <th scope="row" class="nowrap">Mean ± sd</th>
          <td v-for="name in names" :key="name" class="number">
            {{ formatSpread(summary[name], name) }}
          </td>
          <td v-if="hasSteps" />
        </tr>
        <tr v-if="pooled && rows.length > 1">
          <th scope="row" title="All folds' predictions scored as one set">Pooled</th>
          <td v-for="name in names" :key="name" class="number">
            {{ formatMetric(name, pooled[name]) }}
          </td>
          <td v-if="hasSteps" />
        </tr>
        <tr v-if="of === 'metrics' && Object.keys(run.chance).length > 0" class="muted">
          <th scope="row" title="Without a look at the signal">Chance</th>
          <td v-for="name in names" :key="name" class="number">
            {{ formatMetric(name, run.chance[name]) }}
          </td>
          <td v-if="hasSteps" />
        </tr>
      </tfoot>
    </table>
  </section>
</template>

<style scoped>
thead th {
  vertical-align: bottom;
  white-space: normal;
}
.total > * {
  font-weight: 600;
}
</style>
