<script setup lang="ts">
import { formatCount } from '#shared/format'
import { foldTitle, type Run } from '#shared/runs/run'
import { api } from '../../api/connection'
import { useAddressFlag } from '../../composables/address'
import { useQuery } from '../../composables/useQuery'
import QueryState from '../base/QueryState.vue'

const MOST = { atFirst: 2000, inAll: 1_000_000 }

const { run } = defineProps<{ run: Run }>()
const isWhole = useAddressFlag('wholeLog')
const log = useQuery(() => ({ id: run.id, most: isWhole.value ? MOST.inAll : MOST.atFirst }), api.readLog, {
  liveMs: 1000,
  keepPrevious: true,
})
</script>

<template>
  <QueryState v-slot="{ value }" :query="log">
    <label v-if="value.length >= MOST.atFirst" class="row hint"
      ><input v-model="isWhole" type="checkbox" />Also show what came before the newest
      {{ formatCount(MOST.atFirst) }} entries</label
    >
    <section class="card">
      <table>
        <thead>
          <tr>
            <th>Time</th>
            <th>Fold</th>
            <th>Event</th>
          </tr>
        </thead>
        <tbody>
          <tr v-for="({ at, fold, level, text }, index) in value" :key="index">
            <td class="muted nowrap" :title="new Date(at).toLocaleString()">{{ new Date(at).toLocaleTimeString() }}</td>
            <td class="muted nowrap">
              {{ fold === null ? '' : foldTitle(fold) }}
            </td>
            <td class="text" :class="level">{{ text }}</td>
          </tr>
        </tbody>
      </table>
    </section>
  </QueryState>
</template>

<style scoped>
td {
  vertical-align: top;
}
.text {
  width: 100%;
  overflow-wrap: anywhere;
  white-space: pre-line;
}
.warning {
  color: var(--warn);
}
.error {
  color: var(--bad);
}
</style>
