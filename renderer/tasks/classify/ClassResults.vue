<script setup lang="ts">
import { computed, ref } from 'vue'
import { describeMerge } from '#shared/report/words'
import type { ScoredRun } from '#shared/runs/run'
import { mergeClasses } from '#shared/tasks/classify/analysis'
import { useAnalysis } from '../../components/results/analysis'
import ByClass from './ByClass.vue'
import MergeDialog from './MergeDialog.vue'
import ProbabilityCharts from './ProbabilityCharts.vue'

const { run } = defineProps<{ run: ScoredRun }>()
const { options, query } = useAnalysis()
const analysis = query.value
const isMerging = ref(false)
const merge = computed({
  get: () => options.value.merge ?? {},
  set(now) {
    // The positive class stays as long as there is such a class.
    const positive = mergeClasses(run.classes, now).names.find((name) => name === options.value.positive)
    options.value = { merge: now, positive }
  },
})
</script>

<template>
  <div v-if="run.classes.length > 2" class="row">
    <p v-if="describeMerge(merge)" class="grow">Merged: {{ describeMerge(merge) }}.</p>
    <p v-else class="grow hint">Classes can be scored as one larger class, without training again.</p>
    <button type="button" @click="isMerging = true">Merge classes…</button>
  </div>
  <MergeDialog v-if="isMerging" v-model="merge" :classes="run.classes" @close="isMerging = false" />
  <template v-if="analysis">
    <ByClass :id="run.id" :analysis="analysis" :merge="analysis.options.merge ?? {}" />
    <ProbabilityCharts :analysis="analysis" />
  </template>
</template>
