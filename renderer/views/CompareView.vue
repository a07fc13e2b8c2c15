<script setup lang="ts">
import { computed, ref, useTemplateRef } from 'vue'
import { PAIRINGS } from '#shared/scores/compare/comparison'
import { METRIC_MEANINGS } from '#shared/scores/meanings'
import { METRIC_NAMES, METRICS } from '#shared/scores/metrics'
import CheckedField from '../components/base/CheckedField.vue'
import QueryState from '../components/base/QueryState.vue'
import ComparisonPanels from '../components/compare/ComparisonPanels.vue'
import GoneRuns from '../components/compare/GoneRuns.vue'
import { compareRemaining, useAsked } from '../components/compare/request'
import ReportDialog from '../components/exchange/ReportDialog.vue'
import { describeRescoring, optionsOf } from '../components/results/rescoring'
import { useQuery } from '../composables/useQuery'

const asked = useAsked()
const rescoring = computed(() => asked.ids.map(optionsOf).find(describeRescoring))
const query = useQuery(
  () => {
    const { ids, metric, margin, by, isRescored } = asked
    return ids.length > 0 ? { ids, metric, margin, by, ...(isRescored && rescoring.value) } : null
  },
  compareRemaining,
  { liveMs: 5000, debounceMs: 100, keepPrevious: true },
)
const comparison = computed(() => query.value.value?.comparison)
const isEmpty = computed(() => asked.ids.length === 0 || (query.value.value !== undefined && !comparison.value))
const isReporting = ref(false)

const metric = computed({
  get: () => asked.metric ?? comparison.value?.metric,
  set(name) {
    asked.metric = name
    // A margin is on the scale of the metric that it was typed for.
    asked.typedMargin = ''
  },
})
const by = computed({ get: () => asked.by ?? comparison.value?.by, set: (name) => (asked.by = name) })

/** It takes the focus from a button that goes once it has been pressed. */
const heading = useTemplateRef<HTMLElement>('heading')

function afterRestoring(): void {
  query.reload()
  heading.value?.focus()
}

function forgetGone(): void {
  const { trashed = [], unknown = [] } = query.value.value ?? {}
  asked.ids = asked.ids.filter((id) => !unknown.includes(id) && !trashed.some((run) => run.id === id))
  heading.value?.focus()
}

function pairBySubject(): void {
  asked.by = 'subject'
  heading.value?.focus()
}
</script>

<template>
  <div class="view">
    <header class="row">
      <h1 ref="heading" class="grow" tabindex="-1">Compare</h1>
      <template v-if="!isEmpty">
        <label class="row"
          >By
          <select v-model="metric" class="snug" :title="metric && METRIC_MEANINGS[metric]">
            <option v-for="name in comparison?.metrics ?? METRIC_NAMES" :key="name" :value="name">
              {{ METRICS[name].title }}
            </option>
          </select>
        </label>
        <label v-if="comparison?.hasSubjects || asked.by" class="row"
          >Paired by
          <select v-model="by" class="snug">
            <option v-for="name in PAIRINGS" :key="name">{{ name }}</option>
          </select>
        </label>
        <CheckedField
          v-model="asked.typedMargin"
          label="Equal within"
          title="Runs whose scores differ by less than this count as practically equal."
          :placeholder="String(comparison?.margin ?? '')"
          :problem="asked.marginProblem"
        />
        <button type="button" :disabled="!comparison || !!asked.marginProblem" @click="isReporting = true">
          Report…
        </button>
      </template>
    </header>
    <ReportDialog
      v-if="isReporting && comparison"
      :ids="asked.ids.filter((id) => comparison?.runs.some((run) => run.id === id))"
      :metric="metric"
      :margin="asked.margin"
      :by="by"
      :starts-rescored="asked.isRescored"
      @close="isReporting = false"
    />
    <GoneRuns
      v-if="query.value.value"
      :trashed="query.value.value.trashed"
      :unknown="query.value.value.unknown"
      @restored="afterRestoring"
      @forget="forgetGone"
    />
    <div v-if="isEmpty" class="card stack empty">
      <h2>Nothing to compare</h2>
      <p>Tick two runs or more in the <RouterLink to="/runs">list of runs</RouterLink>, and press Compare.</p>
    </div>
    <template v-else>
      <label v-if="rescoring" class="row"
        ><input v-model="asked.isRescored" type="checkbox" />As under Results: {{ describeRescoring(rescoring) }}</label
      >
      <QueryState :query="query" loading="Pairing the folds…">
        <ComparisonPanels
          v-if="comparison"
          :comparison="comparison"
          :ids="asked.ids"
          @pair-by-subject="pairBySubject"
        />
      </QueryState>
    </template>
  </div>
</template>

<style scoped>
h1 {
  min-width: max-content;
}
</style>
