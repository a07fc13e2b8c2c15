<script setup lang="ts">
import { useEventListener } from '@vueuse/core'
import { computed, ref, useTemplateRef, watch } from 'vue'
import { useRouter, type RouteLocationRaw } from 'vue-router'
import type { ExperimentInput } from '#shared/experiment/schema'
import { valueAt } from '#shared/experiment/settings'
import { api } from '../api/connection'
import FoldedSection from '../components/base/FoldedSection.vue'
import CodeConsent from '../components/form/CodeConsent.vue'
import DatasetCard from '../components/form/DatasetCard.vue'
import FoldedSettings from '../components/form/FoldedSettings.vue'
import ReplacedDraft from '../components/form/ReplacedDraft.vue'
import LaunchCard from '../components/launch/LaunchCard.vue'
import OtherWays from '../components/launch/OtherWays.vue'
import PlanDetails from '../components/launch/PlanDetails.vue'
import { usePlanning } from '../components/launch/planning'
import { clearDraft, draft } from '../composables/draft'
import { markStarted } from '../composables/drafts/store'
import { yamlFault } from '../composables/drafts/yaml'
import { isSweep, tryingAll } from '../composables/sweep-draft'
import { useAction } from '../composables/useAction'

const router = useRouter()
const heading = useTemplateRef<HTMLElement>('heading')
const consent = useTemplateRef<{ reload: () => void; isAsking: boolean }>('consent')
const isBegun = computed(() => Object.keys(draft.value).length > 0)
const isRead = ref(false)
const awaited = computed(() => {
  if (valueAt(draft.value, 'data.path') === undefined) return 'you have chosen the data'
  if (consent.value?.isAsking) return 'you have allowed its code to run'
  return isRead.value ? null : 'the data has been read'
})
const { query, settled } = usePlanning(computed(() => awaited.value === null))
const planned = query.value
const { isBusy, error, perform, clearError } = useAction()
watch(draft, clearError)

// The user may have edited their code in another window.
const lookAtCode = (): void => consent.value?.reload()
useEventListener(window, 'focus', lookAtCode)
watch(query.error, lookAtCode)

const canStart = computed(
  () => !awaited.value && !isBusy.value && !query.isPending.value && !!planned.value && yamlFault.value === null,
)

const launch = (begin: () => Promise<RouteLocationRaw>): Promise<void> =>
  perform(async () => {
    const place = await begin()
    markStarted()
    await router.push(place)
  })

const start = (): Promise<void> =>
  launch(async () =>
    isSweep.value
      ? `/sweeps/${(await api.startSweep(draft.value)).id}`
      : `/runs/${(await api.startRun(draft.value as ExperimentInput)).id}`,
  )

const tryAll = (models: readonly string[]): Promise<void> =>
  launch(async () => ({ path: `/sweeps/${(await api.startSweep(tryingAll(models))).id}`, query: { then: 'compare' } }))

function clear(): void {
  clearDraft()
  heading.value?.focus()
}
</script>

<template>
  <div class="view">
    <div class="row">
      <h1 ref="heading" class="grow" tabindex="-1">New {{ isSweep ? 'sweep' : 'run' }}</h1>
      <button v-if="isBegun" type="button" @click="clear">Clear the form</button>
    </div>
    <ReplacedDraft @done="heading?.focus()" />
    <div :class="{ columns: isBegun }">
      <div class="stack">
        <CodeConsent
          v-if="typeof draft.code === 'string'"
          ref="consent"
          :source="{ path: draft.code }"
          @allowed="query.reload"
        />
        <DatasetCard v-model:is-read="isRead" />
      </div>
      <template v-if="isBegun">
        <LaunchCard
          class="launch"
          :query="query"
          :awaited="awaited"
          :can-start="canStart"
          :is-starting="isBusy"
          :error="error"
          @start="start"
        />
        <FoldedSettings :settled="settled">
          <FoldedSection name="folds" title="The plan in detail" note="What each fold trains on and is scored on">
            <PlanDetails v-if="planned" :plan="planned.plan" :trials="planned.trials" />
            <p v-else class="muted">There is no plan yet.</p>
          </FoldedSection>
          <FoldedSection
            v-if="!isSweep"
            name="other-ways"
            title="Other ways to run"
            note="Every model that suits, or your own script"
          >
            <OtherWays :plan="planned?.plan" :can-start="canStart" @try-all="tryAll" />
          </FoldedSection>
        </FoldedSettings>
      </template>
    </div>
  </div>
</template>

<style scoped>
.columns {
  display: grid;
  grid-template-rows: auto 1fr;
  grid-template-columns: minmax(0, 1fr) 320px;
  align-items: start;
  gap: 14px;
}
.launch {
  position: sticky;
  top: 20px;
  grid-area: 1 / 2 / span 2;
}
@media (width < 1040px) {
  .columns {
    grid-template-columns: minmax(0, 1fr);
  }
  .launch {
    position: static;
    grid-area: auto;
  }
}
</style>
