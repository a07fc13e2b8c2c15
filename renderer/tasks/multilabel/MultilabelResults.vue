<script setup lang="ts">
import { computed } from 'vue'
import { shortenerFor } from '#shared/names'
import { colourOf } from '#shared/palette'
import type { ScoredRun } from '#shared/runs/run'
import type { LabelResults } from '#shared/tasks/multilabel/calls'
import type { LabelCurves } from '#shared/tasks/multilabel/curves'
import { api } from '../../api/connection'
import QueryState from '../../components/base/QueryState.vue'
import { lineOf, optionsFor, type Drawing, type Line } from '../../components/chart/base'
import LineChart from '../../components/chart/LineChart.vue'
import { square } from '../../components/chart/square'
import { useQuery } from '../../composables/useQuery'

const { run } = defineProps<{ run: ScoredRun }>()
// The score is here to ask again when a fold has finished.
const labels = useQuery(
  () => ({ id: run.id, score: run.summary }),
  ({ id }, options) => api.readLabelCurves({ id }, options),
  { keepPrevious: true },
)
const short = computed(() => shortenerFor(run.classes, 24))

const linesOf = (all: readonly LabelResults[], curve: keyof LabelCurves): Line[] =>
  all.map((own, label) =>
    lineOf(
      own.name,
      own[curve].map(([x, y]) => ({ x, y })),
      colourOf(label),
      { clip: 2 },
    ),
  )

const drawPrecision = (all: readonly LabelResults[]): Drawing => ({
  lines: linesOf(all, 'precision'),
  options: optionsFor({ title: 'Recall', min: 0, max: 1 }, { title: 'Precision', min: 0, max: 1 }),
})

function describeThresholds(thresholds: readonly number[]): string {
  const ends = [Math.min(...thresholds), Math.max(...thresholds)].map((end) => end.toFixed(2))
  return [...new Set(ends)].join(' to ')
}
</script>

<template>
  <QueryState v-slot="{ value }" :query="labels" loading="Reading the predictions…">
    <div class="pair">
      <LineChart
        title="ROC of each label"
        :state="value"
        :draw="() => square('False positive rate', 'True positive rate', linesOf(value, 'roc'))"
        :csv="['false_positive_rate', 'true_positive_rate']"
        tall
      />
      <LineChart
        title="Precision and recall of each label"
        :state="value"
        :draw="() => drawPrecision(value)"
        :csv="['recall', 'precision']"
        tall
      />
    </div>
    <p class="row hint">
      <template v-if="run.kind === 'trained'">Each label, and the thresholds that the folds chose for it:</template>
      <span v-for="({ name, thresholds }, label) in value" :key="name" class="clipped" :title="name"
        ><i class="swatch" :style="{ background: colourOf(label) }" />{{ short(name)
        }}<template v-if="thresholds.length > 0">: {{ describeThresholds(thresholds) }}</template></span
      >
      <template v-if="value.length < run.classes.length"
        >The first {{ value.length }} are drawn. The table below has them all.</template
      >
    </p>
  </QueryState>
</template>
