<script setup lang="ts">
import { computed, ref } from 'vue'
import { useRouter } from 'vue-router'
import { formatCount } from '#shared/format'
import { fieldFor, type Field } from '#shared/runs/history'
import { EXAMPLE_PATH } from '#shared/samples/dataset'
import { METRIC_NAMES, METRICS } from '#shared/scores/metrics'
import { api } from '../api/connection'
import QueryState from '../components/base/QueryState.vue'
import ImportDialog from '../components/exchange/ImportDialog.vue'
import ColumnsDialog from '../components/history/ColumnsDialog.vue'
import FilterBar from '../components/history/FilterBar.vue'
import RunRow from '../components/history/RunRow.vue'
import UndoDelete from '../components/history/UndoDelete.vue'
import QueueNotice from '../components/queue/QueueNotice.vue'
import { chooseDataset } from '../composables/draft'
import { columnKeys, COLUMNS, columnsFor, listing, type Column } from '../composables/history'
import { useQuery } from '../composables/useQuery'
import { useVisibleFirst } from '../components/history/visible-first'

const PAGE = 50
/** The least that a row is high. */
const ROW_PIXELS = 46
const NAME: Column = { key: 'name', title: 'Name', field: fieldFor('name') }

const router = useRouter()
const dialog = ref<'columns' | 'import'>()
const columns = computed(() => columnKeys.value.flatMap((key) => COLUMNS.filter((column) => column.key === key)))
const query = useQuery(
  () => ({ ...listing, columns: columns.value.flatMap(({ field }) => field?.key ?? []), limit: PAGE }),
  api.listRuns,
  { liveMs: 500, restingMs: 4000, keepPrevious: true },
)
const rows = useVisibleFirst(
  () => query.value.value?.runs ?? [],
  () => Math.ceil(innerHeight / ROW_PIXELS),
)
const direction = computed(() => (listing.descending ? 'descending' : 'ascending'))
const shownColumns = computed(() => columnsFor(columns.value, query.value.value?.runs ?? []))
const isNarrowed = computed(() => listing.search !== '' || listing.where.length > 0)
const isRanked = (field: Field | undefined): boolean => field?.type === 'number' || field?.type === 'date'
const isLowerBetter = ({ key }: Field): boolean =>
  METRIC_NAMES.some((name) => name === key && METRICS[name].better === 'lower')

function sortBy(field: Field): void {
  listing.descending = listing.sort === field.key ? !listing.descending : isRanked(field) && !isLowerBetter(field)
  listing.sort = field.key
}

const selected = ref<string[]>([])
const compare = (): unknown => router.push({ path: '/compare', query: { ids: selected.value.join() } })

function tryExample(): void {
  chooseDataset({ path: EXAMPLE_PATH })
  void router.push('/new')
}
</script>

<template>
  <div class="view">
    <header class="row">
      <h1 class="grow">Runs</h1>
      <button type="button" :disabled="selected.length < 2" title="Tick two runs or more" @click="compare">
        Compare
      </button>
      <button type="button" @click="dialog = 'import'">Import…</button>
      <RouterLink to="/trash" class="button">Trash</RouterLink>
      <RouterLink to="/new" class="button primary">New run</RouterLink>
    </header>
    <ColumnsDialog v-if="dialog === 'columns'" @close="dialog = undefined" />
    <ImportDialog v-if="dialog === 'import'" @close="dialog = undefined" />
    <UndoDelete noun="Run" :restore="api.restoreRun" />
    <QueueNotice />
    <FilterBar v-if="isNarrowed || query.isPending.value || query.value.value?.total !== 0"
      ><button type="button" @click="dialog = 'columns'">Columns…</button></FilterBar
    >
    <QueryState v-slot="{ value: { runs, total } }" :query="query">
      <div v-if="total > 0" class="card scrolls list">
        <table>
          <thead>
            <tr>
              <td colspan="2" />
              <th
                v-for="{ key, title, field } in [NAME, ...shownColumns]"
                :key="key"
                :class="{ number: isRanked(field) }"
                :aria-sort="field?.key === listing.sort ? direction : undefined"
              >
                <button v-if="field" type="button" class="plain" @click="sortBy(field)">{{ title }}</button>
                <template v-else>{{ title }}</template>
              </th>
            </tr>
          </thead>
          <tbody>
            <!-- Keyed by place, since refilling a row is quicker than making one. -->
            <RunRow
              v-for="(run, place) in rows"
              :key="place"
              v-model:selected="selected"
              :run="run"
              :columns="shownColumns"
            />
          </tbody>
        </table>
      </div>
      <div v-else-if="isNarrowed" class="card stack empty">
        <h2>No run matches</h2>
        <button type="button" @click="Object.assign(listing, { search: '', where: [] })">
          Clear the search and filters
        </button>
      </div>
      <div v-else class="card stack empty">
        <h2>No runs yet</h2>
        <p>A run trains one model on each fold of your data, and scores it on the part that it has never seen.</p>
        <div class="row">
          <button type="button" class="primary" @click="tryExample">Try the synthetic example</button>
          <RouterLink to="/new" class="button">Use my own data</RouterLink>
        </div>
      </div>
      <div v-if="total > PAGE || listing.offset > 0" class="row">
        <p class="grow muted">
          {{ formatCount(listing.offset + 1) }} to {{ formatCount(listing.offset + runs.length) }} of
          {{ formatCount(total) }}
        </p>
        <button type="button" :disabled="listing.offset === 0" @click="listing.offset -= PAGE">Previous</button>
        <button type="button" :disabled="listing.offset + PAGE >= total" @click="listing.offset += PAGE">Next</button>
      </div>
    </QueryState>
  </div>
</template>

<style scoped>
.list {
  padding-block: 6px 2px;
}
th[aria-sort] {
  color: var(--text);
}
th[aria-sort='ascending']::after {
  content: ' ↑' / '';
}
th[aria-sort='descending']::after {
  content: ' ↓' / '';
}
</style>
