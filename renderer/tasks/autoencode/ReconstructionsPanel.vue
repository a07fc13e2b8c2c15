<script setup lang="ts">
import type { Run } from '#shared/runs/run'
import { api } from '../../api/connection'
import PreviewsCard from '../../components/run/PreviewsCard.vue'
import ReconstructionGrid from './ReconstructionGrid.vue'

defineProps<{ run: Run }>()
</script>

<template>
  <PreviewsCard
    v-slot="{ preview }"
    :run="run"
    :titles="['Samples of the inner split', 'Training samples']"
    :read="api.readReconstructions"
  >
    <ReconstructionGrid :samples="preview.samples" />
  </PreviewsCard>
</template>
