<script setup lang="ts">
import { computed, watch } from 'vue'
import type { Result } from '#shared/api/contract'
import { numberFrom } from '#shared/csv'
import { formatScore } from '#shared/format'
import type { Run } from '#shared/runs/run'
import { UNLABELLED } from '#shared/samples/dataset'
import { hasClasses } from '#shared/tasks/index'
import { api } from '../../../api/connection'
import { useAddressText } from '../../../composables/address'
import { useQuery } from '../../../composables/useQuery'
import CheckedField from '../../base/CheckedField.vue'
import QueryState from '../../base/QueryState.vue'
import { kindViewFor } from '../../data/kinds'
import ProbeFigures from './ProbeFigures.vue'

const { run, fold, layer } = defineProps<{ run: Run; fold: number; layer: string }>()
const typed = useAddressText('sample', '0')
const sample = computed(() => {
  const number = numberFrom(typed.value.trim()) ?? NaN
  return Number.isInteger(number) && number >= 0 && number < run.data.samples ? number : undefined
})
const probe = useQuery(
  () => (sample.value === undefined ? null : { id: run.id, fold, layer, sample: sample.value }),
  api.probeLayer,
  { debounceMs: 300 },
)
watch(() => run.folds[fold].status, probe.reload)

function stepBy(change: number): void {
  const { samples } = run.data
  typed.value = String(((sample.value ?? 0) + change + samples) % samples)
}

function describeSample({ plot, predicted }: Result<'probeLayer'>): string {
  if (!plot) return `${kindViewFor(run.settings).probed ?? 'A sample'},`
  if (!hasClasses(run.settings)) return plot.label === UNLABELLED ? 'A sample,' : `A sample labelled ${plot.label},`
  return `Class ${plot.label},${predicted === null ? '' : ` predicted as ${run.classes[predicted]}`}`
}
</script>

<template>
  <section class="card stack" aria-label="Probe">
    <div class="row">
      <h3 class="grow">Inside {{ layer }}</h3>
      <button type="button" aria-label="Previous sample" @click="stepBy(-1)">‹</button>
      <button type="button" aria-label="Next sample" @click="stepBy(1)">›</button>
      <CheckedField
        v-model="typed"
        label="Sample"
        :problem="sample === undefined ? `Type a whole number from 0 to ${run.data.samples - 1}.` : undefined"
      />
    </div>
    <QueryState
      v-if="sample !== undefined"
      v-slot="{ value }"
      :query="probe"
      loading="Running the model on this sample…"
    >
      <p class="hint">
        {{ describeSample(value) }} with a loss of {{ formatScore(value.loss) }}, by the weights of step
        {{ value.step }}.
      </p>
      <ProbeFigures :probe="value" :layer="layer" :file-stem="`${run.id}-fold${fold}-sample${sample}-${layer}`" />
    </QueryState>
  </section>
</template>
