<script setup lang="ts">
import { computed, ref, shallowRef } from 'vue'
import { formatSpread } from '#shared/format'
import { isActive, type ScoredRun } from '#shared/runs/run'
import { formatChance } from '#shared/scores/chance'
import type { Merge } from '#shared/tasks/classify/analysis'
import { hasClasses } from '#shared/tasks/index'
import { api } from '../../api/connection'
import { useQuery } from '../../composables/useQuery'
import AutoencoderResults from '../../tasks/autoencode/AutoencoderResults.vue'
import QueryState from '../base/QueryState.vue'
import VolumeResults from '../../tasks/segment/VolumeResults.vue'
import ByClass from '../../tasks/classify/ByClass.vue'
import GroupScores from './GroupScores.vue'
import MergeDialog from '../../tasks/classify/MergeDialog.vue'
import ProbabilityCharts from '../../tasks/classify/ProbabilityCharts.vue'
import ScoreTable from './ScoreTable.vue'

const { run } = defineProps<{ run: ScoredRun }>()
const merge = shallowRef<Merge>({})
const isMerging = ref(false)
const isMerged = computed(() => Object.keys(merge.value).length > 0)
const analysis = useQuery(
  // The scores are here to ask again when a fold has finished.
  () =>
    run.pooled && hasClasses(run.settings)
      ? { request: { id: run.id, merge: merge.value }, scores: run.pooled.metrics }
      : null,
  async ({ request }) => ({ ...(await api.analyseRun(request)), merge: request.merge }),
  { keepPrevious: true },
)
</script>

<template>
  <template v-if="run.pooled">
    <ScoreTable
      :run="run"
      of="metrics"
      :title="run.test ? 'Scores on the fixed test set' : 'Held-out scores'"
      :pooled="run.pooled.metrics"
    />
    <ScoreTable :run="run" of="crossValidationMetrics" title="Scores on the folds' own held-out parts" />
    <AutoencoderResults v-if="run.settings.task === 'autoencode'" :run="run" />
    <VolumeResults v-else-if="run.settings.task === 'segment'" :run="run" />
    <div v-else-if="hasClasses(run.settings) && run.classes.length > 2" class="row" :class="{ card: isMerged }">
      <p v-if="isMerged && analysis.value.value" class="grow" role="status">
        Merged into {{ analysis.value.value.classes.length }} classes, the accuracy is
        <b>{{ formatSpread(analysis.value.value.summary.accuracy) }}</b>, where chance is
        {{ formatChance({ ...analysis.value.value, beatsChance: null }) }}, and the macro F1
        {{ formatSpread(analysis.value.value.summary.f1) }}. All below is of the merged classes.
      </p>
      <p v-else class="grow hint">Classes can be scored as one larger class, without training again.</p>
      <button v-if="isMerged" type="button" @click="merge = {}">Undo the merge</button>
      <button type="button" @click="isMerging = true">Merge classes…</button>
    </div>
    <MergeDialog v-if="isMerging" v-model="merge" :classes="run.classes" @close="isMerging = false" />
    <QueryState v-if="hasClasses(run.settings)" v-slot="{ value }" :query="analysis" loading="Reading the predictions…">
      <ByClass :id="run.id" :analysis="value" :merge="value.merge" />
      <ProbabilityCharts :analysis="value" />
      <GroupScores
        v-if="value.groups.length > 0"
        :groups="value.groups"
        :total="(run.test ?? run.data).groups"
        :noun="run.settings.task === 'adapt' ? 'domain' : 'group'"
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
