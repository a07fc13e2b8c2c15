<script setup lang="ts">
import { computed, ref, watch } from 'vue'
import type { CallOptions } from '#shared/api/transport'
import { FIGURE_WIDTHS } from '#shared/figures/figure'
import { plural } from '#shared/format'
import { REPORT_FORMATS, type ReportFormat } from '#shared/report/formats'
import { TABLES, type TableName } from '#shared/report/tables/index'
import type { Comparison } from '#shared/scores/compare/comparison'
import type { MetricName } from '#shared/scores/metrics'
import { api } from '../../api/connection'
import { useDestination } from '../../composables/destination'
import { saveAs } from '../../composables/display'
import { useAction } from '../../composables/useAction'
import CallProgress from '../base/CallProgress.vue'
import ModalDialog from '../base/ModalDialog.vue'
import NoticeBox from '../base/NoticeBox.vue'
import PathField from '../data/PathField.vue'
import { describeRescoring, optionsOf } from '../results/rescoring'

const { ids, metric, margin, by, startsRescored } = defineProps<{
  ids: string[]
  metric?: MetricName
  margin?: number
  by?: Comparison['by']
  startsRescored?: boolean
}>()
const emit = defineEmits<{ close: [] }>()

const format = ref<ReportFormat | 'figures'>('html')
const table = ref<TableName>()
watch(format, (now) => (table.value = now === 'csv' ? (table.value ?? 'leaderboard') : undefined))
const width = ref<keyof typeof FIGURE_WIDTHS>('single')
const { folder, writeAs } = useDestination()
const usualName = `figures-${ids[0]}`
const folderName = ref(usualName)
const done = ref<string>()
const { isBusy, error, progress, perform } = useAction()

/** What was chosen in a Results tab. */
const rescoring = ids
  .map((id) => ({ options: optionsOf(id), words: describeRescoring(optionsOf(id)) }))
  .find(({ words }) => words)
const isRescored = ref(ids.length === 1 || startsRescored)
const request = computed(() => ({ ids, metric, margin, by, ...(isRescored.value && rescoring?.options) }))

async function saveFigures(options: CallOptions): Promise<void> {
  const { path, figures } = await writeAs(folderName.value.trim() || usualName, (asked) =>
    api.writeFigures({ ...request.value, path: asked, width: width.value }, options),
  )
  done.value = `${plural(figures.length, 'figure')} and their captions are in ${path}.`
}

const save = (): Promise<void> =>
  perform(async (following) => {
    const chosen = format.value
    if (chosen === 'figures') return saveFigures(following)
    const text = await api.writeReport({ ...request.value, format: chosen, table: table.value }, following)
    saveAs(`${table.value ?? 'report'}-${ids[0]}.${REPORT_FORMATS[chosen].extension}`, text)
    emit('close')
  })
</script>

<template>
  <ModalDialog title="Save a report" @close="emit('close')">
    <p v-if="done" class="done" role="status">{{ done }}</p>
    <template v-else>
      <p class="muted">The scores, tables and figures for a paper, with methods that say exactly what was done.</p>
      <label class="labelled"
        >Format<select v-model="format">
          <option v-for="({ title }, name) in REPORT_FORMATS" :key="name" :value="name">{{ title }}</option>
          <option value="figures">SVG, a file for each figure</option>
        </select></label
      >
      <template v-if="format === 'figures'">
        <label class="labelled"
          >Width<select v-model="width">
            <option v-for="({ title, millimetres }, name) in FIGURE_WIDTHS" :key="name" :value="name">
              {{ title }}, {{ millimetres }} mm
            </option>
          </select></label
        >
        <PathField v-model="folder" label="In the folder" :kinds="['folder']" />
        <label class="labelled">Named<input v-model="folderName" spellcheck="false" /></label>
      </template>
      <label v-else-if="format !== 'html'" class="labelled"
        >Contents<select v-model="table">
          <option v-if="format !== 'csv'" :value="undefined">The methods and every table</option>
          <option v-for="({ title }, name) in TABLES" :key="name" :value="name">{{ title }}</option>
        </select></label
      >
      <label v-if="rescoring" class="row rescoring"
        ><input v-model="isRescored" type="checkbox" />As under Results: {{ rescoring.words }}</label
      >
      <CallProgress v-if="isBusy" :progress="progress" usual="Making the report" />
      <NoticeBox v-if="error" kind="error">{{ error }}</NoticeBox>
    </template>
    <template v-if="!done" #action>
      <button
        type="button"
        class="primary"
        :disabled="isBusy || (format === 'figures' && folder.trim() === '')"
        @click="save"
      >
        Save
      </button>
    </template>
  </ModalDialog>
</template>

<style scoped>
.done,
.rescoring {
  flex-wrap: nowrap;
  overflow-wrap: anywhere;
}
</style>
