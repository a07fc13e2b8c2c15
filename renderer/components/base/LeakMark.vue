<script setup lang="ts">
import type { Warning } from '#shared/samples/dataset'
import { LEAK_MARK } from '#shared/samples/leaks'

defineProps<{ leaks: readonly Warning[] }>()
</script>

<template>
  <span v-if="leaks.length > 0" class="leak" :title="leaks.map(({ message }) => message).join('\n')">{{
    LEAK_MARK
  }}</span>
</template>

<style scoped>
.leak {
  display: inline-block;
  margin-inline: 6px;
  padding: 1px 8px;
  border: 1px solid currentColor;
  border-radius: 10px;
  color: var(--bad);
  font-size: var(--small);
  font-weight: 500;
  letter-spacing: normal;
  line-height: 1.3;
  vertical-align: middle;
}
</style>
