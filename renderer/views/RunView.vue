<script setup lang="ts">
import { nextTick, useTemplateRef } from 'vue'
import { describeFailures } from '#shared/runs/describe'
import type { AnyRun } from '#shared/runs/run'
import { stateOf } from '#shared/runs/state'
import { api } from '../api/connection'
import AnswerCard from '../components/answer/AnswerCard.vue'
import FinishedFolds from '../components/answer/FinishedFolds.vue'
import ProgressCard from '../components/answer/ProgressCard.vue'
import NoticeBox from '../components/base/NoticeBox.vue'
import TabList from '../components/base/TabList.vue'
import WarningList from '../components/base/WarningList.vue'
import CodeConsent from '../components/form/CodeConsent.vue'
import FoundOrTrashed from '../components/history/FoundOrTrashed.vue'
import QueueNotice from '../components/queue/QueueNotice.vue'
import { provideAnalysis } from '../components/results/analysis'
import { describeRescoring, optionsOf } from '../components/results/rescoring'
import RescoringNotice from '../components/results/RescoringNotice.vue'
import DamagedRun from '../components/run/DamagedRun.vue'
import FoldLanes from '../components/answer/FoldLanes.vue'
import RunHeader from '../components/run/RunHeader.vue'
import { panelsOf, useTab } from '../components/run/tabs'
import { system } from '../composables/system'
import { useQuery } from '../composables/useQuery'

const { id } = defineProps<{ id: string }>()
const query = useQuery(() => ({ id }), api.readRun, { liveMs: 400, restingMs: 4000 })
const tab = useTab(() => query.value.value)
const { asShown } = provideAnalysis(id, () => {
  const run = query.value.value
  const isWanted = run?.status === 'finished' || tab.value === 'Results' || describeRescoring(optionsOf(id))
  return isWanted && run?.kind !== 'logs' ? run : undefined
})
const panel = useTemplateRef<HTMLElement>('panel')

async function open(title: string): Promise<void> {
  tab.value = title
  await nextTick()
  panel.value?.focus()
}

const failureOf = (run: AnyRun): string | null =>
  run.error ?? (run.kind === 'trained' ? describeFailures(run.folds) : null)

/** The whole window already shows the notice that is true of this machine. */
function noticeOf(run: AnyRun): string | null | undefined {
  const notice = run.kind === 'trained' ? run.runtime.notice : undefined
  return notice === system.value.value?.tensorflow.notice ? undefined : notice
}
</script>

<template>
  <div class="view">
    <DamagedRun v-if="query.errorCode.value === 'damaged-run'" :id="id" @repaired="query.reload" />
    <FoundOrTrashed v-else :id="id" v-slot="{ value: run }" :query="query">
      <RunHeader :run="run" />
      <NoticeBox v-if="failureOf(run)" kind="error">{{ failureOf(run) }}</NoticeBox>
      <QueueNotice v-if="['queued', 'held'].includes(stateOf(run))" :only-paused="stateOf(run) === 'queued'" />
      <RescoringNotice @undone="panel?.focus({ preventScroll: true })" />
      <template v-if="run.kind !== 'logs'">
        <AnswerCard v-if="run.status === 'finished'" :run="run" @open="open" />
        <div v-else class="overview">
          <ProgressCard :run="asShown(run)" />
          <FoldLanes :run="asShown(run)" />
        </div>
      </template>
      <WarningList :warnings="run.warnings" />
      <NoticeBox v-if="noticeOf(run)" kind="warning">{{ noticeOf(run) }}</NoticeBox>
      <CodeConsent v-if="run.kind === 'trained' && run.code" :source="{ id: run.id }" />
      <FinishedFolds v-if="run.kind !== 'logs' && run.status === 'finished'" :run="asShown(run)" />
      <TabList v-model="tab" :tabs="Object.keys(panelsOf(run))" label="About this run" />
      <div ref="panel" class="stack" role="tabpanel" tabindex="-1" :aria-label="tab">
        <component :is="panelsOf(run)[tab]" :run="run" />
      </div>
    </FoundOrTrashed>
  </div>
</template>
