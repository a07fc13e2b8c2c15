<script setup lang="ts">
import { computed } from 'vue'
import { formatTimeLeft } from '#shared/format'
import { describeStandstill } from '#shared/scheduling/queue'
import { api } from '../api/connection'
import NoticeBox from '../components/base/NoticeBox.vue'
import ProgressBar from '../components/base/ProgressBar.vue'
import QueryState from '../components/base/QueryState.vue'
import StatusBadge from '../components/base/StatusBadge.vue'
import { useAction } from '../composables/useAction'
import { useQuery } from '../composables/useQuery'

const query = useQuery(() => ({}), api.readQueue, { liveMs: 500, keepPrevious: true })
const standstill = computed(() => query.value.value && describeStandstill(query.value.value))
const { isBusy, error, perform } = useAction()
const change = (work: () => Promise<unknown>): Promise<void> => perform(work).then(query.reload)
const move = (id: string, to: number): Promise<void> => change(() => api.moveInQueue({ id, to }))
</script>

<template>
  <div class="view">
    <QueryState v-slot="{ value: { runs, isPaused, sweepNames } }" :query="query">
      <header class="row">
        <h1 class="grow">Queue</h1>
        <button
          v-if="standstill"
          type="button"
          class="primary"
          :disabled="isBusy"
          @click="change(() => api.continueQueue({}))"
        >
          Continue
        </button>
        <button
          v-if="!isPaused && runs.some(({ isHeld }) => !isHeld)"
          type="button"
          :disabled="isBusy"
          @click="change(() => api.pauseQueue({}))"
        >
          Pause
        </button>
      </header>
      <NoticeBox v-if="standstill" kind="warning"
        >{{ standstill }} Folds go on from the very step that they were saved at.</NoticeBox
      >
      <NoticeBox v-if="error" kind="error">{{ error }}</NoticeBox>
      <template v-if="runs.length > 0">
        <div class="card scrolls">
          <table aria-label="Queue">
            <thead>
              <tr>
                <th>Run</th>
                <th>Status</th>
                <th>Progress</th>
                <th>Done in</th>
                <td />
              </tr>
            </thead>
            <tbody>
              <tr v-for="({ id, name, status, isHeld, progress, timeLeft, sweep }, place) in runs" :key="id">
                <th scope="row" class="name">
                  <RouterLink :to="`/runs/${id}`">{{ name }}</RouterLink>
                  <p v-if="sweep" class="hint clipped">
                    of <RouterLink :to="`/sweeps/${sweep}`" class="muted">{{ sweepNames[sweep] }}</RouterLink>
                  </p>
                </th>
                <td><StatusBadge :status="isHeld ? 'held' : status" /></td>
                <td class="lane"><ProgressBar :share="progress" :label="`Progress of ${name}`" /></td>
                <td class="nowrap muted">{{ timeLeft ? formatTimeLeft(timeLeft) : '–' }}</td>
                <td class="number">
                  <button type="button" :aria-label="`Put ${name} first`" :disabled="place === 0" @click="move(id, 0)">
                    First
                  </button>
                  <button
                    type="button"
                    :aria-label="`Move ${name} up`"
                    :disabled="place === 0"
                    @click="move(id, place - 1)"
                  >
                    ↑
                  </button>
                  <button
                    type="button"
                    :aria-label="`Move ${name} down`"
                    :disabled="place === runs.length - 1"
                    @click="move(id, place + 1)"
                  >
                    ↓
                  </button>
                  <button
                    type="button"
                    class="danger"
                    :aria-label="`Stop ${name}`"
                    @click="change(() => api.stopRun({ id }))"
                  >
                    Stop
                  </button>
                </td>
              </tr>
            </tbody>
          </table>
        </div>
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
.card.scrolls {
  padding-block: 6px 2px;
}
.name {
  width: 36%;
  max-width: 0;
  overflow-wrap: anywhere;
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
