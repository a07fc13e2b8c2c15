<script setup lang="ts">
// What will be done, Start, and all that the user should know first.
import { computed, useTemplateRef } from 'vue'
import { dataset } from '../../composables/draft'
import { yamlFault } from '../../composables/drafts/yaml'
import { system } from '../../composables/system'
import type { Query } from '../../composables/useQuery'
import CallProgress from '../base/CallProgress.vue'
import LeakMark from '../base/LeakMark.vue'
import NoticeBox from '../base/NoticeBox.vue'
import WarningList from '../base/WarningList.vue'
import { isOfReading, problems, refusal, reveal } from '../form/attention'
import { inFormWords, titleOfKey } from '../form/problems'
import WarmStartSummary from '../run/WarmStartSummary.vue'
import ChangedSettings from './ChangedSettings.vue'
import { describePlan } from './plan-words'
import type { Planned } from './planning'

const { query, awaited } = defineProps<{
  query: Query<Planned>
  /** What another card is asking for or doing, as in "the data has been read". */
  awaited: string | null
  canStart: boolean
  isStarting: boolean
  /** Why the last start failed. */
  error: string | null
}>()
defineEmits<{ start: [] }>()

const card = useTemplateRef<HTMLElement>('card')
const planned = computed(() => (awaited ? undefined : query.value.value))
/** The plan on show is that of the settings before the last change. */
const isStale = computed(() => query.isPending.value)
const progress = computed(() => query.progress.value)
/** The shell already shows the one that holds for every run. */
const notice = computed(() => {
  const own = planned.value?.plan.runtime.notice
  return own === system.value.value?.tensorflow.notice ? undefined : own
})
const warnings = computed(
  () => planned.value?.plan.warnings.map(({ code, message }) => ({ code, message: inFormWords(message) })) ?? [],
)
const shown = computed(() => problems.value.filter(({ key }) => !awaited || !isOfReading(key)))
const hasField = (key: string): boolean => titleOfKey(key) !== undefined && !isOfReading(key)
</script>

<template>
  <section ref="card" class="card stack" aria-label="Before launch" tabindex="-1">
    <NoticeBox v-if="yamlFault" kind="error">
      <button type="button" class="plain mend" @click="reveal('yaml')">Mend the YAML</button> first.
    </NoticeBox>
    <template v-else-if="shown.length > 0">
      <NoticeBox v-for="{ key, message } in shown" :key="key" kind="error">
        <template v-if="hasField(key)">
          <button type="button" class="plain mend" @click="reveal(key)">Correct “{{ titleOfKey(key) }}”</button> first.
        </template>
        <div v-else class="stack">
          <span>{{ message }}</span>
          <button v-if="refusal" type="button" class="again" @click="query.reload">Try again</button>
        </div>
      </NoticeBox>
    </template>
    <p v-else-if="planned && dataset" class="sentence" :class="{ muted: isStale }" :aria-busy="isStale">
      {{ describePlan(planned.plan, dataset, planned.trials?.length) }}<LeakMark :leaks="planned.plan.leaks" />
    </p>
    <p v-else-if="awaited" class="muted">The run can be planned once {{ awaited }}.</p>
    <p v-else-if="!progress" class="muted" role="status">Planning the folds…</p>

    <button type="button" class="primary start" :aria-disabled="!canStart" @click="canStart && $emit('start')">
      {{ isStarting ? 'Starting…' : 'Start' }}
    </button>
    <CallProgress v-if="progress && !awaited" :progress="progress" usual="Planning the folds" />
    <NoticeBox v-if="error" kind="error">{{ inFormWords(error) }}</NoticeBox>
    <template v-if="planned">
      <WarningList :warnings="warnings" />
      <NoticeBox v-if="notice" kind="warning">{{ notice }}</NoticeBox>
      <WarmStartSummary v-if="planned.plan.warmStart" :report="planned.plan.warmStart" />
    </template>
    <ChangedSettings @reset="card?.focus()" />
  </section>
</template>

<style scoped>
.sentence {
  overflow-wrap: anywhere;
}
.start {
  padding-block: 7px;
}
.mend {
  text-decoration: underline;
  white-space: normal;
}
.again {
  align-self: start;
}
</style>
