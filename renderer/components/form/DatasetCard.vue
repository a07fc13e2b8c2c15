<script setup lang="ts">
// The data of the run that is being set up.
import { computed, shallowRef, watch } from 'vue'
import { isDraft } from '#shared/experiment/settings'
import type { DatasetEntry } from '#shared/samples/dataset'
import { specOf } from '#shared/tasks/index'
import { api } from '../../api/connection'
import { change, chooseDataset, chooseTaskFor, draft, task, timesOpened } from '../../composables/draft'
import { useQuery } from '../../composables/useQuery'
import DataChooser from '../choosing/DataChooser.vue'

/** False while the card itself has to say why nothing can be started. */
const isRead = defineModel<boolean>('isRead')

const data = computed(() => (isDraft(draft.value.data) ? draft.value.data : {}))
const known = useQuery(() => ({}), api.listDatasets)
const found = shallowRef<DatasetEntry>()

watch(
  found,
  (dataset) => {
    if (dataset) chooseTaskFor(dataset)
    isRead.value = dataset !== undefined
  },
  { immediate: true },
)

function useAsTest(test: string): void {
  change('data.test', test)
  change('split.folds', 1)
}
</script>

<template>
  <DataChooser
    v-slot="{ dataset: { testSibling } }"
    name="run"
    :data="data"
    :used-before="known.value.value"
    :may-lack-labels="specOf({ task }).takesUnlabelled"
    :version="timesOpened"
    @choose="chooseDataset"
    @change="(name, value) => change(`data.${name}`, value)"
    @read="found = $event"
  >
    <div v-if="testSibling && !data.test" class="row">
      <p class="grow muted">There is a test set beside this one.</p>
      <button type="button" @click="useAsTest(testSibling)">Train on all of this, and score on that</button>
    </div>
  </DataChooser>
</template>
