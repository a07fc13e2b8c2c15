<script setup lang="ts">
import { computed, nextTick, shallowRef, useTemplateRef } from 'vue'
import { plural } from '#shared/format'
import { stateOf } from '#shared/runs/state'
import { describeTrash, type TrashEntry } from '#shared/runs/trash'
import { api } from '../api/connection'
import ConfirmButton from '../components/base/ConfirmButton.vue'
import ListPager from '../components/base/ListPager.vue'
import NoticeBox from '../components/base/NoticeBox.vue'
import QueryState from '../components/base/QueryState.vue'
import StatusBadge from '../components/base/StatusBadge.vue'
import { PAGE } from '../components/history/listing'
import LiveTable from '../components/history/LiveTable.vue'
import ScoreCell from '../components/history/ScoreCell.vue'
import { useAddressIndex } from '../composables/address'
import { formatMoment } from '../composables/display'
import { mainScoreColumn } from '../composables/history'
import { useAction } from '../composables/useAction'
import { useQuery } from '../composables/useQuery'

const page = useAddressIndex('page', 0)
const query = useQuery(() => ({ offset: page.value * PAGE, limit: PAGE }), api.listTrash, {
  liveMs: 300,
  keepPrevious: true,
})
const total = computed(() => (query.value.value ? query.value.value.counts.run + query.value.value.counts.sweep : 0))
const scores = computed(() =>
  mainScoreColumn(query.value.value?.entries.flatMap((entry) => (entry.kind === 'run' ? entry.run : [])) ?? []),
)

const { error, perform } = useAction()
const restored = shallowRef<TrashEntry>()
const view = useTemplateRef<HTMLElement>('view')

async function restore(entry: TrashEntry): Promise<void> {
  await api.restoreRuns({ ids: [entry.id] })
  restored.value = entry
  query.reload()
  // The table goes with its last row, and cannot keep the focus.
  if (total.value === 1) await nextTick(() => view.value?.querySelector<HTMLElement>('[role=status] a')?.focus())
}

async function empty(): Promise<void> {
  await api.emptyTrash({})
  query.reload()
}
</script>

<template>
  <div ref="view" class="view">
    <header class="row">
      <h1>Trash</h1>
      <p class="grow clipped restored" role="status">
        <template v-if="restored">
          Restored
          <RouterLink :to="`/${restored.kind}s/${restored.id}`">{{ restored.name }}</RouterLink>
        </template>
      </p>
      <ConfirmButton
        v-if="query.value.value && total > 0"
        label="Empty the trash"
        :question="`Delete ${describeTrash(query.value.value.counts)} for good?`"
        :action="empty"
      >
        Their scores, curves, predictions, weights and checkpoints cannot be brought back.
      </ConfirmButton>
    </header>
    <NoticeBox v-if="error" kind="error">{{ error }}</NoticeBox>
    <QueryState v-slot="{ value: { entries } }" :query="query">
      <LiveTable
        v-if="total > 0"
        v-slot="{ rows, nameOf }"
        :rows="entries"
        :asked="`${page} ${restored?.id}`"
        label="Trash"
      >
        <thead>
          <tr>
            <th scope="col">Name</th>
            <th scope="col">Status</th>
            <th scope="col" class="number">{{ scores.title }}</th>
            <th scope="col" class="number">Deleted</th>
            <td />
          </tr>
        </thead>
        <tbody>
          <tr v-for="entry in rows" :key="entry.id">
            <th scope="row" :title="entry.name">
              {{ nameOf(entry.id) }}
              <p v-if="entry.kind === 'sweep'" class="hint">A sweep of {{ plural(entry.trials.length, 'trial') }}</p>
              <p v-else-if="entry.sweepName" class="hint">A trial of {{ entry.sweepName }}</p>
            </th>
            <template v-if="entry.kind === 'run'">
              <td><StatusBadge :status="stateOf(entry.run)" /></td>
              <ScoreCell :run="entry.run" :column="scores" />
            </template>
            <td v-else colspan="2" />
            <td class="number muted">{{ formatMoment(entry.deletedAt) }}</td>
            <td class="number">
              <!-- The second click of a double one would land on the row that has moved up. -->
              <button
                type="button"
                :aria-label="`Restore ${nameOf(entry.id)}`"
                @click="$event.detail <= 1 && perform(() => restore(entry))"
              >
                Restore
              </button>
            </td>
          </tr>
        </tbody>
      </LiveTable>
      <div v-else class="card stack empty">
        <h2>The trash is empty</h2>
        <p>A deleted run or sweep stays here, whole, until you empty the trash.</p>
      </div>
      <ListPager v-model="page" :total="total" :size="PAGE" label="Pages of the trash" />
    </QueryState>
  </div>
</template>

<style scoped>
.restored {
  padding: 4px 8px;
}
.restored a {
  text-decoration: underline;
}
</style>
