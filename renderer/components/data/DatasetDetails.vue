<script setup lang="ts">
import { useRouter } from 'vue-router'
import type { DatasetEntry } from '#shared/samples/dataset'
import { subjectNoun } from '#shared/samples/nouns'
import { api } from '../../api/connection'
import { chooseDataset } from '../../composables/draft'
import ConfirmButton from '../base/ConfirmButton.vue'
import WarningList from '../base/WarningList.vue'
import DatasetNotes from '../choosing/DatasetNotes.vue'
import { describeSettings } from '../choosing/reading'
import BalanceBars from './BalanceBars.vue'
import DatasetPreview from './DatasetPreview.vue'
import LabelsCard from './LabelsCard.vue'
import RolesTable from './RolesTable.vue'

const { dataset } = defineProps<{ dataset: DatasetEntry }>()
const emit = defineEmits<{ removed: []; reread: [] }>()
const router = useRouter()

function train(): void {
  chooseDataset(dataset.source)
  void router.push('/new')
}

async function remove(): Promise<void> {
  await api.forgetDataset({ id: dataset.id })
  emit('removed')
}
</script>

<template>
  <div class="stack">
    <section class="card stack">
      <div class="row">
        <div class="grow">
          <h2>{{ dataset.name }}</h2>
          <p class="hint path" :title="`Fingerprint ${dataset.fingerprint}`">
            {{ dataset.source.path }}
          </p>
          <p class="hint">{{ describeSettings(dataset.source) }}</p>
        </div>
        <ConfirmButton label="Remove" :question="`Remove ${dataset.name} from this list?`" :action="remove">
          Your own files and your runs are not touched. The converted copy is deleted once no run uses it.
        </ConfirmButton>
        <button type="button" @click="emit('reread')">Read differently</button>
        <button type="button" class="primary" @click="train">Train on this</button>
      </div>
      <DatasetPreview :dataset="dataset" :plots="8" />
      <DatasetNotes :dataset="dataset" />
      <RolesTable v-if="dataset.conventions" :roles="dataset.conventions.roles" />
    </section>
    <section class="card stack">
      <h3>Problems</h3>
      <WarningList :warnings="dataset.warnings" />
      <p v-if="dataset.warnings.length === 0" class="muted">
        None found: no duplicates, flat samples or strong imbalance.
      </p>
    </section>
    <div class="pair">
      <LabelsCard :dataset="dataset" />
      <section class="card stack">
        <h3>Samples by {{ subjectNoun(dataset) }}</h3>
        <BalanceBars v-if="dataset.groups.length > 0" :tallies="dataset.groups" />
        <p v-else class="muted">
          The subjects are not known. Name them in a column or in the files' paths, and folds will keep each subject on
          one side.
        </p>
      </section>
    </div>
  </div>
</template>

<style scoped>
h2,
.path {
  overflow-wrap: anywhere;
}
</style>
