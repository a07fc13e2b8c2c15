<script setup lang="ts">
import { computed, ref } from 'vue'
import { sum } from '#shared/arrays'
import { formatCount, formatMeanCount, formatSpread, plural } from '#shared/format'
import { DRAWS, SHARES, type LearningCurve } from '#shared/retraining/learning-curve'
import { curveVerdict, scoreTitle, trainingTitle } from '#shared/retraining/words'
import type { Run } from '#shared/runs/run'
import { metricsFor, type MetricName } from '#shared/scores/metrics'
import { api } from '../../api/connection'
import { useAddressChoice } from '../../composables/address'
import LineChart from '../chart/LineChart.vue'
import { drawCurve } from './drawings'
import RetrainingCard from './RetrainingCard.vue'
import { workOf } from './work'

const { run, curve, leading, seconds } = defineProps<{
  run: Run
  curve: LearningCurve | null
  leading: MetricName
  /** For the whole run. */
  seconds: number
}>()
const work = workOf(run.id, 'learningCurve')
const named = useAddressChoice('curveMetric', () => metricsFor(run.settings))
const metric = computed({ get: () => named.value ?? curve?.metric ?? leading, set: (name) => (named.value = name) })
const draws = ref(curve?.draws ?? DRAWS.usual)
const kept = computed(() => (curve?.metric === metric.value && curve.draws === draws.value ? curve : null))
const lacking = computed(() => SHARES.slice((kept.value?.points.length ?? 1) - 1))
</script>

<template>
  <RetrainingCard
    v-model:metric="metric"
    v-model:count="draws"
    :run="run"
    title="Should I record more?"
    count-label="Subsets a size"
    :most="DRAWS.most"
    :button="kept && !kept.isWhole ? 'Go on' : 'Draw the curve'"
    :is-done="kept?.isWhole ?? false"
    :seconds="sum(lacking) * draws * seconds"
    :work="work"
    :call="(moved, options) => api.drawLearningCurve({ id: run.id, metric, draws, ...moved }, options)"
  >
    <div v-if="curve" class="answer">
      <div class="stack">
        <p v-if="curve.isWhole || !work.isBusy.value">{{ curveVerdict(curve) }}</p>
        <table>
          <thead>
            <tr>
              <th>{{ trainingTitle(curve) }}</th>
              <th v-if="curve.counts !== 'sample'" class="number">Samples</th>
              <th class="number">{{ scoreTitle(curve) }}</th>
            </tr>
          </thead>
          <tbody>
            <tr v-for="{ size, samples, score, sd } in curve.points" :key="size">
              <td>{{ formatMeanCount(size) }}</td>
              <td v-if="curve.counts !== 'sample'" class="number">{{ formatCount(Math.round(samples)) }}</td>
              <td class="number">{{ formatSpread({ mean: score, sd }, curve.metric) }}</td>
            </tr>
          </tbody>
        </table>
        <p class="hint">
          The mean ± sd of {{ plural(curve.draws, 'subset') }} a size, on the run's own held-out samples. The last row
          is the run itself. {{ curve.notes.join(' ') }}
        </p>
      </div>
      <LineChart
        title="Learning curve"
        :state="curve"
        :draw="() => drawCurve(curve!)"
        :csv="['size', curve.metric]"
        tall
      >
        <p class="hint">Each dot is one subset. The band is one sd around their mean.</p>
      </LineChart>
    </div>
    <p v-else class="muted">
      A learning curve trains the run again on an eighth to three quarters of its training subjects, or of its trials or
      samples where there are no subjects to leave out, and scores it on the same held-out samples.
    </p>
  </RetrainingCard>
</template>
