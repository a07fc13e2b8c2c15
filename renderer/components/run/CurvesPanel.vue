<script setup lang="ts">
import { computed, ref } from 'vue'
import { needsValidation } from '#shared/experiment/applies'
import type { SeriesName } from '#shared/runs/curves'
import type { Run } from '#shared/runs/run'
import { epochSize, stepsPerEpoch } from '#shared/scheduling/work'
import { metricWords, validationCurvesOf, type MetricName } from '#shared/scores/metrics'
import { hasClasses } from '#shared/tasks/index'
import SeriesCharts from './SeriesCharts.vue'

interface Chart {
  series: SeriesName
  title: string
  marksSkips?: boolean
  isAbsent?: boolean
}

/** Until then, a point an epoch makes too bare a chart. */
const ENOUGH_EPOCHS = 5

const { run } = defineProps<{ run: Run }>()

const chosen = ref<boolean>()
const everyStep = computed({
  get: () =>
    chosen.value ??
    run.folds.every(
      ({ steps, sizes }) => steps < ENOUGH_EPOCHS * stepsPerEpoch(epochSize(sizes), run.settings.train.batch),
    ),
  set: (value) => (chosen.value = value),
})

const charts = computed(() => {
  const { metric } = run.settings.train
  const { task } = run.settings
  const training = everyStep.value ? 'step' : 'train'
  const validates = needsValidation(run.settings)
  const usual = validationCurvesOf(run.settings)
  const whole = task === 'segment' ? ', on whole volumes' : ''
  const unit = task === 'suggest' ? ', in bits a token' : ''
  const ofValidation = (name: MetricName): Chart => ({
    series: `validation/${name}`,
    title: `Validation ${metricWords(name)}${whole}`,
    isAbsent: !validates,
  })
  const all: Chart[] = [
    {
      series: `${training}/loss`,
      title:
        task === 'adapt' ? 'Class loss, on the source' : `Training loss${task === 'segment' ? ', on patches' : unit}`,
      marksSkips: true,
    },
    { series: 'validation/loss', title: `Validation loss${whole}${unit}`, isAbsent: !validates },
    { series: `${training}/sourceDomainLoss`, title: 'Domain loss, on the source', isAbsent: task !== 'adapt' },
    { series: `${training}/targetDomainLoss`, title: 'Domain loss, on the target', isAbsent: task !== 'adapt' },
    { series: `${training}/accuracy`, title: 'Training accuracy', isAbsent: !hasClasses(run.settings) },
    { series: `${training}/patchDice`, title: 'Soft Dice, on training patches', isAbsent: !usual.includes('dice') },
    ...usual.slice(1).map(ofValidation),
    { series: 'step/lr', title: 'Learning rate' },
    ...(usual.includes(metric) || metric === 'mse' ? [] : [ofValidation(metric)]),
  ]
  return all.filter(({ isAbsent }) => !isAbsent)
})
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
