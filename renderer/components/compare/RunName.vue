<script setup lang="ts">
/** `short` is its name as it is shown among the others. */
defineProps<{ run: { id: string; name: string }; short: string; colour: string }>()
</script>

<template>
  <RouterLink :to="`/runs/${run.id}`" :title="`${run.name} (${run.id})`"
    ><i class="swatch" :style="{ background: colour }" />{{ short }}</RouterLink
  >
</template>
