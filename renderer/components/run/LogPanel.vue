<script setup lang="ts">
import { foldTitle, type Run } from '#shared/runs/run'
import { api } from '../../api/connection'
import { useQuery } from '../../composables/useQuery'
import QueryState from '../base/QueryState.vue'

const { run } = defineProps<{ run: Run }>()
const log = useQuery(() => ({ id: run.id }), api.readLog, { liveMs: 1000 })
</script>

<template>
  <QueryState v-slot="{ value }" :query="log">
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
