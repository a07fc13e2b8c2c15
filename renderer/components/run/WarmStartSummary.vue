<script setup lang="ts">
import { describeWarmStart } from '#shared/runs/describe'
import type { WarmStartReport } from '#shared/runs/record'

defineProps<{ report: WarmStartReport }>()
</script>

<template>
  <details>
    <summary>{{ describeWarmStart(report) }}</summary>
    <div class="hint scrolls" tabindex="0">
      <p v-for="{ name, reason } in report.skipped" :key="name">Skipped {{ name }}: {{ reason }}</p>
      <p v-if="report.frozen.length > 0">Frozen: {{ report.frozen.join(', ') }}</p>
      <p>Loaded: {{ report.loaded.join(', ') }}</p>
    </div>
  </details>
</template>

<style scoped>
summary {
  font-weight: 400;
  overflow-wrap: anywhere;
}
div {
  max-height: 200px;
  margin-top: 6px;
}
</style>
