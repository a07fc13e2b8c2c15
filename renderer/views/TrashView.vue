<script setup lang="ts">
import { computed } from 'vue'
import { plural } from '#shared/format'
import { api } from '../api/connection'
import ConfirmButton from '../components/base/ConfirmButton.vue'
import LeakMark from '../components/base/LeakMark.vue'
import NoticeBox from '../components/base/NoticeBox.vue'
import QueryState from '../components/base/QueryState.vue'
import StatusBadge from '../components/base/StatusBadge.vue'
import { formatMoment } from '../composables/display'
import { formatMainScore, mainScoreColumn } from '../composables/history'
import { useAction } from '../composables/useAction'
import { useQuery } from '../composables/useQuery'

const query = useQuery(() => ({ trash: true, limit: 1000 }), api.listRuns, { liveMs: 300 })
const scores = computed(() => mainScoreColumn(query.value.value?.runs ?? []))
const { error, perform } = useAction()
</script>

<template>
  <div class="view">
    <QueryState v-slot="{ value: { runs, total } }" :query="query">
      <header class="row">
        <h1 class="grow">Trash</h1>
        <ConfirmButton
          v-if="total > 0"
          label="Empty the trash"
          :question="`Delete ${plural(total, 'run')} for good?`"
          :action="() => api.emptyTrash({})"
        >
          Their scores, curves, predictions, weights and checkpoints cannot be brought back.
        </ConfirmButton>
      </header>
      <NoticeBox v-if="error" kind="error">{{ error }}</NoticeBox>
      <div v-if="total > 0" class="card scrolls">
        <table>
          <thead>
            <tr>
              <th>Name</th>
              <th>Status</th>
              <th class="number">{{ scores.title }}</th>
              <th class="number">Created</th>
              <td />
            </tr>
          </thead>
          <tbody>
            <tr v-for="{ id, name, status, summary, leaks, createdAt } in runs" :key="id">
              <th scope="row">{{ name }}</th>
              <td><StatusBadge :status="status" /></td>
              <td class="number"><LeakMark :leaks="leaks" />{{ formatMainScore(summary, scores) }}</td>
              <td class="number muted">{{ formatMoment(createdAt) }}</td>
              <td class="number">
                <button type="button" @click="perform(() => api.restoreRun({ id }))">Restore</button>
              </td>
            </tr>
          </tbody>
        </table>
      </div>
      <div v-else class="card stack empty">
        <h2>The trash is empty</h2>
        <p>A deleted run stays here, whole, until you empty the trash.</p>
      </div>
    </QueryState>
  </div>
</template>
