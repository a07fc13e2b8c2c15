<script setup lang="ts">
import { foldTitle, type Fold } from '#shared/runs/run'

defineProps<{ folds: readonly Fold[] }>()
const chosen = defineModel<number>({ required: true })
</script>

<template>
  <select v-if="folds.length > 1" v-model="chosen" class="snug" aria-label="Fold">
    <option v-for="fold in folds" :key="fold.index" :value="fold.index">{{ foldTitle(fold.index) }}</option>
  </select>
</template>
