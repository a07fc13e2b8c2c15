<script setup lang="ts">
import { computed, ref, watch } from 'vue'
import { CHANNEL_SWAPS, EXPLAIN_LIMITS, type ChannelSwap, type ExplainOptions } from '#shared/explain/explanation'
import { whyNoExplanation } from '#shared/explain/refusal'
import { isActive, type Run } from '#shared/runs/run'
import { METRICS, metricsFor } from '#shared/scores/metrics'
import { api } from '../../api/connection'
import { useAddressChoice } from '../../composables/address'
import { useQuery } from '../../composables/useQuery'
import CallProgress from '../base/CallProgress.vue'
import CountField from '../base/CountField.vue'
import NoticeBox from '../base/NoticeBox.vue'
import QueryState from '../base/QueryState.vue'
import WorkButton from '../retraining/WorkButton.vue'
import { measuringOf } from './measuring'
import RunDrops from './RunDrops.vue'
import SampleCard from './SampleCard.vue'

const { run } = defineProps<{ run: Run }>()
const refusal = computed(() => whyNoExplanation(run))
const kept = useQuery(() => (refusal.value ? null : { id: run.id }), api.readExplanation, { keepPrevious: true })
const measuring = computed(() => measuringOf(run.id))
watch([() => measuring.value.isBusy.value, () => run.finishedFolds], kept.reload)

const metrics = computed(() => metricsFor(run.settings))
const named = useAddressChoice('metric', () => metrics.value)
const metric = computed({
  get: () => named.value ?? kept.value.value?.options.metric ?? metrics.value[0],
  set: (name) => (named.value = name),
})
const limit = ref<number>()
const channelSwap = ref<ChannelSwap>()
const keptOptions = computed(() => kept.value.value?.options)
watch(
  () => JSON.stringify(keptOptions.value),
  () => {
    channelSwap.value = keptOptions.value?.channelSwap
    limit.value = keptOptions.value?.limit
  },
)
const options = computed((): ExplainOptions => ({
  ...keptOptions.value,
  metric: metric.value,
  channelSwap: channelSwap.value,
  limit: limit.value,
}))
const isKept = computed(() =>
  (['metric', 'limit', 'channelSwap'] as const).every((key) => keptOptions.value?.[key] === options.value[key]),
)

async function measure(): Promise<void> {
  // Enter in the form's only field submits it even while it has no submit button.
  if (measuring.value.isBusy.value) return
  await measuring.value.perform((call) => api.explainRun({ id: run.id, ...options.value }, call))
}
</script>

<template>
  <section v-if="refusal" class="card stack empty">
    <p>{{ refusal }}</p>
    <p v-if="isActive(run.status)">It can be explained as soon as the first fold has finished.</p>
  </section>
  <QueryState v-else v-slot="{ value }" :query="kept">
    <section class="card stack" aria-label="What it learnt">
      <form class="row" @submit.prevent="measure" @input="measuring.clearError">
        <h3 class="grow nowrap">What did it learn?</h3>
        <label class="row"
          >Score<select v-model="metric" class="snug">
            <option v-for="name in metrics" :key="name" :value="name">{{ METRICS[name].title }}</option>
          </select></label
        >
        <label v-if="run.data.channels > 1 && !run.data.image" class="row"
          >Channel swap<select v-model="channelSwap" class="snug">
            <option :value="undefined">auto</option>
            <option v-for="(meaning, name) in CHANNEL_SWAPS" :key="name" :value="name" :title="meaning">
              {{ name }}
            </option>
          </select></label
        >
        <CountField
          v-model="limit"
          label="Samples a fold"
          :least="2"
          :most="EXPLAIN_LIMITS.samples"
          when-empty="auto"
        />
        <WorkButton :work="measuring" label="Explain" stop-label="Cancel" :is-done="isKept" />
      </form>
      <CallProgress v-if="measuring.isBusy.value" :progress="measuring.progress.value" usual="Loading the models" />
      <NoticeBox v-if="measuring.error.value" kind="error">{{ measuring.error.value }}</NoticeBox>
      <RunDrops v-if="value" :key="JSON.stringify(value.options)" :explanation="value" />
      <p v-else class="muted">
        Explain measures how far the held-out score drops without each channel, stretch of time and frequency band; or
        each column of a table, or region of an image. It takes up to about a minute, and nothing is trained again.
      </p>
    </section>
    <SampleCard v-if="value" :run="run" :explanation="value" />
  </QueryState>
</template>

<style scoped>
section :deep(.plots) {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(min(100%, 290px), 1fr));
  gap: 14px 28px;
}
</style>
