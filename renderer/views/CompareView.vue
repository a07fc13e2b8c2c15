<script setup lang="ts">
import { computed, ref } from 'vue'
import { useRoute } from 'vue-router'
import { colourOf } from '#shared/palette'
import {
  classScoreTitle,
  groupScoreTitle,
  pairingAdvice,
  PAIRINGS,
  SWEEP_CAUTION,
  type Comparison,
} from '#shared/scores/compare/comparison'
import { METRIC_NAMES, METRICS, type MetricName } from '#shared/scores/metrics'
import { reportOf } from '#shared/tasks/reports'
import { api } from '../api/connection'
import NoticeBox from '../components/base/NoticeBox.vue'
import QueryState from '../components/base/QueryState.vue'
import CostChart from '../components/compare/CostChart.vue'
import LeaderBoard from '../components/compare/LeaderBoard.vue'
import MeanCurves from '../components/compare/MeanCurves.vue'
import PairsPanel from '../components/compare/PairsPanel.vue'
import RepeatButton from '../components/compare/RepeatButton.vue'
import RunsTable from '../components/compare/RunsTable.vue'
import { scoreRows, taskCompared } from '../components/compare/score-rows'
import ReportDialog from '../components/exchange/ReportDialog.vue'
import { useQuery } from '../composables/useQuery'

const route = useRoute()
const ids = computed(() => route.query.ids?.toString().split(',') ?? [])
const asked = ref(METRIC_NAMES.find((name) => name === route.query.metric))
/** As typed. While it is not a number, the service chooses one on the metric's scale. */
const typedMargin = ref<number | string>('')
const margin = computed(() => (typeof typedMargin.value === 'number' ? typedMargin.value : undefined))
const pairing = ref(PAIRINGS.find((name) => name === route.query.by))
const isReporting = ref(false)
const request = (): Parameters<typeof api.compareRuns>[0] | null =>
  ids.value.length > 1 ? { ids: ids.value, metric: asked.value, margin: margin.value, by: pairing.value } : null
const query = useQuery(request, api.compareRuns, { liveMs: 5000, debounceMs: 100, keepPrevious: true })

const metric = computed({
  get: (): MetricName | undefined => asked.value ?? query.value.value?.metric,
  set(name) {
    asked.value = name
    typedMargin.value = ''
  },
})
const by = computed({ get: () => pairing.value ?? query.value.value?.by, set: (name) => (pairing.value = name) })
const scored = computed(() => query.value.value?.runs.filter(({ kind }) => kind !== 'logs') ?? [])
const withCurves = computed(() => query.value.value?.runs.filter(({ axes }) => axes.length > 0) ?? [])

const outputNoun = (comparison: Comparison): string =>
  reportOf(taskCompared(comparison)).output?.title.toLowerCase() ?? 'class'

/** By the order of selection, so that a run keeps its colour whichever metric ranks it. */
const colourOfRun = (id: string): string => colourOf(ids.value.indexOf(id))
</script>

<template>
  <div class="view">
    <header class="row">
      <h1 class="grow">Compare</h1>
      <label class="row"
        >By
        <select v-model="metric" class="snug">
          <option v-for="name in query.value.value?.metrics ?? METRIC_NAMES" :key="name" :value="name">
            {{ METRICS[name].title }}
          </option>
        </select>
      </label>
      <label v-if="query.value.value?.hasSubjects" class="row"
        >Paired by
        <select v-model="by" class="snug">
          <option v-for="name in PAIRINGS" :key="name">{{ name }}</option>
        </select>
      </label>
      <label class="row"
        >Equal within<input
          v-model.number="typedMargin"
          type="number"
          min="0"
          step="any"
          :placeholder="String(query.value.value?.margin ?? '')"
      /></label>
      <button type="button" :disabled="!query.value.value" @click="isReporting = true">Report…</button>
    </header>
    <ReportDialog
      v-if="isReporting"
      :ids="ids"
      :metric="metric"
      :margin="margin"
      :by="by"
      @close="isReporting = false"
    />
    <div v-if="ids.length < 2" class="card stack empty">
      <h2>Nothing to compare</h2>
      <p>Tick two runs or more in the list of <RouterLink to="/runs">runs</RouterLink>, and press Compare.</p>
    </div>
    <QueryState v-else v-slot="{ value }" :query="query" loading="Pairing the folds…">
      <div class="card stack">
        <div role="status">
          <h2>{{ value.verdict }}</h2>
        </div>
        <RepeatButton v-if="value.toRepeat.length > 0" :ids="ids" :to-repeat="value.toRepeat" />
      </div>
      <NoticeBox v-if="value.sweeps.length > 0" kind="warning"
        >{{ SWEEP_CAUTION }} <RouterLink :to="`/sweeps/${value.sweeps[0]}`">See the sweep.</RouterLink></NoticeBox
      >
      <div v-if="pairingAdvice(value)" class="row">
        <p class="grow muted">{{ pairingAdvice(value) }}</p>
        <button type="button" @click="by = 'subject'">Pair by subject</button>
      </div>
      <LeaderBoard :comparison="value" :colour-of="colourOfRun" />
      <PairsPanel :comparison="value" :colour-of="colourOfRun" />
      <MeanCurves v-if="withCurves.length > 0" :runs="withCurves" :colour-of="colourOfRun" />
      <CostChart :comparison="value" :colour-of="colourOfRun" />
      <RunsTable
        title="Settings that differ"
        :runs="value.runs"
        :colour-of="colourOfRun"
        empty="None that Foldwise knows of."
        :rows="
          value.settings.map(({ key, values }) => ({
            title: key,
            cells: values.map((text) => ({ text: text || '–' })),
          }))
        "
      />
      <div :class="scored.length > 3 ? 'stack' : 'pair'">
        <RunsTable
          v-if="scored.some(({ byClass }) => byClass.length > 0)"
          :title="`${classScoreTitle(value)} by ${outputNoun(value)}`"
          :runs="scored"
          :colour-of="colourOfRun"
          :rows="scoreRows(scored, 'byClass', value.metrics[0])"
          empty="No fold has finished."
        />
        <RunsTable
          :title="`${groupScoreTitle(value)} by group`"
          :runs="scored"
          :colour-of="colourOfRun"
          :rows="scoreRows(scored, 'byGroup', value.metrics[0])"
          empty="Subjects unknown, or no fold has finished."
        />
      </div>
    </QueryState>
  </div>
</template>

<style scoped>
label input[type='number'] {
  width: 84px;
}
</style>
