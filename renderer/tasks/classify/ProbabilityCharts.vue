<script setup lang="ts">
import { computed } from 'vue'
import { formatScore } from '#shared/format'
import { shortenerFor } from '#shared/names'
import { colourOf } from '#shared/palette'
import type { Analysis } from '#shared/scores/analysis'
import { leadOf } from '#shared/scores/unit-scores'
import { MOST_CLASSES_DRAWN } from '#shared/tasks/classify/analysis'
import { lineOf, themed, type Drawing } from '../../components/chart/base'
import LineChart from '../../components/chart/LineChart.vue'
import { square } from '../../components/chart/square'

const { analysis } = defineProps<{ analysis: Analysis }>()

/** With the positive class over whole subjects or recordings too. */
const curves = computed(() => {
  const lead = leadOf(analysis)
  return [
    ...(analysis.roc ?? []),
    ...(lead?.roc ? [{ ...lead.roc, name: `${analysis.positive}, by ${lead.unit}` }] : []),
  ]
})
const short = computed(() =>
  shortenerFor(
    curves.value.map(({ name }) => name),
    24,
  ),
)

const drawRoc = (): Drawing =>
  square(
    'False positive rate',
    'True positive rate',
    curves.value.map(({ name, points }, label) =>
      lineOf(
        name,
        points.map(([x, y]) => ({ x, y })),
        colourOf(label),
        { clip: 2 },
      ),
    ),
  )

function drawCalibration(): Drawing {
  const bins = analysis.calibration?.bins ?? []
  const most = Math.max(...bins.map(({ count }) => count))
  const pointRadius = bins.map(({ count }) => 2 + 6 * Math.sqrt(count / most))
  const data = bins.map(({ confidence, accuracy }) => ({ x: confidence, y: accuracy }))
  return square('Confidence', 'Accuracy', [
    lineOf('Accuracy', data, themed('--accent'), { pointRadius, pointHoverRadius: pointRadius, clip: 10 }),
  ])
}
</script>

<template>
  <p v-if="!analysis.calibration" class="hint">
    These predictions came without probabilities, so they have no ROC curves or calibration.
  </p>
  <div v-else class="pair">
    <LineChart
      v-if="analysis.roc"
      title="ROC, each class against the rest"
      :state="curves"
      :draw="drawRoc"
      :csv="['false_positive_rate', 'true_positive_rate']"
      tall
    >
      <p class="row hint">
        Area:
        <span v-for="({ name, auc }, label) in curves" :key="name" class="clipped" :title="name"
          ><i class="swatch" :style="{ background: colourOf(label) }" />{{ short(name) }}: {{ formatScore(auc) }}</span
        >
      </p>
    </LineChart>
    <LineChart
      title="Calibration"
      :state="analysis.calibration"
      :draw="drawCalibration"
      :csv="['confidence', 'accuracy']"
      tall
    >
      <p class="hint">
        Under the diagonal, the model is too sure. A larger dot holds more predictions. The expected error is
        {{ formatScore(analysis.calibration.error) }}.
        <template v-if="!analysis.roc">ROC curves are drawn for up to {{ MOST_CLASSES_DRAWN }} classes.</template>
      </p>
    </LineChart>
  </div>
</template>

<style scoped>
p.row {
  gap: 0 12px;
}
.swatch {
  margin-right: 4px;
}
</style>
