<script setup lang="ts">
import { listSome } from '#shared/format'
import type { DatasetInfo } from '#shared/samples/dataset'
import { inFormWords } from '../form/problems'

defineProps<{ dataset: DatasetInfo }>()
</script>

<template>
  <p class="hint">
    The format is {{ dataset.format }}. {{ inFormWords(dataset.notes.join(' ')) }}
    <template v-if="dataset.channelNames">The channels are {{ listSome(dataset.channelNames, 12) }}.</template>
  </p>
</template>
