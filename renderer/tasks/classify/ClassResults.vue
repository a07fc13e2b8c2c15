<script setup lang="ts">
import { computed, ref } from 'vue'
import { formatSpread } from '#shared/format'
import type { ScoredRun } from '#shared/runs/run'
import { formatChance } from '#shared/scores/chance'
import { useAnalysis } from '../../components/results/analysis'
import ByClass from './ByClass.vue'
import MergeDialog from './MergeDialog.vue'
import ProbabilityCharts from './ProbabilityCharts.vue'

defineProps<{ run: ScoredRun }>()
const { options, query } = useAnalysis()
const analysis = query.value
const merge = computed({ get: () => options.value.merge ?? {}, set: (now) => (options.value = { merge: now }) })
const isMerging = ref(false)
const isMerged = computed(() => Object.keys(merge.value).length > 0)
</script>

<template>
  <div v-if="run.classes.length > 2" class="row" :class="{ card: isMerged }">
    <p v-if="isMerged && analysis" class="grow" role="status">
      Merged into {{ analysis.classes.length }} classes, the accuracy is
      <b>{{ formatSpread(analysis.summary.accuracy, 'accuracy') }}</b>, where chance is
      {{ formatChance({ ...analysis, beatsChance: null }) }}, and the macro F1
      {{ formatSpread(analysis.summary.f1, 'f1') }}. Only the table of folds is not of the merged classes.
    </p>
    <p v-else class="grow hint">Classes can be scored as one larger class, without training again.</p>
    <button v-if="isMerged" type="button" @click="merge = {}">Undo the merge</button>
    <button type="button" @click="isMerging = true">Merge classes…</button>
  </div>
  <MergeDialog v-if="isMerging" v-model="merge" :classes="run.classes" @close="isMerging = false" />
  <template v-if="analysis">
    <ByClass :id="run.id" :analysis="analysis" :merge="analysis.options.merge ?? {}" />
    <ProbabilityCharts :analysis="analysis" />
  </template>
</template>
