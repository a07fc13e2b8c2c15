<script setup lang="ts">
import type { Run } from '#shared/runs/run'
import { api } from '../../api/connection'
import MomentsCard from '../run/MomentsCard.vue'
import ReconstructionGrid from './ReconstructionGrid.vue'

defineProps<{ run: Run }>()
</script>

<template>
  <MomentsCard
    v-slot="{ moment }"
    :run="run"
    :titles="['Samples of the inner split', 'Training samples']"
    :read="api.readReconstructions"
  >
    <ReconstructionGrid :samples="moment.samples" />
  </MomentsCard>
</template>
