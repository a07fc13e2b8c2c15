<script setup lang="ts">
import { computed } from 'vue'
import { scoredGroupNoun } from '#shared/runs/describe'
import { isActive, type ScoredRun } from '#shared/runs/run'
import { leadOf } from '#shared/scores/unit-scores'
import { viewOf } from '../../tasks'
import ColumnScores from '../attributes/ColumnScores.vue'
import QueryState from '../base/QueryState.vue'
import { useAnalysis } from './analysis'
import GroupScores from './GroupScores.vue'
import OutputScores from './OutputScores.vue'
import PooledScores from './PooledScores.vue'
import { describeRescoring } from './rescoring'
import ScoreTable from './ScoreTable.vue'

const { run } = defineProps<{ run: ScoredRun }>()
const { results, outputsNote = ', pooled' } = viewOf(run.settings)
const { query, options, asShown } = useAnalysis()
const shown = computed(() => asShown(run))
const ofOwnClasses = computed(() => (describeRescoring(options.value) ? ", with the run's own classes" : ''))
const analysis = query.value
const lead = computed(() => leadOf(analysis.value ?? run))
</script>

<template>
  <template v-if="run.pooled">
    <PooledScores v-if="lead && analysis" :run="run" :analysis="analysis" />
    <ScoreTable
      :run="shown"
      of="metrics"
      :title="`${run.test ? 'Scores on the fixed test set' : 'Held-out scores'}${lead ? ', of single samples' : ''}`"
      :pooled="shown.pooled?.metrics"
    />
    <ScoreTable
      :run="run"
      of="crossValidationMetrics"
      :title="`Scores on the folds' own held-out parts${ofOwnClasses}`"
    />
    <component :is="results" v-if="results" :run="run" />
    <QueryState v-slot="{ value }" :query="query" loading="Reading the predictions…">
      <OutputScores :settings="run.settings" :pooled="value.pooled" :note="outputsNote" />
      <PooledScores v-if="!lead" :run="run" :analysis="value" />
      <ColumnScores v-if="value.byColumn.length > 0" :settings="run.settings" :columns="value.byColumn" />
      <GroupScores
        v-if="value.groups.length > 0 && !value.bySubject"
        :run="run"
        :analysis="value"
        :noun="scoredGroupNoun(run)"
      />
    </QueryState>
  </template>
  <div v-else class="card stack empty">
    <h2>No scores{{ isActive(run.status) ? ' yet' : '' }}</h2>
    <p>
      A fold meets its held-out data once, when its training is over.
      {{ isActive(run.status) ? 'None has got there yet.' : 'None got that far.' }}
    </p>
  </div>
</template>
