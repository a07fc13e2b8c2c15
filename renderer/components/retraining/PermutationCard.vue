<script setup lang="ts">
import { computed, ref } from 'vue'
import { formatCount, formatInterval, formatMetric, plural } from '#shared/format'
import { PERMUTATIONS, rangeOfNull, type Permutation } from '#shared/retraining/permutation'
import { describeShuffling, formatPermutationP, permutationVerdict } from '#shared/retraining/words'
import type { Run } from '#shared/runs/run'
import { metricsFor, type MetricName } from '#shared/scores/metrics'
import { api } from '../../api/connection'
import { useAddressChoice } from '../../composables/address'
import LineChart from '../chart/LineChart.vue'
import { drawShuffles } from './drawings'
import RetrainingCard from './RetrainingCard.vue'
import { workOf } from './work'

const { run, test, leading, seconds } = defineProps<{
  run: Run
  test: Permutation | null
  leading: MetricName
  /** For one shuffle. */
  seconds: number
}>()
const work = workOf(run.id, 'permutation')
const named = useAddressChoice('testMetric', () => metricsFor(run.settings))
const metric = computed({ get: () => named.value ?? test?.metric ?? leading, set: (name) => (named.value = name) })
const permutations = ref(test?.asked ?? PERMUTATIONS.usual)
const lacking = computed(() => Math.max(0, permutations.value - (test?.permutations ?? 0)))
const button = computed(() => {
  if (!test) return 'Test'
  return lacking.value > 0 ? 'Go on' : 'Show'
})
</script>

<template>
  <RetrainingCard
    v-model:metric="metric"
    v-model:count="permutations"
    :run="run"
    title="Is it better than chance?"
    count-label="Shuffles"
    :most="PERMUTATIONS.most"
    :button="button"
    :is-done="lacking === 0 && test?.metric === metric"
    :seconds="lacking * seconds"
    :work="work"
    :call="(moved, options) => api.permuteRun({ id: run.id, metric, permutations, ...moved }, options)"
  >
    <div v-if="test" class="answer">
      <div class="stack">
        <p>
          <span class="figure">p = {{ formatPermutationP(test.p) }}</span>
          <span v-if="test.permutations < test.asked" class="muted">
            so far, after {{ formatCount(test.permutations) }} of {{ plural(test.asked, 'shuffle') }}</span
          >
        </p>
        <p v-if="!work.isBusy.value">{{ permutationVerdict(test) }}</p>
        <dl class="facts">
          <dt>Real labels</dt>
          <dd>{{ formatMetric(test.metric, test.score) }}</dd>
          <dt>Shuffled labels</dt>
          <dd>
            {{ formatMetric(test.metric, test.nullMean) }}
            <span v-if="rangeOfNull(test)" class="muted"
              >(middle 95%: {{ formatInterval(rangeOfNull(test), test.metric) }})</span
            >
          </dd>
        </dl>
        <p class="hint">{{ [describeShuffling(test.shuffled), ...test.notes].join(' ') }}</p>
      </div>
      <LineChart
        title="Scores on shuffled labels"
        :state="test"
        :draw="() => drawShuffles(test!)"
        :csv="[test.metric, 'shuffles']"
        tall
      >
        <p class="hint">The bars count the shuffles. The line is the score on the real labels.</p>
      </LineChart>
    </div>
    <p v-else class="muted">
      A permutation test shuffles the labels, among subjects where each has one, and trains and scores the whole run
      again each time. p is the share of shuffles that do as well as the real labels. You can stop it, and go on later.
    </p>
  </RetrainingCard>
</template>
