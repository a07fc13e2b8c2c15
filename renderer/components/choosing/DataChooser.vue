<script setup lang="ts">
// The one way to choose data and say how it is read. It saves nothing: that is for the view that it stands in.
import { computed, nextTick, ref, shallowRef, useTemplateRef, watch } from 'vue'
import type { DataSource } from '#shared/experiment/schema'
import { valueToText, type Draft } from '#shared/experiment/settings'
import { shortenNames } from '#shared/names'
import { lastPartOf } from '#shared/paths'
import { EXAMPLE_PATH, type DatasetEntry } from '#shared/samples/dataset'
import { desktop } from '../../api/connection'
import { droppedPath, openPath } from '../../composables/opening'
import MenuButton from '../base/MenuButton.vue'
import DataReading from './DataReading.vue'
import PathEntry from './PathEntry.vue'
import { describeSettings } from './reading'

const MOST_USED_BEFORE = 8
const NAME_ROOM = 48

const { data, usedBefore = [] } = defineProps<{
  /** Of the view, under which a half-typed path and the open folds are kept. */
  name: string
  /** The `data` section of an experiment, as it was typed. */
  data: Draft
  usedBefore?: readonly DatasetEntry[]
  mayLackLabels?: boolean
  /** The data is read afresh when this changes. */
  version?: number
  /** While nothing is chosen, it takes one line. */
  isCompact?: boolean
}>()
const emit = defineEmits<{
  choose: [source: DataSource]
  change: [name: string, value: unknown]
  /** Gives nothing unless the data has been read just as the fields now have it. */
  read: [dataset: DatasetEntry | undefined]
}>()
defineSlots<{ default?(props: { dataset: DatasetEntry }): unknown; actions?(): unknown }>()

const path = computed(() => valueToText(data.path))
const isOver = ref(false)
const isPathEdited = ref(false)
const found = shallowRef<DatasetEntry>()
const heading = useTemplateRef<HTMLElement>('heading')
watch(path, () => (found.value = undefined))
watch(
  () => (isPathEdited.value ? undefined : found.value),
  (dataset) => emit('read', dataset),
)

/** Until it has been read, the last part of its path. */
const title = ref('')
watch(path, () => (title.value = lastPartOf(path.value)), { immediate: true })
watch(found, (dataset) => (title.value = dataset?.name ?? title.value))

async function choose(source: DataSource): Promise<void> {
  emit('choose', source)
  await nextTick()
  // The button that was pressed may have gone.
  if (document.activeElement === document.body) heading.value?.focus()
}

const earlier = computed(() => {
  const latest = usedBefore.slice(0, MOST_USED_BEFORE)
  const labels = latest.map(({ name, source }) => {
    const namesakes = latest.filter((other) => other.name === name)
    if (namesakes.length === 1) return name
    const isElsewhere = namesakes.some((other) => other.source.path !== source.path)
    return [isElsewhere ? source.path : name, describeSettings(source)].filter(Boolean).join(' · ')
  })
  return shortenNames(labels, NAME_ROOM).map((label, index) => {
    const { source } = latest[index]
    return { label, path: source.path, act: () => choose(source) }
  })
})
const example = { label: 'Use the synthetic example', act: () => choose({ path: EXAMPLE_PATH }) }

function drop(event: DragEvent): void {
  isOver.value = false
  const dropped = droppedPath(event)
  if (dropped) void openPath(dropped, (taken) => choose({ path: taken }))
}
</script>

<template>
  <section
    class="stack"
    :class="[path || isCompact ? 'card' : 'zone', { isOver }]"
    aria-label="Data"
    @dragover.prevent="isOver = true"
    @dragleave="isOver = false"
    @drop.prevent.stop="drop"
  >
    <div v-if="path" class="row title">
      <h2 ref="heading" class="grow" tabindex="-1">{{ title }}</h2>
      <slot name="actions" />
    </div>
    <template v-else-if="!isCompact">
      <h2>{{ desktop ? 'Drop a dataset here' : 'Choose a dataset' }}</h2>
      <p class="muted">
        A file or a folder, as it came from the recorder or the archive: tables, MATLAB and NumPy arrays, EEG and ECG
        recordings, BIDS, sound, pictures, scans or conversations
      </p>
    </template>
    <PathEntry
      :name="name"
      :path="path"
      @pick="choose({ path: $event })"
      @moved="emit('change', 'path', $event)"
      @edited="isPathEdited = $event"
    >
      <MenuButton v-if="path" label="Other data" :items="[...earlier, example]" />
      <button v-else-if="isCompact" type="button" @click="example.act">{{ example.label }}</button>
    </PathEntry>
    <template v-if="path">
      <DataReading
        :key="`${version} ${path}`"
        v-slot="{ dataset }"
        :name="name"
        :data="data"
        :may-lack-labels="mayLackLabels"
        @change="(option, value) => emit('change', option, value)"
        @read="found = $event"
      >
        <slot :dataset="dataset" />
      </DataReading>
    </template>
    <template v-else-if="!isCompact">
      <button type="button" @click="example.act">{{ example.label }}</button>
      <div v-if="earlier.length > 0" class="row earlier">
        <span class="muted">Used before:</span>
        <button v-for="item in earlier" :key="item.label" type="button" :title="item.path" @click="item.act">
          {{ item.label }}
        </button>
      </div>
    </template>
  </section>
</template>

<style scoped>
.zone {
  align-items: center;
  padding: 56px 24px;
  border: 1.5px dashed var(--edge);
  border-radius: 8px;
  background: var(--surface);
  text-align: center;
}
.zone > * {
  max-width: 680px;
}
.isOver {
  outline: 2px solid var(--accent);
}
.title {
  margin-bottom: -4px;
}
.title h2 {
  outline: none;
  overflow-wrap: anywhere;
}
.earlier {
  justify-content: center;
  margin-top: 16px;
}
</style>
