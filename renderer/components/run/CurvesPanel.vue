<script setup lang="ts">
import { computed } from 'vue'
import { needsValidation } from '#shared/experiment/applies'
import type { NetworkRun } from '#shared/runs/run'
import { epochSize, stepsPerEpoch } from '#shared/scheduling/work'
import { useAddress } from '../../composables/address'
import { chartsOf } from './charts'
import SeriesCharts from './SeriesCharts.vue'

/** Until then, a point an epoch makes too bare a chart. */
const ENOUGH_EPOCHS = 5

const { run } = defineProps<{ run: NetworkRun }>()

const chosen = useAddress(
  'everyStep',
  ([text]) => (text ? text === 'true' : undefined),
  (now) => (now === undefined ? [] : [String(now)]),
)
const everyStep = computed({
  get: () =>
    chosen.value ??
    run.folds.every(
      ({ steps, sizes }) => steps < ENOUGH_EPOCHS * stepsPerEpoch(epochSize(sizes), run.settings.train.batch),
    ),
  set: (value) => (chosen.value = value),
})

const isValidated = computed(() => needsValidation(run.settings) && run.folds.some(({ sizes }) => sizes.validation > 0))
const charts = computed(() =>
  chartsOf(run.settings, everyStep.value).filter(
    ({ series }) => isValidated.value || !series.startsWith('validation/'),
  ),
)
</script>

<template>
  <SeriesCharts :run="run" :charts="charts">
    <label class="row"><input v-model="everyStep" type="checkbox" />Show every step</label>
  </SeriesCharts>
  <p class="hint">
    <template v-if="run.foldCount > 1"
      >Each fold has its own colour. The heavy line is their mean, and the band ± one sd.
    </template>
    A cross marks a step that was not finite, and so was skipped.
    {{
      isValidated
        ? 'Validation is the inner split, not the held-out data.'
        : 'No inner split is set aside, so there are no validation curves.'
    }}
  </p>
</template>

<style scoped>
label {
  gap: 4px;
}
</style>
