<script setup lang="ts">
import { computed, ref, shallowRef } from 'vue'
import { InputError, type Choice } from '#shared/errors'
import type { DataSource } from '#shared/experiment/schema'
import { plural } from '#shared/format'
import { api } from '../api/connection'
import CallProgress from '../components/base/CallProgress.vue'
import NoticeBox from '../components/base/NoticeBox.vue'
import QueryState from '../components/base/QueryState.vue'
import ChoiceList from '../components/data/ChoiceList.vue'
import DatasetDetails from '../components/data/DatasetDetails.vue'
import DatasetPicker from '../components/data/DatasetPicker.vue'
import { useAction } from '../composables/useAction'
import { useQuery } from '../composables/useQuery'

const query = useQuery(() => ({}), api.listDatasets, { liveMs: 1000, keepPrevious: true })
const chosenId = ref<number>()
const chosen = computed(() => query.value.value?.find(({ id }) => id === chosenId.value) ?? query.value.value?.at(0))
const { isBusy, error, progress, perform, cancel } = useAction()

const question = shallowRef<{ source: DataSource; choice: Choice; reason: string }>()

const add = (source: DataSource): Promise<void> =>
  perform(async (options) => {
    question.value = undefined
    try {
      chosenId.value = (await api.inspectDataset(source, options)).id
      query.reload()
    } catch (fault) {
      if (!(fault instanceof InputError && fault.choice)) throw fault
      question.value = { source, choice: fault.choice, reason: fault.message }
    }
  })

const answer = (source: DataSource, key: string, value: unknown): Promise<void> =>
  add({ ...source, [key.replace('data.', '')]: value })
</script>

<template>
  <DatasetPicker compact class="view" @pick="add({ path: $event })">
    <template #title><h1 class="grow">Datasets</h1></template>
    <div v-if="isBusy" class="row">
      <CallProgress class="grow" :progress="progress" usual="Reading the dataset" />
      <button type="button" @click="cancel">Cancel</button>
    </div>
    <NoticeBox v-if="error" kind="error">{{ error }}</NoticeBox>
    <ChoiceList
      v-if="question"
      class="card"
      :choice="question.choice"
      :reason="question.reason"
      @pick="(key, value) => question && answer(question.source, key, value)"
    />
    <QueryState v-slot="{ value: datasets }" :query="query">
      <div v-if="chosen" class="columns">
        <ul class="card">
          <li v-for="{ id, name, samples, source } in datasets" :key="id">
            <button type="button" :aria-current="id === chosen.id" :title="source.path" @click="chosenId = id">
              <span class="clipped">{{ name }}</span><span class="hint">{{ plural(samples, 'sample') }}</span>
            </button>
          </li>
        </ul>
        <DatasetDetails :key="chosen.id" :dataset="chosen" @removed="query.reload" />
      </div>
      <div v-else class="card stack empty">
        <h2>No datasets yet</h2>
        <p>
          Add one to see its samples, its balance and its problems. Every dataset that you train on is listed here too.
        </p>
      </div>
    </QueryState>
  </DatasetPicker>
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
