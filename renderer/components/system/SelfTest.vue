<script setup lang="ts">
import { onUnmounted, ref } from 'vue'
import { FAMILIES, SELF_TEST_COLUMNS, selfTestCells, type SelfTestRow } from '#shared/api/self-test'
import { keysOf } from '#shared/arrays'
import { plural } from '#shared/format'
import { api } from '../../api/connection'
import { useAction } from '../../composables/useAction'
import NoticeBox from '../base/NoticeBox.vue'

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
  return `${plural(rows.value.length - failed, 'check')} passed${failed > 0 ? `, and ${failed} failed` : ''}.`
}
</script>

<template>
  <section class="card stack">
    <h2>Self-test</h2>
    <p class="muted">
      Trains each family of models for a few steps {{ hasGpu ? 'on each card' : "with the CPU's tuned kernels" }}, and
      holds the result against the CPU's plain ones. It takes a minute or so.
    </p>
    <div class="row">
      <button v-if="!isBusy" type="button" @click="start">Run the self-test</button>
      <button v-else type="button" :disabled="isCancelled" @click="isCancelled = true">Stop after this model</button>
      <span class="hint" role="status">{{ isBusy ? `Testing ${current}…` : verdict() }}</span>
    </div>
    <NoticeBox v-if="error" kind="error">{{ error }}</NoticeBox>
    <table v-if="rows.length > 0">
      <thead>
        <tr>
          <th v-for="(title, column) in SELF_TEST_COLUMNS" :key="title" :class="{ number: column > 2 }">{{ title }}</th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="(row, index) in rows" :key="index">
          <td
            v-for="(cell, column) in selfTestCells(row)"
            :key="column"
            :class="{ number: column > 2 }"
            :colspan="row.error && column === 2 ? 6 : 1"
          >
            {{ cell }}
          </td>
        </tr>
      </tbody>
    </table>
  </section>
</template>
