<script setup lang="ts">
import { computed } from 'vue'
import { formatMeanCount, formatScore } from '#shared/format'
import { shortenerFor } from '#shared/names'
import { countTitleOf, describeCounts } from '#shared/runs/describe'
import type { Analysis } from '#shared/scores/analysis'
import { MOST_CLASSES_DRAWN, type Merge } from '#shared/tasks/classify/analysis'
import { useAddress } from '../../composables/address'
import ConfusedSamples from './ConfusedSamples.vue'
import ConfusionMatrix from './ConfusionMatrix.vue'

const { analysis } = defineProps<{ id: string; analysis: Analysis; merge: Merge }>()
const cell = useAddress(
  'cell',
  ([text = '']) => {
    const [truth, predicted] = text.split(',').map(Number)
    return truth in analysis.classes && predicted in analysis.classes ? { truth, predicted } : undefined
  },
  (now) => (now ? [`${now.truth},${now.predicted}`] : []),
)
const short = computed(() => shortenerFor(analysis.classes, 21))
</script>

<template>
  <div class="pair">
    <section class="card scrolls">
      <h3>Confusion, pooled</h3>
      <template v-if="analysis.classes.length <= MOST_CLASSES_DRAWN">
        <p class="hint legend">
          Rows are the truth, columns the prediction. A cell opens its samples. {{ describeCounts(analysis.pooled) }}
        </p>
        <ConfusionMatrix :pooled="analysis.pooled" @open="(truth, predicted) => (cell = { truth, predicted })" />
      </template>
      <p v-else class="muted">
        There are too many classes to draw. The matrix is in the output of <code>results {{ id }} --json</code>.
      </p>
    </section>
    <section class="card scrolls" tabindex="0">
      <h3>By class, pooled</h3>
      <table>
        <thead>
          <tr>
            <th>Class</th>
            <th
              v-for="title in [countTitleOf(analysis.pooled), 'Precision', 'Recall', 'F1']"
              :key="title"
              class="number"
            >
              {{ title }}
            </th>
          </tr>
        </thead>
        <tbody>
          <tr v-for="{ name, support, precision, recall, f1 } in analysis.pooled.perClass" :key="name">
            <th scope="row" class="clipped name" :title="name">{{ short(name) }}</th>
            <td class="number muted">{{ formatMeanCount(support) }}</td>
            <td v-for="(score, column) in [precision, recall, f1]" :key="column" class="number">
              {{ formatScore(score) }}
            </td>
          </tr>
        </tbody>
      </table>
    </section>
  </div>
  <ConfusedSamples
    v-if="cell"
    :id="id"
    :merge="merge"
    :classes="analysis.classes"
    v-bind="cell"
    @close="cell = undefined"
  />
</template>

<style scoped>
.legend {
  margin-bottom: 6px;
}
.name {
  max-width: 160px;
}
</style>
