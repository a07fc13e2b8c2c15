<script setup lang="ts">
import { onUnmounted, ref } from 'vue'
import { FAMILIES, SELF_TEST_COLUMNS, selfTestCells, type SelfTestRow } from '#shared/api/self-test'
import { keysOf } from '#shared/arrays'
import { plural } from '#shared/format'
import { api } from '../../api/connection'
import { useAction } from '../../composables/useAction'
import NoticeBox from '../base/NoticeBox.vue'
import ChecksTable from './ChecksTable.vue'

defineProps<{ hasGpu: boolean }>()
const { isBusy, error, perform } = useAction()
const rows = ref<SelfTestRow[]>([])
const current = ref('')
const isCancelled = ref(false)
onUnmounted(() => (isCancelled.value = true))

const start = (): Promise<void> =>
  perform(async () => {
    rows.value = []
    isCancelled.value = false
    for (const model of keysOf(FAMILIES)) {
      if (isCancelled.value) return
      current.value = model
      rows.value.push(...(await api.selfTest({ model })))
    }
  })

function verdict(): string {
  if (rows.value.length === 0) return ''
  const failed = rows.value.filter(({ ok }) => !ok).length
  const counts = `${plural(rows.value.length - failed, 'check')} passed${failed > 0 ? `, and ${failed} failed` : ''}.`
  return isCancelled.value ? `Stopped after ${current.value}. ${counts}` : counts
}
</script>

<template>
  <section class="card stack">
    <h2>Self-test</h2>
    <p class="muted">
      Checks that {{ hasGpu ? 'each card' : "the CPU's fast code" }} computes correctly, by training each family of
      models for a few steps and comparing that with the CPU's plain code. Run it if you doubt a result or have changed
      a driver. It takes a minute or so.
    </p>
    <div class="row">
      <button type="button" :aria-disabled="isBusy && isCancelled" @click="isBusy ? (isCancelled = true) : start()">
        {{ isBusy ? 'Stop after this model' : 'Run the self-test' }}
      </button>
      <span class="hint" role="status">{{ isBusy ? `Testing ${current}…` : verdict() }}</span>
    </div>
    <NoticeBox v-if="error" kind="error">{{ error }}</NoticeBox>
    <ChecksTable label="Checks" :columns="SELF_TEST_COLUMNS" :rows="rows.map(selfTestCells)" />
  </section>
</template>
