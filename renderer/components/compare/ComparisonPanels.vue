<script setup lang="ts">
import { computed } from 'vue'
import { colourOf } from '#shared/palette'
import {
  classScoreTitle,
  groupScoreTitle,
  pairingAdvice,
  SWEEP_CAUTION,
  type Comparison,
} from '#shared/scores/compare/comparison'
import { reportOf } from '#shared/tasks/reports'
import NoticeBox from '../base/NoticeBox.vue'
import CostChart from './CostChart.vue'
import LeaderBoard from './LeaderBoard.vue'
import MeanCurves from './MeanCurves.vue'
import PairsPanel from './PairsPanel.vue'
import RepeatButton from './RepeatButton.vue'
import RunsTable from './RunsTable.vue'
import { scoreRows, taskCompared } from './score-rows'

/** `ids` are in the order of selection, so that a run keeps its colour whichever metric ranks it. */
const { comparison, ids } = defineProps<{ comparison: Comparison; ids: readonly string[] }>()
const emit = defineEmits<{ pairBySubject: [] }>()

const compared = computed(() => ids.filter((id) => comparison.runs.some((run) => run.id === id)))
const scored = computed(() => comparison.runs.filter(({ kind }) => kind !== 'logs'))
const withCurves = computed(() => comparison.runs.filter(({ axes }) => axes.length > 0))
const outputNoun = computed(() => reportOf(taskCompared(comparison)).output?.title.toLowerCase() ?? 'class')
const colourOfRun = (id: string): string => colourOf(ids.indexOf(id))
</script>

<template>
  <div class="card stack">
    <div role="status">
      <h2>{{ comparison.verdict }}</h2>
    </div>
    <RepeatButton
      v-if="comparison.toRepeat.length > 0"
      :ids="compared"
      :runs="comparison.runs"
      :to-repeat="comparison.toRepeat"
    />
  </div>
  <NoticeBox v-if="comparison.sweeps.length > 0" kind="warning"
    >{{ SWEEP_CAUTION }} <RouterLink :to="`/sweeps/${comparison.sweeps[0]}`">See the sweep.</RouterLink></NoticeBox
  >
  <div v-if="pairingAdvice(comparison)" class="row">
    <p class="grow muted">{{ pairingAdvice(comparison) }}</p>
    <button type="button" @click="emit('pairBySubject')">Pair by subject</button>
  </div>
  <LeaderBoard :comparison="comparison" :colour-of="colourOfRun" />
  <PairsPanel :comparison="comparison" :colour-of="colourOfRun" />
  <MeanCurves v-if="withCurves.length > 0" :runs="withCurves" :colour-of="colourOfRun" />
  <CostChart :comparison="comparison" :colour-of="colourOfRun" />
  <RunsTable
    title="Settings that differ"
    :runs="comparison.runs"
    :colour-of="colourOfRun"
    empty="None that Foldwise knows of."
    :rows="
      comparison.settings.map(({ key, values }) => ({
        title: key,
        cells: values.map((text) => ({ text: text || '–' })),
      }))
    "
  />
  <div :class="scored.length > 3 ? 'stack' : 'pair'">
    <RunsTable
      v-if="scored.some(({ byClass }) => byClass.length > 0)"
      :title="`${classScoreTitle(comparison)} by ${outputNoun}`"
      :runs="scored"
      :colour-of="colourOfRun"
      :rows="scoreRows(scored, 'byClass', comparison.metrics[0])"
      empty="No fold has finished."
    />
    <RunsTable
      :title="`${groupScoreTitle(comparison)} by group`"
      :runs="scored"
      :colour-of="colourOfRun"
      :rows="scoreRows(scored, 'byGroup', comparison.metrics[0])"
      empty="Subjects unknown, or no fold has finished."
    />
  </div>
</template>
