<script setup lang="ts">
import { computed, ref } from 'vue'
import { needsValidation } from '#shared/experiment/applies'
import type { NetworkRun } from '#shared/runs/run'
import { epochSize, stepsPerEpoch } from '#shared/scheduling/work'
import { chartsOf } from './charts'
import SeriesCharts from './SeriesCharts.vue'

/** Until then, a point an epoch makes too bare a chart. */
const ENOUGH_EPOCHS = 5

const { run } = defineProps<{ run: NetworkRun }>()

const chosen = ref<boolean>()
const everyStep = computed({
  get: () =>
    chosen.value ??
    run.folds.every(
      ({ steps, sizes }) => steps < ENOUGH_EPOCHS * stepsPerEpoch(epochSize(sizes), run.settings.train.batch),
    ),
  set: (value) => (chosen.value = value),
})

const charts = computed(() => chartsOf(run.settings, everyStep.value))
</script>

<template>
  <SeriesCharts :run="run" :charts="charts">
    <label class="row"><input v-model="everyStep" type="checkbox" />Show every step</label>
  </SeriesCharts>
  <p class="hint">
    <template v-if="run.foldCount > 1"
      >Each fold has its lane's colour. The heavy line is their mean, and the band ± one sd.
    </template>
    A cross marks a step that was not finite, and so was skipped.
    <template v-if="needsValidation(run.settings)">Validation is the inner split, not the held-out data.</template>
    <template v-else
      >Nothing is chosen on an inner split, so none is set aside and there are no validation curves.</template
    >
  </p>
</template>

<style scoped>
label {
  gap: 4px;
}
</style>
