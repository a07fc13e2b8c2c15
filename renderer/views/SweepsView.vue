<script setup lang="ts">
import { useRouter } from 'vue-router'
import { formatTimeLeft, plural } from '#shared/format'
import { isActive } from '#shared/runs/run'
import { api } from '../api/connection'
import ProgressBar from '../components/base/ProgressBar.vue'
import QueryState from '../components/base/QueryState.vue'
import StatusBadge from '../components/base/StatusBadge.vue'
import UndoDelete from '../components/history/UndoDelete.vue'
import QueueNotice from '../components/queue/QueueNotice.vue'
import { formatMoment } from '../composables/display'
import { beginSweep } from '../composables/sweep-draft'
import { useQuery } from '../composables/useQuery'

const router = useRouter()
const query = useQuery(() => ({}), api.listSweeps, { liveMs: 1000 })

function setUp(): void {
  beginSweep()
  void router.push('/new')
}
</script>

<template>
  <div class="view">
    <header class="row">
      <h1 class="grow">Sweeps</h1>
      <button type="button" class="primary" @click="setUp">New sweep</button>
    </header>
    <UndoDelete noun="Sweep" :restore="api.restoreSweep" />
    <QueueNotice />
    <QueryState v-slot="{ value: sweeps }" :query="query">
      <div v-if="sweeps.length > 0" class="card scrolls">
        <table>
          <thead>
            <tr>
              <th v-for="title in ['Name', 'Status', 'Progress', 'Search', 'Dataset']" :key="title">{{ title }}</th>
              <th class="number">Created</th>
            </tr>
          </thead>
          <tbody>
            <tr v-for="sweep in sweeps" :key="sweep.id">
              <th scope="row">
                <RouterLink :to="`/sweeps/${sweep.id}`">{{ sweep.name }}</RouterLink>
              </th>
              <td><StatusBadge :status="sweep.status" /></td>
              <td class="nowrap muted">
                <ProgressBar
                  v-if="isActive(sweep.status)"
                  :share="sweep.progress"
                  :label="`Progress of ${sweep.name}`"
                />
                {{ sweep.status === 'finished' ? '' : `${sweep.finishedTrials} of `
                }}{{ plural(sweep.trialCount, 'trial')
                }}{{ sweep.timeLeft ? `, ${formatTimeLeft(sweep.timeLeft)} left` : '' }}
              </td>
              <td>{{ sweep.design.method }}</td>
              <td>{{ sweep.dataset }}</td>
              <td class="number muted">{{ formatMoment(sweep.createdAt) }}</td>
            </tr>
          </tbody>
        </table>
      </div>
      <div v-else class="card stack empty">
        <h2>No sweeps yet</h2>
        <p>
          A sweep tries several models or settings on the same folds, and scores the choice among them without peeking
          at the held-out data.
        </p>
      </div>
    </QueryState>
  </div>
</template>

<style scoped>
.card.scrolls {
  padding-block: 6px 2px;
}
tbody tr {
  height: 46px;
}
tbody th {
  font-weight: 500;
  overflow-wrap: anywhere;
}
</style>
