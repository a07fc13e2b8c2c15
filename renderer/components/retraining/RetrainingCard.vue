<script setup lang="ts">
// One question that is answered by training a run again: its form, its progress and its failure. The answer is the slot.
import type { CallOptions } from '#shared/api/transport'
import { roughly } from '#shared/retraining/words'
import type { Moved, Run } from '#shared/runs/run'
import { METRICS, metricsFor, type MetricName } from '#shared/scores/metrics'
import { useFindingData } from '../../composables/finding-data'
import type { Action } from '../../composables/useAction'
import CallProgress from '../base/CallProgress.vue'
import CountField from '../base/CountField.vue'
import NoticeBox from '../base/NoticeBox.vue'
import FindDataDialog from '../data/FindDataDialog.vue'
import WorkButton from './WorkButton.vue'

const props = defineProps<{
  run: Run
  title: string
  countLabel: string
  most: number
  button: string
  /** What the form asks for is shown already. */
  isDone: boolean
  /** That the button would take. */
  seconds: number
  work: Action
  call: (moved: Moved, options: CallOptions) => Promise<unknown>
}>()
const metric = defineModel<MetricName>('metric', { required: true })
const count = defineModel<number>('count', { required: true })
const { cause, attempt } = useFindingData()

const start = (moved: Moved = {}): Promise<void> => props.work.perform((options) => attempt(props.call(moved, options)))

/** The dialog closes at once, since the card shows the progress. */
function startWith(moved: Moved): Promise<void> {
  void start(moved)
  return Promise.resolve()
}
</script>

<template>
  <section class="card stack" :aria-label="title">
    <form class="row" @submit.prevent="start()" @input="work.clearError">
      <h3 class="grow">{{ title }}</h3>
      <span v-if="!isDone && !work.isBusy.value && seconds > 0" class="hint">Takes {{ roughly(seconds) }}</span>
      <label class="row"
        >Score<select v-model="metric" class="snug" :disabled="work.isBusy.value">
          <option v-for="name in metricsFor(run.settings)" :key="name" :value="name">{{ METRICS[name].title }}</option>
        </select></label
      >
      <CountField v-model="count" :label="countLabel" :least="1" :most="most" :disabled="work.isBusy.value" />
      <WorkButton :work="work" :label="button" stop-label="Stop" :is-done="isDone" />
    </form>
    <CallProgress v-if="work.isBusy.value" :progress="work.progress.value" usual="Opening the data" />
    <NoticeBox v-if="work.error.value" kind="error">{{ work.error.value }}</NoticeBox>
    <slot />
    <FindDataDialog
      v-if="cause"
      :id="run.id"
      :cause="cause"
      :label="button"
      :retry="startWith"
      @close="cause = undefined"
    />
  </section>
</template>

<style scoped>
h3 {
  min-width: max-content;
}
section :deep(.answer) {
  display: grid;
  grid-template-columns: minmax(0, 2fr) minmax(0, 3fr);
  align-items: start;
  gap: 14px 24px;
}
@media (width < 1080px) {
  section :deep(.answer) {
    grid-template-columns: minmax(0, 1fr);
  }
}
</style>
