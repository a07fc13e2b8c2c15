<script setup lang="ts">
import { ref, watch } from 'vue'
import { REPORT_FORMATS, type ReportFormat } from '#shared/report/formats'
import type { TableName } from '#shared/report/tables/tables'
import type { MetricName } from '#shared/scores/metrics'
import { api } from '../../api/connection'
import { saveAs } from '../../composables/display'
import { useAction } from '../../composables/useAction'
import CallProgress from '../base/CallProgress.vue'
import ModalDialog from '../base/ModalDialog.vue'
import NoticeBox from '../base/NoticeBox.vue'

const TABLE_TITLES: Record<TableName, string> = {
  leaderboard: 'The leaderboard',
  pairs: 'Paired differences',
  metrics: 'Every metric',
  folds: 'Scores by fold',
  classes: 'Scores by class, target or label',
  groups: 'Scores by group',
  settings: 'Settings that differ',
  sweep: "A sweep's choice on each fold",
  trials: "A sweep's trials",
}

const { ids, metric, margin } = defineProps<{ ids: string[]; metric?: MetricName; margin?: number }>()
const emit = defineEmits<{ close: [] }>()
const format = ref<ReportFormat>('html')
const table = ref<TableName>()
watch(format, (now) => (table.value = now === 'csv' ? (table.value ?? 'leaderboard') : undefined))
const { isBusy, error, progress, perform } = useAction()

const save = (): Promise<void> =>
  perform(async (following) => {
    const text = await api.writeReport({ ids, metric, margin, format: format.value, table: table.value }, following)
    saveAs(`${table.value ?? 'report'}-${ids[0]}.${REPORT_FORMATS[format.value].extension}`, text)
    emit('close')
  })
</script>

<template>
  <ModalDialog title="Save a report" @close="emit('close')">
    <p class="muted">One file with the scores, the tests and a methods paragraph that says exactly what was done.</p>
    <label class="labelled"
      >Format<select v-model="format">
        <option v-for="({ title }, name) in REPORT_FORMATS" :key="name" :value="name">{{ title }}</option>
      </select></label
    >
    <label v-if="format !== 'html'" class="labelled"
      >Contents<select v-model="table">
        <option v-if="format !== 'csv'" :value="undefined">The methods and every table</option>
        <option v-for="(title, name) in TABLE_TITLES" :key="name" :value="name">{{ title }}</option>
      </select></label
    >
    <CallProgress v-if="isBusy" :progress="progress" usual="Making the report" />
    <NoticeBox v-if="error" kind="error">{{ error }}</NoticeBox>
    <template #action><button type="button" class="primary" :disabled="isBusy" @click="save">Save</button></template>
  </ModalDialog>
</template>
