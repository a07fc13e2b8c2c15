<script setup lang="ts">
import { ref } from 'vue'
import type { DatasetEntry } from '#shared/samples/dataset'
import { api } from '../../api/connection'
import { useQuery } from '../../composables/useQuery'
import SliceViewer from './SliceViewer.vue'

const { dataset } = defineProps<{ dataset: DatasetEntry }>()
const sample = ref(0)
const volumes = useQuery(() => ({ id: dataset.id }), api.listVolumes)
</script>

<template>
  <SliceViewer :of="{ id: dataset.id }" :sample="sample" :dataset="dataset">
    <select v-model="sample" class="snug" aria-label="Volume">
      <option v-for="({ name, size }, index) in volumes.value.value" :key="index" :value="index">
        {{ name }} · {{ size.join(' x ') }}
      </option>
    </select>
  </SliceViewer>
</template>
