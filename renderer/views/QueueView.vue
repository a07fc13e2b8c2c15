<script setup lang="ts">
import { computed, ref } from 'vue'
import { formatTimeLeft } from '#shared/format'
import { stateOf } from '#shared/runs/state'
import { describeStandstill } from '#shared/scheduling/queue'
import { api } from '../api/connection'
import NoticeBox from '../components/base/NoticeBox.vue'
import ProgressBar from '../components/base/ProgressBar.vue'
import QueryState from '../components/base/QueryState.vue'
import StatusBadge from '../components/base/StatusBadge.vue'
import LiveTable from '../components/history/LiveTable.vue'
import { useAction } from '../composables/useAction'
import { useQuery } from '../composables/useQuery'

const query = useQuery(() => ({}), api.readQueue, { liveMs: 500, keepPrevious: true })
const standstill = computed(() => query.value.value && describeStandstill(query.value.value))
const { isBusy, error, perform } = useAction()
const switches = computed(() => {
  const queue = query.value.value
  const isMoving = queue && !queue.isPaused && queue.runs.some(({ isHeld }) => !isHeld)
  return [
    ...(standstill.value ? [{ label: 'Continue', call: api.continueQueue }] : []),
    ...(isMoving ? [{ label: 'Pause', call: api.pauseQueue }] : []),
  ]
})
const changes = ref(0)

async function change(work: () => Promise<unknown>): Promise<void> {
  await perform(work)
  changes.value++
  query.reload()
}

/** In the queue as it is now, which the rows on screen may be a moment behind. */
const placeOf = (id: string): number => Math.max(0, query.value.value?.runs.findIndex((run) => run.id === id) ?? 0)
const move = (id: string, to: number): Promise<void> => change(() => api.moveInQueue({ id, to: Math.max(0, to) }))

function stop({ detail: clicks }: MouseEvent, id: string): void {
  // The second click of a double one would land on the row that has moved up.
  if (clicks <= 1) void change(() => api.stopRun({ id }))
}
</script>

<template>
  <div class="view">
    <header class="row">
      <h1 class="grow">Queue</h1>
      <!-- Where one takes the other's place they are one element, which keeps the focus. -->
      <button
        v-for="({ label, call }, place) in switches"
        :key="place"
        type="button"
        :class="{ primary: label === 'Continue' }"
        @click="isBusy || change(() => call({}))"
      >
        {{ label }}
      </button>
    </header>
    <QueryState v-slot="{ value: { runs, sweepNames } }" :query="query">
      <NoticeBox v-if="standstill" kind="warning"
        >{{ standstill }} Folds go on from the very step that they were saved at.</NoticeBox
      >
      <NoticeBox v-if="error" kind="error">{{ error }}</NoticeBox>
      <template v-if="runs.length > 0">
        <LiveTable v-slot="{ rows, nameOf }" :rows="runs" :asked="changes" label="Queue">
          <thead>
            <tr>
              <th scope="col">Place</th>
              <th scope="col">Run</th>
              <th scope="col">Status</th>
              <th scope="col">Progress</th>
              <th scope="col">Done in</th>
              <td />
            </tr>
          </thead>
          <tbody>
            <tr v-for="({ id, name, progress, timeLeft, sweep, ...run }, place) in rows" :key="id">
              <td class="place muted">{{ place }}</td>
              <th scope="row" class="name">
                <RouterLink :to="`/runs/${id}`" :title="name">{{ nameOf(id) }}</RouterLink>
                <p v-if="sweep" class="hint clipped">
                  of <RouterLink :to="`/sweeps/${sweep}`" class="muted">{{ sweepNames[sweep] }}</RouterLink>
                </p>
              </th>
              <td><StatusBadge :status="stateOf(run)" /></td>
              <td class="lane"><ProgressBar :share="progress" :label="`Progress of ${nameOf(id)}`" /></td>
              <td class="nowrap muted">{{ timeLeft ? formatTimeLeft(timeLeft) : '–' }}</td>
              <td class="number">
                <button
                  type="button"
                  :aria-label="`Put ${nameOf(id)} first`"
                  :aria-disabled="place === 0"
                  @click="move(id, 0)"
                >
                  First
                </button>
                <button
                  type="button"
                  :aria-label="`Move ${nameOf(id)} up`"
                  :aria-disabled="place === 0"
                  @click="move(id, placeOf(id) - 1)"
                >
                  ↑
                </button>
                <button
                  type="button"
                  :aria-label="`Move ${nameOf(id)} down`"
                  :aria-disabled="place === rows.length - 1"
                  @click="move(id, placeOf(id) + 1)"
                >
                  ↓
                </button>
                <button type="button" class="danger" :aria-label="`Stop ${nameOf(id)}`" @click="stop($event, id)">
                  Stop
                </button>
              </td>
            </tr>
          </tbody>
        </LiveTable>
        <p class="hint">A fold that is training finishes first. The next free core goes to the run at the top.</p>
      </template>
      <div v-else class="card stack empty">
        <h2>Nothing is waiting</h2>
        <p>
          Runs and trials wait here for a free core. You can reorder and pause them, and they are still here after a
          restart.
        </p>
      </div>
    </QueryState>
  </div>
</template>

<style scoped>
.place {
  width: 1%;
}
.name {
  width: 36%;
  max-width: 0;
}
.name a {
  display: inline-block;
  line-height: 24px;
}
.lane {
  width: 20%;
}
td button {
  margin-left: 4px;
  padding: 2px 8px;
}
</style>
