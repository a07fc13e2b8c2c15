<script setup lang="ts">
import { computed, watch } from 'vue'
import { dataSourceSchema } from '#shared/experiment/schema'
import { valueAt, valueToText } from '#shared/experiment/settings'
import type { RoleName } from '#shared/samples/roles'
import { specOf } from '#shared/tasks/index'
import { api } from '../../api/connection'
import { change, chooseDataset, chooseTaskFor, draft, task, timesOpened } from '../../composables/draft'
import { useQuery } from '../../composables/useQuery'
import QueryState from '../base/QueryState.vue'
import ChoiceList from '../data/ChoiceList.vue'
import DatasetPicker from '../data/DatasetPicker.vue'
import DatasetPreview from '../data/DatasetPreview.vue'
import RolesTable from '../data/RolesTable.vue'
import ReadingFields from './ReadingFields.vue'
import { settingsForRole } from './roles'

const path = computed(() => valueToText(valueAt(draft.value, 'data.path')))
const source = computed(() => dataSourceSchema.strip().safeParse(draft.value.data).data ?? { path: path.value })
const dataset = useQuery(
  () => ({ asked: source.value, needsNoLabels: specOf({ task: task.value }).takesUnlabelled }),
  ({ asked, needsNoLabels }, options) =>
    api.inspectDataset(asked, options).catch((error: unknown) => {
      if (needsNoLabels) return api.inspectDataset({ ...asked, unlabelled: true }, options)
      throw error
    }),
  { debounceMs: 300 },
)
watch(timesOpened, dataset.reload)
watch(dataset.value, (found) => found && chooseTaskFor(found))

function setRole(name: string, role: RoleName): void {
  const changes = settingsForRole(source.value, dataset.value.value?.conventions?.roles ?? [], name, role)
  for (const [key, value] of Object.entries(changes)) change(`data.${key}`, value)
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
    <ChoiceList
      v-if="dataset.choice.value"
      :choice="dataset.choice.value"
      :reason="dataset.error.value ?? ''"
      @pick="change"
    />
    <QueryState v-else v-slot="{ value }" :query="dataset" loading="Reading the dataset…">
      <DatasetPreview :key="value.id" :dataset="value" :plots="4" />
      <RolesTable v-if="value.conventions" :roles="value.conventions.roles" is-editable @change="setRole" />
      <div v-if="value.testSibling && !valueAt(draft, 'data.test')" class="row">
        <p class="grow muted">There is a test set beside this one.</p>
        <button type="button" @click="useAsTest(value.testSibling)">Train on all of this, and score on that</button>
      </div>
    </QueryState>
    <ReadingFields :path="path" :dataset="dataset.value.value" :fault="dataset.error.value" />
  </DatasetPicker>
</template>
