<script setup lang="ts">
import { computed } from 'vue'
import type { Run, ScoredRun } from '#shared/runs/run'
import { useAddressText } from '../../composables/address'
import { useAction } from '../../composables/useAction'
import NoticeBox from '../base/NoticeBox.vue'
import { clone, compareWithBaseline } from '../run/going-on'
import type { Answer } from './answer'
import { nextStepFor, type Act } from './next-step'
import { useSituation } from './situation'

const { run, answer } = defineProps<{ run: ScoredRun; answer: Answer }>()
const emit = defineEmits<{ open: [tab: string] }>()
const situation = useSituation(
  () => run,
  () => answer,
)
const step = computed(() => situation.value && nextStepFor(situation.value))
/** The run's header shows the dialog that the address names. */
const dialog = useAddressText('dialog')
const { isBusy, error, perform } = useAction()

const onTrained = (work: (trained: Run) => Promise<unknown>): unknown =>
  run.kind === 'trained' && perform(() => work(run))

const ACTS: Record<Act, () => unknown> = {
  'train longer': () => (dialog.value = 'resume'),
  predict: () => (dialog.value = 'predict'),
  report: () => (dialog.value = 'report'),
  'draw curve': () => emit('open', 'Chance and size'),
  explain: () => emit('open', 'Explain'),
  clone: () => onTrained(clone),
  baseline: () => onTrained(compareWithBaseline),
}
</script>

<template>
  <div v-if="step" class="row" role="group" aria-label="Next step">
    <button type="button" class="primary" :disabled="isBusy" @click="ACTS[step.act]()">{{ step.label }}</button>
    <p class="grow muted">{{ step.why }}</p>
  </div>
  <NoticeBox v-if="error" kind="error">{{ error }}</NoticeBox>
</template>

<style scoped>
.row {
  column-gap: 12px;
}
</style>
