<script setup lang="ts">
import { computed, nextTick, ref, shallowRef, useTemplateRef, watch } from 'vue'
import { z } from 'zod'
import type { DataSource } from '#shared/experiment/schema'
import { withValue, type Draft } from '#shared/experiment/settings'
import { plural } from '#shared/format'
import { shortenerFor } from '#shared/names'
import type { DatasetEntry } from '#shared/samples/dataset'
import { api } from '../api/connection'
import NoticeBox from '../components/base/NoticeBox.vue'
import QueryState from '../components/base/QueryState.vue'
import DataChooser from '../components/choosing/DataChooser.vue'
import { describeSettings } from '../components/choosing/reading'
import DatasetDetails from '../components/data/DatasetDetails.vue'
import { useKept } from '../composables/kept'
import { useAddressIndex } from '../composables/address'
import { droppedPath, openPath } from '../composables/opening'
import { useAction } from '../composables/useAction'
import { useQuery } from '../composables/useQuery'

const NAME_ROOM = 24

const query = useQuery(() => ({}), api.listDatasets, { liveMs: 1000, keepPrevious: true })
const datasets = computed(() => query.value.value ?? [])
const short = computed(() =>
  shortenerFor(
    datasets.value.map(({ name }) => name),
    NAME_ROOM,
  ),
)
const chosenId = useAddressIndex('dataset', undefined)
const chosen = computed(() => datasets.value.find(({ id }) => id === chosenId.value) ?? datasets.value.at(0))

/** The data that is about to be added. */
const draft = useKept<Draft>('dataset-draft', z.record(z.string(), z.unknown()), () => ({}))
const timesChosen = ref(0)
const found = shallowRef<DatasetEntry>()
const isListed = computed(() => datasets.value.some(({ id }) => id === found.value?.id))
const { isBusy, error, perform, clearError } = useAction()
watch(draft, clearError)
const view = useTemplateRef<HTMLElement>('view')

/** For when the button that had the focus has gone. */
async function focusPath(): Promise<void> {
  await nextTick()
  view.value?.querySelector('input')?.focus()
}

function choose(source: DataSource): void {
  draft.value = source
  timesChosen.value++
}

function discard(): void {
  draft.value = {}
  void focusPath()
}

function readDifferently(source: DataSource): void {
  choose(source)
  void focusPath()
}

function removed(): void {
  chosenId.value = undefined
  query.reload()
  void focusPath()
}

const add = ({ source }: DatasetEntry): Promise<void> =>
  perform(async (options) => {
    chosenId.value = (await api.addDataset(source, options)).id
    query.reload()
    discard()
  })

function drop(event: DragEvent): void {
  const dropped = droppedPath(event)
  if (dropped) void openPath(dropped, (path) => choose({ path }))
}
</script>

<template>
  <div ref="view" class="view" @drop.prevent.stop="drop">
    <h1>Datasets</h1>
    <NoticeBox v-if="error" kind="error">{{ error }}</NoticeBox>
    <DataChooser
      name="dataset"
      is-compact
      :data="draft"
      :used-before="datasets"
      :version="timesChosen"
      @choose="choose"
      @change="(name, value) => (draft = withValue(draft, name, value))"
      @read="found = $event"
    >
      <template #actions>
        <p v-if="isListed" class="muted">It is in the list already, read in just this way.</p>
        <button type="button" @click="discard">Cancel</button>
        <button type="button" class="primary" :disabled="!found || isListed || isBusy" @click="found && add(found)">
          Add
        </button>
      </template>
    </DataChooser>
    <QueryState :query="query">
      <div v-if="chosen" class="columns">
        <ul class="card" aria-label="Datasets">
          <li v-for="{ id, name, samples, source } in datasets" :key="id">
            <button type="button" :aria-current="id === chosen.id" :title="source.path" @click="chosenId = id">
              <span class="clipped">{{ short(name) }}</span>
              <span class="hint">{{ plural(samples, 'sample') }}</span>
              <span class="hint clipped">{{ describeSettings(source) }}</span>
            </button>
          </li>
        </ul>
        <DatasetDetails
          :key="chosen.id"
          :dataset="chosen"
          @removed="removed"
          @reread="readDifferently(chosen.source)"
        />
      </div>
      <div v-else-if="!draft.path" class="card stack empty">
        <h2>No datasets yet</h2>
        <p>
          Open a file or a folder above to see its samples, its balance and its problems. Every dataset that you train
          on is listed here too.
        </p>
      </div>
    </QueryState>
  </div>
</template>

<style scoped>
.view {
  min-height: 100%;
}
.columns {
  display: grid;
  grid-template-columns: 210px minmax(0, 1fr);
  align-items: start;
  gap: 14px;
}
ul.card {
  padding: 6px;
}
li button {
  display: grid;
  width: 100%;
  padding: 6px 10px;
  border: 0;
  text-align: left;
}
li button[aria-current='true'] {
  background: var(--sunken);
}
li .hint {
  font-weight: 400;
}
</style>
