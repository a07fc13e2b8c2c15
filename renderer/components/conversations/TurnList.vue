<script setup lang="ts">
defineProps<{ turns: readonly string[] }>()
</script>

<template>
  <ol>
    <li v-for="(turn, index) in turns" :key="index" dir="auto">{{ turn }}</li>
    <slot />
  </ol>
</template>

<style scoped>
ol {
  display: grid;
  gap: 4px;
  align-content: start;
  margin: 0;
  padding: 0;
  list-style: none;
}
li {
  justify-self: start;
  padding: 3px 8px;
  border-radius: 8px;
  background: color-mix(in srgb, var(--muted) 12%, transparent);
  overflow-wrap: anywhere;
}
li:nth-child(even) {
  margin-left: 16px;
}
</style>
