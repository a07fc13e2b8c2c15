<script setup lang="ts">
import { datasetKindOf, type DatasetEntry } from '#shared/samples/dataset'
import { DATASET_KINDS } from '#shared/samples/kinds'
import { kindViewOf } from './kinds'

defineProps<{ dataset: DatasetEntry; plots: number }>()
</script>

<template>
  <component
    :is="kindViewOf(dataset).preview"
    :key="dataset.fingerprint"
    :dataset="dataset"
    v-bind="DATASET_KINDS[datasetKindOf(dataset)].hasPlots ? { plots } : {}"
  >
    <p class="grow" role="status">{{ kindViewOf(dataset).describe(dataset) }}</p>
  </component>
</template>
