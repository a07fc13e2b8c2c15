<script setup lang="ts">
import { listSome } from '#shared/format'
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
  />
  <p v-if="dataset.notes.length > 0 || dataset.channelNames" class="hint">
    {{ dataset.notes.join(' ') }}
    <template v-if="dataset.channelNames">The channels are {{ listSome(dataset.channelNames, 12) }}.</template>
  </p>
</template>
