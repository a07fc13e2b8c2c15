<script setup lang="ts">
import { computed, ref, type Component } from 'vue'
import { keysOf } from '#shared/arrays'
import { isNetwork } from '#shared/experiment/network'
import { describeFailures } from '#shared/runs/describe'
import { isUnscored, type AnyRun, type RunKind } from '#shared/runs/run'
import { specOf } from '#shared/tasks/index'
import { api } from '../api/connection'
import NoticeBox from '../components/base/NoticeBox.vue'
import QueryState from '../components/base/QueryState.vue'
import TabList from '../components/base/TabList.vue'
import WarningList from '../components/base/WarningList.vue'
import DiagnosticsPanel from '../components/diagnostics/DiagnosticsPanel.vue'
import ExplainPanel from '../components/explain/ExplainPanel.vue'
import CodeConsent from '../components/form/CodeConsent.vue'
import QueueNotice from '../components/queue/QueueNotice.vue'
import ResultsPanel from '../components/results/ResultsPanel.vue'
import RetrainingPanel from '../components/retraining/RetrainingPanel.vue'
import CheckpointsPanel from '../components/run/CheckpointsPanel.vue'
import CurvesPanel from '../components/run/CurvesPanel.vue'
import DamagedRun from '../components/run/DamagedRun.vue'
import DetailsPanel from '../components/run/DetailsPanel.vue'
import FoldLanes from '../components/run/FoldLanes.vue'
import LoggedCurvesPanel from '../components/run/LoggedCurvesPanel.vue'
import LogPanel from '../components/run/LogPanel.vue'
import MembersPanel from '../components/run/MembersPanel.vue'
import RunHeader from '../components/run/RunHeader.vue'
import ScoreCard from '../components/run/ScoreCard.vue'
import { system } from '../composables/system'
import { useQuery } from '../composables/useQuery'
import { viewOf } from '../tasks'

const PANELS: Record<RunKind, Record<string, Component>> = {
  trained: {
    Curves: CurvesPanel,
    Results: ResultsPanel,
    Checkpoints: CheckpointsPanel,
    Diagnostics: DiagnosticsPanel,
    Details: DetailsPanel,
    Log: LogPanel,
  },
  predictions: { Results: ResultsPanel, Details: DetailsPanel },
  logs: { Curves: LoggedCurvesPanel, Details: DetailsPanel },
}

const { id } = defineProps<{ id: string }>()
const query = useQuery(() => ({ id }), api.readRun, { liveMs: 400, restingMs: 4000 })
const panels = computed((): Record<string, Component> => {
  const run = query.value.value
  if (run?.kind !== 'trained') return PANELS[run?.kind ?? 'trained']
  const { Curves, Results, ...others } = PANELS.trained
  const { savedOutputs, learns } = specOf(run.settings)
  const ofScores = !isUnscored(run) && {
    Results,
    ...(savedOutputs && { Explain: ExplainPanel }),
    ...(learns !== 'nothing' && { 'Chance and size': RetrainingPanel }),
  }
  if (!isNetwork(run.settings)) {
    const { Details, Log } = others
    return { ...(run.members && { Members: MembersPanel }), ...ofScores, Details, Log }
  }
  return {
    Curves,
    ...viewOf(run.settings).tabs,
    ...ofScores,
    ...others,
  }
})
const chosen = ref<string>()
const tab = computed({ get: () => chosen.value ?? keysOf(panels.value)[0], set: (name) => (chosen.value = name) })
const failureOf = (run: AnyRun): string | null =>
  run.error ?? (run.kind === 'trained' ? describeFailures(run.folds) : null)
</script>

<template>
  <div class="view">
    <DamagedRun v-if="query.errorCode.value === 'damaged-run'" :id="id" @repaired="query.reload" />
    <QueryState v-else v-slot="{ value: run }" :query="query">
      <RunHeader :run="run" />
      <NoticeBox v-if="failureOf(run)" kind="error">{{ failureOf(run) }}</NoticeBox>
      <NoticeBox
        v-if="
          run.kind === 'trained' && run.runtime.notice && run.runtime.notice !== system.value.value?.tensorflow.notice
        "
        kind="warning"
        >{{ run.runtime.notice }}</NoticeBox
      >
      <CodeConsent v-if="run.kind === 'trained' && run.code" :source="{ id: run.id }" />
      <WarningList :warnings="run.warnings" />
      <QueueNotice v-if="run.status === 'queued'" only-paused />
      <div v-if="run.kind !== 'logs'" class="overview">
        <ScoreCard :run="run" />
        <FoldLanes :run="run" />
      </div>
      <TabList v-model="tab" :tabs="keysOf(panels)" label="About this run" />
      <div class="stack" role="tabpanel" :aria-label="tab"><component :is="panels[tab]" :run="run" /></div>
    </QueryState>
  </div>
</template>
