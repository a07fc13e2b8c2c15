<script setup lang="ts">
import { computed, ref, watch } from 'vue'
import { useRoute, useRouter } from 'vue-router'
import { formatMetric, formatSpread, formatTimeLeft, plural } from '#shared/format'
import { metricWords } from '#shared/scores/metrics'
import { foldRowTitle } from '#shared/runs/describe-folds'
import { isActive } from '#shared/runs/run'
import { describeSweepScore } from '#shared/sweep/sweep'
import { api } from '../api/connection'
import NoticeBox from '../components/base/NoticeBox.vue'
import LeakMark from '../components/base/LeakMark.vue'
import ProgressBar from '../components/base/ProgressBar.vue'
import WarningList from '../components/base/WarningList.vue'
import FoundOrTrashed from '../components/history/FoundOrTrashed.vue'
import QueueNotice from '../components/queue/QueueNotice.vue'
import ParallelCoordinates from '../components/sweep/ParallelCoordinates.vue'
import SweepHeader from '../components/sweep/SweepHeader.vue'
import TrialsTable from '../components/sweep/TrialsTable.vue'
import { axesOf } from '../components/sweep/axes'
import { passes, useBrushes } from '../components/sweep/brushes'
import { comparisonOf } from '../components/sweep/comparison'
import { useQuery } from '../composables/useQuery'

const { id } = defineProps<{ id: string }>()
const query = useQuery(() => ({ id }), api.readSweep, { liveMs: 1000 })
/** The trial that the pointer or the keyboard is on, in the plot or in the table. */
const focused = ref<string>()
const brushes = useBrushes()
const ranked = computed(() => query.value.value?.trials.filter(({ rank }) => rank !== null) ?? [])
const axes = computed(() =>
  query.value.value && ranked.value.length > 0 ? axesOf(query.value.value, ranked.value) : [],
)

// "Try them all" ends in Compare, for whoever is still watching.
const route = useRoute()
const router = useRouter()
watch(query.value, (sweep) => {
  if (sweep?.status === 'finished' && route.query.then === 'compare') void router.replace(comparisonOf(sweep))
})
</script>

<template>
  <div class="view">
    <FoundOrTrashed :id="id" v-slot="{ value: sweep }" :query="query">
      <SweepHeader :sweep="sweep" />
      <NoticeBox
        v-for="trial in sweep.trials.filter(({ status }) => status === 'failed').slice(0, 3)"
        :key="trial.id"
        kind="error"
        >{{ trial.name }}: {{ trial.error }}</NoticeBox
      >
      <WarningList :warnings="sweep.warnings" />
      <QueueNotice v-if="sweep.status === 'queued' || sweep.isHeld" :only-paused="!sweep.isHeld" />
      <div class="overview">
        <section class="card stack" aria-label="Summary">
          <div v-if="isActive(sweep.status)">
            <h2 class="hint">Time left</h2>
            <p class="figure">{{ sweep.timeLeft ? formatTimeLeft(sweep.timeLeft) : '–' }}</p>
            <ProgressBar :share="sweep.progress" label="Progress of the sweep" />
            <p class="hint">{{ sweep.finishedTrials }} of {{ plural(sweep.trialCount, 'trial') }} done</p>
          </div>
          <div>
            <h2 class="hint">
              The sweep's own {{ metricWords(sweep.design.metric) }}{{ sweep.status === 'finished' ? '' : ', so far' }}
            </h2>
            <p :class="isActive(sweep.status) ? 'interim' : 'figure'">
              {{ formatSpread(sweep.summary[sweep.design.metric], sweep.design.metric)
              }}<LeakMark :leaks="sweep.leaks" />
            </p>
          </div>
          <p class="hint">{{ describeSweepScore(sweep) }}</p>
        </section>
        <section class="card scrolls choices" tabindex="0">
          <table aria-label="Each fold's choice">
            <thead>
              <tr>
                <th>Fold</th>
                <th>Its inner split chose</th>
                <th class="number">Inner</th>
                <th class="number">Held out</th>
              </tr>
            </thead>
            <tbody>
              <tr v-for="choice in sweep.choices" :key="choice.index">
                <th scope="row" class="nowrap">{{ foldRowTitle(choice, sweep.repeats) }}</th>
                <td>
                  <RouterLink :to="`/runs/${choice.trial}`">{{
                    sweep.trials.find((trial) => trial.id === choice.trial)?.name
                  }}</RouterLink>
                </td>
                <td class="number muted">{{ formatMetric(sweep.design.metric, choice.validation) }}</td>
                <td class="number">{{ formatMetric(sweep.design.metric, choice.metrics[sweep.design.metric]) }}</td>
              </tr>
            </tbody>
          </table>
        </section>
      </div>
      <ParallelCoordinates
        v-if="ranked.length > 0"
        v-model:focused="focused"
        v-model:brushes="brushes"
        :ranked="ranked"
        :axes="axes"
        :metric="sweep.design.metric"
      />
      <TrialsTable
        v-model:focused="focused"
        :sweep="sweep"
        :trials="sweep.trials.filter((trial) => passes(trial, axes, brushes))"
      />
    </FoundOrTrashed>
  </div>
</template>

<style scoped>
.choices {
  max-height: 300px;
  padding-block: 8px;
}
h2.hint {
  font-weight: 500;
}
</style>
