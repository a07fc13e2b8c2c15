<script setup lang="ts">
import { computed } from 'vue'
import { useRouter } from 'vue-router'
import { keysOf } from '#shared/arrays'
import { formatTimeLeft, plural } from '#shared/format'
import { sortedByName } from '#shared/order'
import { LONGEST } from '#shared/runs/history'
import { isActive } from '#shared/runs/run'
import { stateOf } from '#shared/runs/state'
import type { SweepSummary } from '#shared/sweep/sweep'
import { api } from '../api/connection'
import ListPager from '../components/base/ListPager.vue'
import ProgressBar from '../components/base/ProgressBar.vue'
import QueryState from '../components/base/QueryState.vue'
import StatusBadge from '../components/base/StatusBadge.vue'
import { PAGE, useListing } from '../components/history/listing'
import LiveTable from '../components/history/LiveTable.vue'
import SortHeading from '../components/history/SortHeading.vue'
import UndoDelete from '../components/history/UndoDelete.vue'
import QueueNotice from '../components/queue/QueueNotice.vue'
import { formatMoment } from '../composables/display'
import { beginSweep } from '../composables/sweep-draft'
import { useQuery } from '../composables/useQuery'

const COLUMNS = {
  name: { title: 'Name', sortsAs: ({ name }) => name },
  status: { title: 'Status', sortsAs: stateOf },
  progress: { title: 'Progress', sortsAs: ({ progress }) => String(progress) },
  method: { title: 'Search', sortsAs: ({ design }) => design.method },
  dataset: { title: 'Dataset', sortsAs: ({ dataset }) => dataset },
  created: { title: 'Created', sortsAs: ({ createdAt }) => String(createdAt) },
} satisfies Record<string, { title: string; sortsAs: (sweep: SweepSummary) => string }>

const router = useRouter()
const query = useQuery(() => ({}), api.listSweeps, { liveMs: 1000, keepPrevious: true })
const listing = useListing(keysOf(COLUMNS))

function matches(sweep: SweepSummary): boolean {
  const text = [sweep.id, sweep.name, stateOf(sweep), sweep.design.method, sweep.dataset].join(' ').toLowerCase()
  const words = listing.search.toLowerCase().split(/\s+/)
  return words.every((word) => text.includes(word))
}

const found = computed(() => {
  const oldestFirst = (query.value.value ?? []).filter(matches).reverse()
  const sorted = sortedByName(oldestFirst, COLUMNS[listing.sort].sortsAs)
  return listing.descending ? sorted.reverse() : sorted
})
const page = computed(() => found.value.slice(listing.page * PAGE, (listing.page + 1) * PAGE))

function progressText({ status, finishedTrials, trialCount, timeLeft }: SweepSummary): string {
  const trials = `${status === 'finished' ? '' : `${finishedTrials} of `}${plural(trialCount, 'trial')}`
  return timeLeft ? `${trials}, ${formatTimeLeft(timeLeft)} left` : trials
}

function setUp(): void {
  beginSweep()
  void router.push('/new')
}
</script>

<template>
  <div class="view">
    <header class="row">
      <h1 class="grow">Sweeps</h1>
      <RouterLink to="/trash" class="button">Trash</RouterLink>
      <button type="button" class="primary" @click="setUp">New sweep</button>
    </header>
    <UndoDelete @restored="query.reload" />
    <QueueNotice />
    <QueryState v-slot="{ value: sweeps }" :query="query">
      <input
        v-if="sweeps.length > 0"
        v-model="listing.search"
        class="search"
        type="search"
        :maxlength="LONGEST.search"
        placeholder="Search names, datasets…"
        aria-label="Search sweeps"
      />
      <LiveTable
        v-if="found.length > 0"
        v-slot="{ rows, nameOf }"
        :rows="page"
        :asked="JSON.stringify(listing)"
        label="Sweeps"
      >
        <thead>
          <tr>
            <SortHeading
              v-for="({ title }, key) in COLUMNS"
              :key="key"
              :class="{ number: key === 'created' }"
              :is-descending="key === listing.sort ? listing.descending : undefined"
              @sort="listing.sortBy(key, key === 'created')"
              >{{ title }}</SortHeading
            >
          </tr>
        </thead>
        <tbody>
          <tr v-for="sweep in rows" :key="sweep.id">
            <th scope="row">
              <RouterLink :to="`/sweeps/${sweep.id}`" :title="sweep.name">{{ nameOf(sweep.id) }}</RouterLink>
            </th>
            <td><StatusBadge :status="stateOf(sweep)" /></td>
            <td class="nowrap muted">
              <ProgressBar v-if="isActive(sweep.status)" :share="sweep.progress" :label="`Progress of ${sweep.name}`" />
              {{ progressText(sweep) }}
            </td>
            <td>{{ sweep.design.method }}</td>
            <td class="dataset">{{ sweep.dataset }}</td>
            <td class="number muted">{{ formatMoment(sweep.createdAt) }}</td>
          </tr>
        </tbody>
      </LiveTable>
      <div v-else-if="sweeps.length > 0" class="card stack empty"><h2>No sweep matches</h2></div>
      <div v-else class="card stack empty">
        <h2>No sweeps yet</h2>
        <p>
          A sweep tries several models or settings on the same folds, and scores the choice among them without peeking
          at the held-out data.
        </p>
      </div>
      <ListPager v-model="listing.page" :total="found.length" :size="PAGE" label="Pages of sweeps" />
    </QueryState>
  </div>
</template>

<style scoped>
input.search {
  width: 240px;
}
.dataset {
  overflow-wrap: anywhere;
}
</style>
