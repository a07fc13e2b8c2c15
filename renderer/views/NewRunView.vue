<script setup lang="ts">
import { computed, onUnmounted, ref, useTemplateRef, watch } from 'vue'
import { useRouter } from 'vue-router'
import type { CallOptions } from '#shared/api/transport'
import type { ExperimentInput } from '#shared/experiment/schema'
import { valueAt, type Draft } from '#shared/experiment/settings'
import { listOf } from '#shared/report/words'
import type { SweepPlan } from '#shared/sweep/sweep'
import { usesSetting } from '#shared/tasks/index'
import { api } from '../api/connection'
import NoticeBox from '../components/base/NoticeBox.vue'
import QueryState from '../components/base/QueryState.vue'
import TabList from '../components/base/TabList.vue'
import DatasetPicker from '../components/data/DatasetPicker.vue'
import CodeConsent from '../components/form/CodeConsent.vue'
import DatasetCard from '../components/form/DatasetCard.vue'
import PlanSummary from '../components/form/PlanSummary.vue'
import PreparationCard from '../components/form/PreparationCard.vue'
import SettingsForm from '../components/form/SettingsForm.vue'
import YamlEditor from '../components/form/YamlEditor.vue'
import WindowsDialog from '../components/samples/WindowsDialog.vue'
import SweepForm from '../components/sweep/SweepForm.vue'
import { chooseDataset, draft, plannedTask, task, timesOpened } from '../composables/draft'
import { isSweep, tryingAll } from '../composables/sweep-draft'
import { useAction } from '../composables/useAction'
import { useQuery } from '../composables/useQuery'

const EDITORS = ['Form', 'YAML'] as const

const router = useRouter()
const editor = ref<(typeof EDITORS)[number]>('Form')
const isWriting = ref(false)
const yamlFault = ref<string | null>(null)

/** The service checks it, and its messages are what the user sees. */
const experiment = (): ExperimentInput => draft.value as ExperimentInput
const hasDataset = (): boolean => valueAt(draft.value, 'data.path') !== undefined

const planFor = async (asked: Draft, options: CallOptions): Promise<Pick<SweepPlan, 'plan'> & Partial<SweepPlan>> =>
  asked.sweep === undefined ? { plan: await api.planRun(experiment(), options) } : api.planSweep(asked, options)
const plan = useQuery(() => (hasDataset() ? draft.value : null), planFor, { debounceMs: 200, keepPrevious: true })
watch(timesOpened, plan.reload)
watch(plan.value, (planned) => planned && (plannedTask.value = planned.plan.settings.task))
/** What the automatic values come to. A sweep's name is its own, not that of its first trial. */
const settled = computed(() => {
  const planned = plan.value.value
  return planned && { ...planned.plan.settings, name: planned.name ?? planned.plan.settings.name }
})
const known = useQuery(() => ({}), api.listDatasets)
const { isBusy, error, perform } = useAction()

// The user may have edited their code in another window.
const consent = useTemplateRef<{ reload: () => void }>('consent')
const lookAtCode = (): void => consent.value?.reload()
addEventListener('focus', lookAtCode)
onUnmounted(() => removeEventListener('focus', lookAtCode))
watch(plan.error, lookAtCode)

const start = (): Promise<void> =>
  perform(async () =>
    router.push(
      isSweep.value
        ? `/sweeps/${(await api.startSweep(draft.value)).id}`
        : `/runs/${(await api.startRun(experiment())).id}`,
    ),
  )

const contenders = computed(() => (isSweep.value ? [] : (plan.value.value?.plan.contenders ?? [])))
const cannotStart = computed(
  () => isBusy.value || plan.isPending.value || !plan.value.value || yamlFault.value !== null,
)

const tryAll = (): Promise<void> =>
  perform(async () => {
    const { id } = await api.startSweep(tryingAll(contenders.value))
    await router.push({ path: `/sweeps/${id}`, query: { then: 'compare' } })
  })
</script>

<template>
  <div class="view">
    <h1>New {{ isSweep ? 'sweep' : 'run' }}</h1>
    <div v-if="hasDataset()" class="columns">
      <div class="stack">
        <CodeConsent
          v-if="typeof draft.code === 'string'"
          ref="consent"
          :source="{ path: draft.code }"
          @allowed="plan.reload"
        />
        <DatasetCard />
        <section class="card stack" aria-label="Settings">
          <TabList v-model="editor" :tabs="EDITORS" label="How to edit the settings" />
          <SettingsForm v-if="editor === 'Form'" :settled="settled" />
          <YamlEditor v-else v-model:fault="yamlFault" />
        </section>
        <PreparationCard
          v-if="usesSetting({ task }, 'preprocess')"
          :settled="settled"
          :has-fields="editor === 'Form'"
        />
        <SweepForm v-if="editor === 'Form'" />
      </div>
      <section class="card stack launch" aria-label="Before launch">
        <div class="row">
          <h2 class="grow">Before launch</h2>
          <button type="button" class="primary start" :disabled="cannotStart" @click="start">
            {{ isBusy ? 'Starting…' : 'Start' }}
          </button>
        </div>
        <NoticeBox v-if="error" kind="error">{{ error }}</NoticeBox>
        <NoticeBox v-if="yamlFault" kind="error">{{ yamlFault }}</NoticeBox>
        <QueryState v-else v-slot="{ value }" :query="plan" loading="Planning the folds…"
          ><PlanSummary :plan="value.plan" :trials="value.trials"
        /></QueryState>
        <div v-if="contenders.length > 1" class="stack all">
          <button type="button" :disabled="cannotStart" aria-describedby="contenders" @click="tryAll">
            Try them all
          </button>
          <p id="contenders" class="hint">Runs {{ listOf(contenders) }} on the same folds, and then compares them.</p>
        </div>
        <div v-if="!isSweep" class="stack all">
          <button type="button" :disabled="cannotStart" aria-describedby="own-code" @click="isWriting = true">
            Write folds and samples…
          </button>
          <p id="own-code" class="hint">For a script of your own. Nothing is trained.</p>
        </div>
        <WindowsDialog
          v-if="isWriting && plan.value.value"
          :experiment="draft"
          :plan="plan.value.value.plan"
          @close="isWriting = false"
        />
      </section>
    </div>
    <template v-else>
      <DatasetPicker @pick="chooseDataset({ path: $event })" />
      <div v-if="known.value.value?.length" class="row">
        <span class="muted">Used before:</span>
        <button
          v-for="{ id, name, source } in known.value.value.slice(0, 8)"
          :key="id"
          type="button"
          :title="source.path"
          @click="chooseDataset(source)"
        >
          {{ name }}
        </button>
      </div>
    </template>
  </div>
</template>

<style scoped>
.columns {
  display: grid;
  grid-template-columns: minmax(0, 1fr) 360px;
  align-items: start;
  gap: 14px;
}
.launch {
  position: sticky;
  top: 20px;
}
.all {
  gap: 6px;
  padding-top: 12px;
  border-top: 1px solid var(--line);
}
.start {
  min-width: 110px;
}
@media (width < 1040px) {
  .columns {
    grid-template-columns: minmax(0, 1fr);
  }
}
</style>
