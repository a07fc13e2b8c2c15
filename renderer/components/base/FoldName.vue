<script setup lang="ts">
import { colourOf } from '#shared/palette'
import { foldTitle, type PlannedFold } from '#shared/runs/run'

defineProps<{ fold: PlannedFold; index: number; repeats: number }>()
</script>

<template>
  <span class="nowrap"
    ><i class="swatch" :style="{ background: colourOf(index) }" />{{ foldTitle(fold, repeats) }}</span
  >
</template>
