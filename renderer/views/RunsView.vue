<script setup lang="ts">
import { computed, ref, shallowRef, useTemplateRef } from 'vue'
import { useRouter } from 'vue-router'
import { plural } from '#shared/format'
import { MOST_AT_ONCE, type TagChange } from '#shared/runs/history'
import { EXAMPLE_PATH } from '#shared/samples/dataset'
import { MOST_COMPARED } from '#shared/scores/compare/comparison'
import { api } from '../api/connection'
import ListPager from '../components/base/ListPager.vue'
import NoticeBox from '../components/base/NoticeBox.vue'
import QueryState from '../components/base/QueryState.vue'
import ImportDialog from '../components/exchange/ImportDialog.vue'
import ColumnsDialog from '../components/history/ColumnsDialog.vue'
import DeleteDialog from '../components/history/DeleteDialog.vue'
import FilterBar from '../components/history/FilterBar.vue'
import { PAGE, useAddressIds, useRunListing } from '../components/history/listing'
import RunsTable from '../components/history/RunsTable.vue'
import TagDialog from '../components/history/TagDialog.vue'
import TickBar from '../components/history/TickBar.vue'
import { useTicks } from '../components/history/ticks'
import UndoDelete from '../components/history/UndoDelete.vue'
import UndoNotice from '../components/history/UndoNotice.vue'
import QueueNotice from '../components/queue/QueueNotice.vue'
import { chooseDataset } from '../composables/draft'
import { columnKeys, COLUMNS } from '../composables/history'
import { useAction } from '../composables/useAction'
import { useQuery } from '../composables/useQuery'

const router = useRouter()
const dialog = ref<'columns' | 'import' | 'tag' | 'delete'>()
const listing = useRunListing()
const ticks = useTicks()
const columns = computed(() => columnKeys.value.flatMap((key) => COLUMNS.filter((column) => column.key === key)))

const matching = computed(() => {
  const { only, search, where, sort, descending } = listing
  return { ...(only.length > 0 ? { ids: only } : { search, where }), sort, descending }
})
const asked = computed(() => ({
  ...matching.value,
  columns: columns.value.flatMap(({ field }) => field?.key ?? []),
  offset: listing.page * PAGE,
  limit: PAGE,
}))
const query = useQuery(() => asked.value, api.listRuns, { liveMs: 500, restingMs: 4000, keepPrevious: true })
const shown = computed(() => query.value.value?.runs.map(({ id }) => id) ?? [])
const isNarrowed = computed(() => listing.search !== '' || listing.where.length + listing.only.length > 0)

const view = useTemplateRef<HTMLElement>('view')
const showTop = (): void => view.value?.scrollIntoView()

const canCompare = computed(() => ticks.ids.length >= 2 && ticks.ids.length <= MOST_COMPARED)
const compare = (): unknown => router.push({ path: '/compare', query: { ids: ticks.ids.join() } })

const { error, perform } = useAction()
async function tickAll(): Promise<void> {
  const { runs } = await api.listRuns({ ...matching.value, limit: MOST_AT_ONCE })
  const ids = runs.map(({ id }) => id)
  ticks.set(ids, true)
}

// Only the last change can be undone, so that there is never a choice of two Undo buttons.
const deleted = useAddressIds('deleted')
const tagged = shallowRef<TagChange[]>([])

function conclude(change: { deleted?: string[]; tagged?: TagChange[] }): void {
  dialog.value = undefined
  deleted.value = change.deleted ?? []
  tagged.value = change.tagged ?? []
  ticks.set(deleted.value, false)
  if (change.deleted && listing.only.length > 0) listing.only = ticks.ids
  reload()
}

function reload(): void {
  query.reload()
  ticks.reload()
}

const untag = (): Promise<void> =>
  api.tagRuns({ changes: tagged.value.map(({ id, add, remove }) => ({ id, add: remove, remove: add })) }).then(reload)

function tryExample(): void {
  chooseDataset({ path: EXAMPLE_PATH })
  void router.push('/new')
}
</script>

<template>
  <div ref="view" class="view">
    <div class="stack top">
      <header class="row">
        <h1>Runs</h1>
        <TickBar
          class="grow"
          :ticks="ticks"
          :shown="shown"
          :total="query.value.value?.total ?? 0"
          @show="listing.only = ticks.ids"
          @all="perform(tickAll)"
        />
        <template v-if="ticks.ids.length > 0">
          <button type="button" class="danger" @click="dialog = 'delete'">Delete…</button>
          <button type="button" @click="dialog = 'tag'">Tag…</button>
        </template>
        <button type="button" :disabled="!canCompare" :title="`Tick from 2 to ${MOST_COMPARED} runs`" @click="compare">
          Compare
        </button>
        <button type="button" @click="dialog = 'import'">Import…</button>
        <RouterLink to="/trash" class="button">Trash</RouterLink>
        <RouterLink to="/new" class="button primary">New run</RouterLink>
      </header>
      <UndoDelete @restored="reload" />
      <UndoNotice v-if="tagged.length > 0" :undo="untag" @close="tagged = []">
        The tags of {{ plural(tagged.length, 'run') }} have been changed.
      </UndoNotice>
      <NoticeBox v-if="error" kind="error">{{ error }}</NoticeBox>
    </div>
    <ColumnsDialog v-if="dialog === 'columns'" @close="dialog = undefined" />
    <ImportDialog v-if="dialog === 'import'" @close="dialog = undefined" />
    <TagDialog
      v-if="dialog === 'tag' && ticks.isRead"
      :runs="ticks.runs"
      @close="dialog = undefined"
      @tagged="conclude({ tagged: $event })"
    />
    <DeleteDialog
      v-if="dialog === 'delete' && ticks.isRead"
      :runs="ticks.runs"
      @close="dialog = undefined"
      @deleted="conclude({ deleted: $event })"
    />
    <QueueNotice />
    <FilterBar
      v-if="isNarrowed || query.isPending.value || query.value.value?.total !== 0"
      v-model:search="listing.search"
      v-model:where="listing.where"
      v-model:only="listing.only"
      ><button type="button" @click="dialog = 'columns'">Columns…</button></FilterBar
    >
    <QueryState v-slot="{ value: { runs, total } }" :query="query">
      <RunsTable
        v-if="total > 0"
        :runs="runs"
        :columns="columns"
        :listing="listing"
        :ticks="ticks"
        :asked="JSON.stringify(asked)"
      />
      <div v-else-if="isNarrowed" class="card stack empty">
        <h2>No run matches</h2>
        <button type="button" @click="Object.assign(listing, { search: '', where: [], only: [] })">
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
      <ListPager
        v-model="listing.page"
        :total="total"
        :size="PAGE"
        label="Pages of runs"
        @update:model-value="showTop"
      />
    </QueryState>
  </div>
</template>

<style scoped>
/* It stays in sight, since the runs that it acts on may be ticked far down the list. */
.top {
  position: sticky;
  top: 0;
  z-index: 1;
  margin-block: -8px;
  padding-block: 8px;
  background: var(--page);
}
h1 {
  margin-right: 8px;
}
.view :deep(.list :is(a, button, input)) {
  scroll-margin-top: 120px;
}
</style>
