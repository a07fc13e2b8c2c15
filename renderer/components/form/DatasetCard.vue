<script setup lang="ts">
import { computed, watch } from 'vue'
import { dataSourceSchema } from '#shared/experiment/schema'
import { valueAt, valueToText } from '#shared/experiment/settings'
import type { RoleName } from '#shared/samples/roles'
import { api } from '../../api/connection'
import { change, chooseDataset, chooseTaskFor, draft, timesOpened } from '../../composables/draft'
import { useQuery } from '../../composables/useQuery'
import QueryState from '../base/QueryState.vue'
import DatasetPicker from '../data/DatasetPicker.vue'
import DatasetPreview from '../data/DatasetPreview.vue'
import RolesTable from '../data/RolesTable.vue'
import ReadingFields from './ReadingFields.vue'

const path = computed(() => valueToText(valueAt(draft.value, 'data.path')))
const source = computed(() => dataSourceSchema.strip().safeParse(draft.value.data).data ?? { path: path.value })
const dataset = useQuery(
  () => ({ asked: source.value, needsNoLabels: draft.value.task === 'autoencode' }),
  ({ asked, needsNoLabels }, options) =>
    api.inspectDataset(asked, options).catch((error: unknown) => {
      if (needsNoLabels) return api.inspectDataset({ ...asked, unlabelled: true }, options)
      throw error
    }),
  { debounceMs: 300 },
)
watch(timesOpened, dataset.reload)
watch(dataset.value, (found) => found && chooseTaskFor(found))

/** Drops the settings that said otherwise. There is one label and one subject. */
function setRole(name: string, role: RoleName): void {
  const { roles = {}, label, group, ignore } = source.value
  const isSingle = role === 'label' || role === 'subject'
  const others = Object.entries(roles).filter(([, own]) => !isSingle || own !== role)
  change('data.roles', { ...Object.fromEntries(others), [name]: role })
  if (role === 'label' || String(label) === name) change('data.label', undefined)
  if (role === 'subject' || String(group) === name) change('data.group', undefined)
  if (role === 'subject') change('data.subject', undefined)
  if (ignore?.includes(name)) {
    change(
      'data.ignore',
      ignore.filter((column) => column !== name),
    )
  }
}

function useAsTest(test: string): void {
  change('data.test', test)
  change('split.folds', 1)
}
</script>

<template>
  <DatasetPicker compact class="card" @pick="chooseDataset({ path: $event })">
    <template #title>
      <div class="grow">
        <h2>{{ dataset.value.value?.name ?? 'Dataset' }}</h2>
        <p class="hint clipped" :title="path">{{ path }}</p>
      </div>
    </template>
    <QueryState v-slot="{ value }" :query="dataset" loading="Reading the dataset…">
      <DatasetPreview :key="value.id" :dataset="value" :plots="4" />
      <RolesTable v-if="value.conventions" :roles="value.conventions.roles" is-editable @change="setRole" />
      <div v-if="value.testSibling && !valueAt(draft, 'data.test')" class="row">
        <p class="grow muted">There is a test file beside this one.</p>
        <button type="button" @click="useAsTest(value.testSibling)">Train on all of this, and score on that</button>
      </div>
    </QueryState>
    <ReadingFields :path="path" :dataset="dataset.value.value" :fault="dataset.error.value" />
  </DatasetPicker>
</template>
