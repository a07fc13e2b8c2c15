<script setup lang="ts">
import { computed } from 'vue'
import type { SystemReport } from '#shared/api/system'

const { tensorflow, gpu, cpu } = defineProps<Pick<SystemReport, 'tensorflow' | 'gpu' | 'cpu'>>()

const hindrances = computed(() =>
  [
    !tensorflow.version && 'Networks train very slowly without native TensorFlow. Switch to another build below.',
    !cpu.hasKernels && 'The default models train very slowly until their kernels are compiled. Devices says how.',
    gpu.cards.length > 0 && !gpu.inUse && 'CUDA is not using the NVIDIA card of this machine. Devices says why.',
  ].filter((text) => text !== false),
)
</script>

<template>
  <section class="card stack">
    <h2>{{ hindrances.length > 0 ? 'Training works here, but could be faster' : 'This machine is ready to train' }}</h2>
    <p v-for="text in hindrances" :key="text">{{ text }}</p>
    <p v-if="hindrances.length === 0" class="muted">Nothing on this page needs changing.</p>
  </section>
</template>
