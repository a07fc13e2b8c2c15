<script setup lang="ts">
import { ref } from 'vue'
import { capitalised } from '#shared/report/words'
import type { DatasetEntry } from '#shared/samples/dataset'
import { describeSize, isFlat, nounsFor } from '#shared/samples/volumes'
import { api } from '../../api/connection'
import { useQuery } from '../../composables/useQuery'
import SliceViewer from './SliceViewer.vue'

const { dataset } = defineProps<{ dataset: DatasetEntry }>()
const { whole } = nounsFor(isFlat(dataset.volumes))
const sample = ref(0)
const volumes = useQuery(() => ({ id: dataset.id }), api.listVolumes)
</script>

<template>
  <div><slot /></div>
  <SliceViewer :of="{ id: dataset.id }" :sample="sample" :dataset="dataset">
    <select v-model="sample" class="snug" :aria-label="capitalised(whole)">
      <option v-for="({ name, size }, index) in volumes.value.value" :key="index" :value="index">
        {{ name }} · {{ describeSize(size) }}
      </option>
    </select>
  </SliceViewer>
</template>
