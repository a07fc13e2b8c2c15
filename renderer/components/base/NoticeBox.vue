<script setup lang="ts">
defineProps<{ kind: 'warning' | 'error' }>()
</script>

<template>
  <div class="notice" :class="kind" :role="kind === 'error' ? 'alert' : 'note'">
    <span class="unseen">{{ kind }}: </span><slot />
  </div>
</template>

<style scoped>
.notice {
  position: relative;
  padding: 7px 10px;
  border-left: 3px solid var(--tone);
  border-radius: 4px;
  background: color-mix(in srgb, var(--tone) 10%, var(--surface));
  overflow-wrap: anywhere;
  white-space: pre-line;
}
.notice :deep(a) {
  text-decoration: underline;
}
.warning {
  --tone: var(--warn);
}
.error {
  --tone: var(--bad);
}
</style>
